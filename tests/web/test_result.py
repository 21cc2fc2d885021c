"""The end of a match: the scores taken apart, their chart, and the turns that swung it."""

import re

import pytest

from pbem.games import all_games
from pbem.matches.incidents import decide_on_last_day
from tests.support.packages import NIM

# Each stone is a point.
STONES = f"""{NIM}
from dataclasses import replace

@dataclass(frozen=True)
class Table(Heap):
    won: tuple = (0, 0)

def after(table, seat, taken):
    count = int(taken.args[0])
    won = tuple(had + count * (n == seat) for n, had in enumerate(table.won, 1))
    return Table(table.stones - count, 3 - seat, won)

GAME = replace(GAME, start=lambda *_: Table(13), after=after, scores=lambda table: table.won)
"""


def texts(page, selector):
    return [" ".join(tag.get_text().split()) for tag in page.soup.select(selector)]


def sums_and_scores(page):
    rows = page.soup.select(".result tbody tr")
    numbers = [re.findall(r"-?\d+", row.small.get_text().replace("−", "-")) for row in rows]
    scores = [row.select_one(".number").get_text().replace("−", "-") for row in rows]
    return [sum(map(int, parts)) for parts in numbers], list(map(int, scores))


def test_any_game_gets_a_chart_and_its_largest_swings_from_the_log(make_world, packages):
    packages.install("nim_game", STONES)
    world = make_world()
    match = world.start("Ada", "Ben", game="nim")
    first, second = (seat["name"] for seat in match.summary["seats"])
    for count in (1, 3, 1, 1, 3, 1, 2):  # The last stone is taken without asking.
        match.page(match.awaited[0]).play(f"take {count}")

    page, mail = match.page(first), world.mail(first, "result")
    assert page.heading == "You won!"
    assert texts(page, ".swings a") == [f"{second} +3", "You +3", "You +2"]
    assert texts(page, ".swings small")[0] == f"{second} played “take 3”."
    in_words = f"You: 0, 1, 2, 5, 7. {second}: 0, 3, 4, 5, 6."
    assert page.soup.select_one(".course [role=img]")["aria-label"].endswith(in_words)
    assert mail.soup.img["alt"].endswith(in_words)
    for board in (page.follow("+3"), world.open(mail.link(f"{second}\N{NO-BREAK SPACE}+3"))):
        assert (board.heading, "9 stones are left" in board.text) == ("Board 3 of 9", True)


def test_a_match_in_which_nobody_scored_has_no_chart(make_world, packages):
    packages.install("nim_game", NIM)
    world = make_world()
    page = world.start("Ada", "Ben", game="nim").page("Ada").follow("Resign").press()
    assert (page.heading, page.soup.select(".course")) == ("Ben won", [])
    assert "You resigned." in texts(page, ".banner p")
    mail = world.mail("Ben", "result")
    assert (len(mail.pictures), "Ada resigned." in mail.soup.get_text()) == (1, True)


@pytest.mark.parametrize("key", all_games())
def test_each_score_is_taken_apart_on_the_page_and_in_the_mail(world, key):
    match = world.start("Ada", "Ben", game=key)
    while match.awaited:
        match.move_well()
    page, mail = match.page("Ada"), world.mail("Ada", "result")
    sums, scores = sums_and_scores(page)
    assert sums == scores
    assert 2 <= len(page.soup.select(".swings li")) <= 3
    assert page.soup.select_one(".result button").get_text() == "Ask for a rematch"
    for line in texts(page, ".result small"):
        assert line in mail.words
        assert line in " ".join(mail.soup.get_text().split())


def test_the_parts_are_those_of_the_round_that_a_last_day_counts(world):
    match = world.start("Ada", "Ben", game="rival-kings")
    for _move in range(30):
        match.move_well()
    with match.with_the_whole_site() as context:
        latest = [seat.score for seat in context.seats]
        decide_on_last_day(context)
        assert [seat.score for seat in context.seats] != latest
    sums, scores = sums_and_scores(match.page("Ada"))
    assert sums == scores
