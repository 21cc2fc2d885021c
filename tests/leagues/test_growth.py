"""What must not take more statements in a larger league."""

from contextlib import contextmanager

import pytest
from sqlalchemy import Engine, event

from pbem.leagues.context import edit_league
from pbem.leagues.formats.ladder.challenges import set_pairing
from tests.support.league import League


@contextmanager
def statements():
    def note(_connection, _cursor, statement, *_rest):
        seen.append(statement)

    seen = []
    event.listen(Engine, "before_cursor_execute", note)
    try:
        yield seen
    finally:
        event.remove(Engine, "before_cursor_execute", note)


@pytest.mark.parametrize("path", ["/organise", "/organise/divisions", "/standings.csv"])
def test_pages_between_seasons(world, path):
    def count(players):
        league, browser = League(world, players, division=3), world.signed_in("Org")
        league.play_out()
        with statements() as seen:
            assert browser.open(league.url + path).status == 200
        return len(seen)

    assert count(12) == count(6)


def test_a_ladder_reads_its_members_as_often_however_many_it_pairs(world):
    def count(players):
        league = League(world, players, format="ladder")
        with edit_league(world.site, league.id) as context:
            for member in context.members():
                set_pairing(context, member, True)
        with statements() as seen:
            world.skip()
        assert len(league.matches()) >= players // 2
        return sum("FROM member" in statement for statement in seen)

    assert count(12) == count(4)
