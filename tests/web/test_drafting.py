"""Drafting a turn on its page."""

import re
from dataclasses import replace

import pytest

from pbem.games import all_games


def tap(page, label):
    spots = (a for a in page.soup.select("svg a") if label in a.title.get_text())
    return page.browser.open(next(spots)["href"])


def drafted(page):
    return [field["value"] for field in page.soup.select(".confirm input[name=move]")]


@pytest.fixture
def baron(world):
    match = world.start("Ada", "Ben", game="baron")
    for _move in range(6):
        match.move_well()
    while "take 1" not in match.page(match.awaited[0]).moves:
        match.move_well()
    return match, match.page(match.awaited[0])


def test_a_whole_turn_of_baron_is_one_draft_that_changes_nothing(world, baron):
    match, page = baron
    before, step = world.dump(), match.step
    taken = tap(page, "Take the")
    assert "face down" in taken.soup.select_one(".in-words").get_text()
    laid = tap(tap(taken, "Lay the"), " at ")
    assert [move.split()[0] for move in drafted(laid)] == ["take", "lay"]
    assert laid.follow("Undo").markup == taken.markup
    assert taken.follow("Undo").heading == "It’s your turn"
    assert world.dump() == before

    last = "Confirm and end" if "Confirm and end" in laid.text else "Make these moves"
    assert laid.press(last).heading.startswith("Done: waiting")
    assert [entry["move"] for entry in match.record["log"][step:]][:2] == drafted(laid)


def test_a_second_draft_that_only_begins_like_the_first_is_not_called_done(world, baron):
    match, page = baron
    picked = tap(tap(page, "Take the"), "Lay the")
    spots = [a["href"] for a in picked.soup.select("svg a") if " at " in a.title.get_text()]
    first, twin, second = (world.open(url) for url in (spots[0], spots[0], spots[1]))
    assert drafted(first)[0] == drafted(second)[0]
    assert drafted(first)[1] != drafted(second)[1]

    def confirm(draft):
        return draft.press("Confirm and end")

    assert confirm(first).heading.startswith("Done")
    log = match.record["log"]
    assert confirm(twin).heading.startswith("Done")
    late = confirm(second)
    assert (late.heading.startswith("Waiting"), "it was not made now" in late.text) == (True, True)
    assert match.record["log"] == log
    assert "You have already made that move" in world.open(first.url).text
    assert "your draft was dropped" in world.open(second.url).text


def test_what_is_stale_illegal_or_unreadable_is_dropped_with_a_message(world, baron):
    match, page = baron
    stale = world.open(f"{page.url}?step={match.step - 1}&draft=take+1")
    assert (drafted(stale), "has moved on, so your draft" in stale.text) == ([], True)
    for wrong in ("lay+meadow+A1", "<b>", "take+1"):
        cut = world.open(f"{page.url}?step={match.step}&draft=take+1&draft={wrong}&draft=done")
        assert (drafted(cut), "what followed were dropped" in cut.text) == (["take 1"], True)
    other = match.page("Ada" if match.awaited == ["Ben"] else "Ben")
    assert drafted(world.open(f"{other.url}?step={match.step}&draft=take+1")) == []


def test_a_mails_button_opens_a_draft_and_the_turn_goes_on_from_there(world):
    match = world.start("Ada", "Ben", game="baron")
    page = world.open(world.mail(match.awaited[0]).links("m")[0])
    assert drafted(page) == ["take 1"]
    # Around the first tile all places are alike.
    assert len(page.soup.select(".board svg:first-child a")) <= 3
    assert len(drafted(tap(page, "Lay the meadow"))) == 2


def test_conquest_drafts_up_to_the_dice_and_stops_in_one_tap(world):
    match = world.start("Ada", "Ben", game="conquest")
    page = match.page(match.awaited[0])
    attack = tap(page, "Attack")
    assert attack.soup.select("svg a") == []
    page = attack.press("Attack and roll")
    assert re.search(r"\d+ to \d+", page.soup.select_one(".glance").get_text())

    ending = tap(page, "Stop, and place")
    stop, placing = drafted(ending)
    fewer = ending.follow("+1")
    assert drafted(fewer) == [stop, f"place 1 {placing.split()[-1]}"]
    assert "to place" in fewer.text
    assert ending.press("Confirm and end your turn").heading.startswith("Done")


def test_links_with_picks_from_the_first_release_still_lead_on(world):
    match = world.start("Ada", "Ben", game="conquest")
    page = match.page(match.awaited[0])
    _verb, source, target = (attack := min(page.moves)).split()
    assert drafted(tap(world.open(f"{page.url}?pick=from+{source}"), "%")) != []
    assert drafted(world.open(f"{page.url}?pick=from+{source}&pick=to+{target}")) == [attack]


def test_a_game_without_drafting_gets_drafts_of_one_move(world, monkeypatch):
    game = all_games()["baron"]
    defaults = {f: getattr(type(game), f) for f in ("draft", "shortcuts", "ends_turn", "next_turn")}
    monkeypatch.setitem(all_games(), "baron", replace(game, **defaults))
    match = world.start("Ada", "Ben", game="baron")
    page = tap(match.page(match.awaited[0]), "Take the")
    assert (drafted(page), page.soup.select("svg a")) == (["take 1"], [])
    page = tap(tap(page.press("Make this move"), "Lay the meadow"), " at ")
    assert page.press("Make this move").heading == "Your turn is not finished"


def test_a_new_turn_is_not_headed_unfinished(world):
    assert world.start("Ada", "bot").move("Ada").heading == "It’s your turn"
