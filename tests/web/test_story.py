"""A seat's news, which is told from a snapshot, and the whole history."""

import pytest

from pbem.display.story import Story
from pbem.games import all_games


@pytest.mark.parametrize("key", all_games())
def test_news_is_the_same_with_and_without_the_seats_snapshots(world, key):
    match = world.start("Ada", "Ben", game=key)
    for _move in range(25):
        match.move_well()
    with match.read() as context:
        assert context.latest_snapshot(context.seat(1).seen_step)[0] > 0

        def told():
            return [Story(context, 1, step).passages for step in range(context.step + 2)]

        quickly = told()
        context.seat(1).snapshot, context.seat(2).snapshot = None, b"damaged"
        assert (context.latest_snapshot(context.step)[0], told()) == (0, quickly)
        assert len(quickly[0]) > len(quickly[context.step // 2]) > len(quickly[-1]) == 0


def test_the_whole_history_has_a_page_for_seats_and_spectators(world):
    match = world.start("Ada", "Ben", game="baron")
    for _move in range(20):
        match.move_well()
    with match.read() as context:
        watch = f"/watch/{context.row.spectator_key}"
        firsts = [Story(context, number, 0).passages[:3] for number in (1, None)]
    for page, first in zip((match.page("Ada"), world.open(watch)), firsts, strict=True):
        whole = page.follow("The whole history")
        assert [passage.text in whole.text for passage in first] == [True] * 3
        assert not all(passage.text in page.text for passage in first)
        assert whole.follow("Back to the match").url == page.url
