"""The sweep lists what is due without a lock, so a timeout looks again once it has the match."""

from datetime import timedelta

import pytest

from pbem.matches.clocks import give_a_day, start_clock
from pbem.matches.context import edit_match
from pbem.matches.sweep import sweep
from tests.support.world import START

DAY = timedelta(days=1)


@pytest.fixture
def match(world):
    """Ada's time has just run out. Ben has a day more."""
    match = world.start("Ada", "Ben", clock="1d")
    with edit_match(world.site, match.id) as context:
        for turn in context.turns.values():
            start_clock(context, turn)
    give(world, match, "Ada", "Ben")
    world.now += DAY
    return match


def give(world, match, giver, taker):
    with edit_match(world.site, match.id) as context:
        giver, taker = (context.names.index(name) + 1 for name in (giver, taker))
        give_a_day(context, context.seat(giver), context.turns[taker].id)


@pytest.fixture
def sweep_with(world, monkeypatch):
    """Sweeps, and lets something happen just before the sweep first locks a match."""

    def sweep_around(meanwhile):
        pending = [meanwhile]

        def edit_later(site, match_id):
            if pending:
                pending.pop()()
            return edit_match(site, match_id)

        monkeypatch.setattr("pbem.matches.sweep.edit_match", edit_later)
        sweep(world.site)
        assert not pending

    return sweep_around


def misses(match):
    return match.seat("Ada")["misses"], match.seat("Ben")["misses"]


def test_another_sweep_in_between_leaves_one_miss(world, match, sweep_with):
    sweep_with(lambda: sweep(world.site))
    assert misses(match) == (1, 0)


def test_a_day_that_is_given_in_between_saves_the_turn(world, match, sweep_with):
    sweep_with(lambda: give(world, match, "Ben", "Ada"))
    assert (misses(match), match.deadline("Ada")) == ((0, 0), START + 2 * DAY)


def test_a_move_that_is_made_in_between_stands(match, sweep_with):
    sweep_with(lambda: match.move("Ada"))
    assert (misses(match), match.awaited) == ((0, 0), ["Ben"])


def test_time_that_the_operator_adds_in_between_counts_at_once(world, match, sweep_with):
    sweep_with(lambda: world.extend_clocks(3 * DAY))
    assert (misses(match), match.deadline("Ada")) == ((0, 0), START + 4 * DAY)


def test_an_outage_in_between_is_credited_before_anyone_times_out(world, match, sweep_with):
    sweep_with(lambda: world.outage(days=2))
    assert misses(match) == (0, 0)
    sweep(world.site)
    assert (misses(match), match.deadline("Ben")) == ((1, 0), START + 4 * DAY)
