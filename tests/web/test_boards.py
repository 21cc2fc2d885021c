import pytest

from pbem.games import all_games


def placing(world):
    """A match of Conquest, and the page on which its first player shares out new units."""
    match = world.start("Ada", "Ben", game="conquest")
    return match, match.page(match.awaited[0]).play("stop")


def shares(page, count):
    """A move for each territory that has room for so many."""
    return [move for move in page.moves if move.startswith(f"place {count} ")]


def test_all_reinforcements_go_in_with_one_form(world):
    match, page = placing(world)
    before = match.step
    assert page.press("Place them", move=["", *shares(page, 1)[:3]]).heading.startswith("Done")
    assert match.step == before + 3


def test_sharing_out_too_many_places_none_and_keeps_the_form(world):
    match, page = placing(world)
    before, chosen = match.step, shares(page, 2)[:2]
    page = page.press("Place them", move=chosen)
    assert (page.error, match.step) == ("That makes 4, and you have only 3.", before)
    assert [option["value"] for option in page.soup.select("option[selected]")] == chosen


@pytest.mark.parametrize("key", all_games())
def test_the_history_shows_each_viewer_the_boards_that_they_saw(world, key):
    match = world.start("Ada", "Ben", game=key)
    watch = match.page("Ada").link("spectators")
    seen = {match.seat_url("Ada"): [], watch: []}

    def table_in_words(page):
        return page.soup.select_one(".in-words").get_text()

    for _ in range(14):
        for url, boards in seen.items():
            boards.append(table_in_words(world.open(url)))
        match.seal_all()
    for url, boards in seen.items():
        boards.append(table_in_words(world.open(url)))
        last = world.open(url).follow("board by board")
        count = int(last.heading.split()[-1])
        shown = [table_in_words(world.open(f"{last.url}?board={n + 1}")) for n in range(count)]
        assert set(boards) <= set(shown)
        assert (shown[0], shown[-1]) == (boards[0], boards[-1])


def test_no_viewer_finds_anothers_hand_in_the_history(world):
    match = world.start("Ada", "Ben", game="baron")
    assert "Your hand" in match.page("Ada").follow("board by board").text
    assert "Your hand" not in match.page("Ada").follow("spectators").follow("board by board").text
