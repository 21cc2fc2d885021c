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


def test_home_reads_a_ladders_results_only_until_they_are_swept(world):
    def reads_results_to_say(words):
        with statements() as seen:
            assert words in browser.open("/").text
        return any("FROM fixture LEFT OUTER JOIN" in statement for statement in seen)

    ladder, browser = League(world, 4, format="ladder"), world.signed_in("Dee")
    assert not reads_results_to_say("Rung 4 of 4")
    ladder.challenge("Dee", "Ben")
    ladder.decide(ladder.matches()[0], ["Dee", "Ben"])
    assert reads_results_to_say("Rung 2 of 4")
    world.skip()
    assert not reads_results_to_say("Rung 2 of 4")
