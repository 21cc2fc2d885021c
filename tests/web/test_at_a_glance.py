"""What a match's page and mail say first, and the board that goes with it."""

import pytest

from pbem.display.match_names import brief_names
from pbem.games import all_games
from tests.support.packages import NIM


def texts(page, selector):
    return [" ".join(tag.get_text().split()) for tag in page.soup.select(selector)]


@pytest.mark.parametrize("key", all_games())
def test_the_page_and_the_mail_open_with_the_scores_and_the_same_news(world, key):
    match = world.start("Ada", "Ben", game=key)
    for _move in range(14):
        match.move_well()
    while "Ben" not in match.awaited:
        match.move_well()
    while "Ada" not in match.awaited:
        match.move_well()
    world.skip(minutes=10)
    page, mail = match.page("Ada"), world.mail("Ada", "turn")
    seats = sorted(match.summary["seats"], key=lambda seat: -seat["score"])
    scores = [f"{s['name']} {s['score']}".replace("Ada", "You").replace("-", "−") for s in seats]
    assert texts(page, ".scores li") == scores
    assert " · ".join(scores) in mail.words
    news = texts(page, ".glance li")
    assert any("Ben" in line for line in news)
    above_the_board = mail.html[: mail.html.index("<img")]
    assert [line for line in news if line not in above_the_board] == []
    assert mail.words.startswith(f"▸ {' '.join(news)}")


def test_a_game_with_only_the_core_gets_a_line_for_each_mover_and_no_emblems(make_world, packages):
    packages.install("nim_game", NIM)
    world = make_world()
    match = world.start("Ada", "Ben", game="nim")
    (first,) = match.awaited
    match.page(first).play("take 2")
    page = match.page(match.awaited[0])
    assert texts(page, ".glance li") == [f"{first} played “take 2”."]
    assert (page.soup.select(".scores svg"), len(page.soup.select(".board svg"))) == ([], 1)
    assert "So far" in world.mail(match.awaited[0]).soup.get_text()


def test_a_missed_turn_is_news_too(world):
    match = world.start("Ada", "Ben", game="conquest", clock="1d")
    (late,) = match.awaited
    world.send()
    world.skip(days=1)
    news = texts(match.page(match.awaited[0]), ".glance li")
    assert news[0] == f"{late} ran out of time, so the bot played that turn."


@pytest.mark.parametrize("key", all_games())
def test_the_wide_board_has_the_same_links_and_a_phone_does_not_load_it(world, key):
    match = world.start("Ada", "Ben", game=key)
    url, browser = match.seat_url(match.awaited[0]), world.browser()
    narrow, wide = browser.open(url).soup.select(".board svg")
    assert {a["href"] for a in narrow("a")} == {a["href"] for a in wide("a")} != set()
    browser.client.environ_base["HTTP_USER_AGENT"] = "Mozilla/5.0 (iPhone) Mobile/15E148"
    assert browser.open(url).soup.select(".board svg") == [narrow]


def test_a_draft_has_one_button_which_says_whether_the_turn_ends(world):
    match = world.start("Ada", "Ben", game="baron")
    page, labels = match.page(match.awaited[0]), []
    for label in ("Take the", "Lay the meadow"):
        spot = next(a for a in page.soup.select(".board a") if label in a.title.get_text())
        page = world.open(spot["href"])
        labels += texts(page, "button")
    assert labels == ["Confirm, and finish your turn later", "Confirm and end your turn"]
    assert page.press().heading.startswith("Done: waiting for")


def test_a_waiting_page_offers_a_reload_and_its_poll_writes_nothing(world):
    match = world.start("Ada", "Ben", "Cy")
    assert match.page("Ada").soup.select(".reload") == []
    page = match.move("Ada")
    for waiting in (page, page.follow("A page for spectators")):
        reload, before = waiting.soup.select_one(".reload"), world.dump()
        assert world.open(reload["data-poll"]).text == reload["data-progress"]
        assert world.dump() == before
    match.move("Ben")
    assert world.open(reload["data-poll"]).text != reload["data-progress"]
    assert page.follow("Reload").heading == "Done: waiting for Cy"


@pytest.mark.parametrize(
    ("names", "brief"),
    [
        (("Ada Lovelace", "Karl-Friedrich Lüdenscheidt"), ("Ada Lovelace", "Karl-Friedrich")),
        (("Dr. Hans Oberhuber", "Bot Alder"), ("Dr. Hans", "Bot Alder")),
        (("Annegret Oberhuber", "Annegret"), ("Annegret Oberhuber", "Annegret")),
    ],
)
def test_long_names_are_cut_to_their_first_words_if_that_tells_them_apart(names, brief):
    assert brief_names(names) == brief


def test_a_spectator_gets_the_last_round_at_a_glance(world):
    match = world.start("Ada", "Ben", "Cy", game="baron")
    movers = []
    while len(movers) < 5:
        movers += (mover := match.awaited)
        while match.awaited == mover:
            match.move_well()
    news = texts(match.page("Ada").follow("A page for spectators"), ".glance li")
    assert [line.split()[0] for line in news] == movers[-3:]
