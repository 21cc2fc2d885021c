"""A turn's clock, without pages or mail: what is stored, and who is to be told."""

from datetime import timedelta

import pytest
from sqlmodel import col, select

from pbem.db.tables import ClockChange, Notice, SitePause, Turn, Vacation
from pbem.db.tables import ClockChangeCause as Cause
from pbem.errors import RefusedError
from pbem.matches.clocks import (
    Timer,
    add_time,
    deadline_of,
    give_a_day,
    may_give_a_day,
    retime,
    start_clock,
    stop_clock,
)
from pbem.matches.context import needs_player
from pbem.players.pauses import PauseSchedule
from tests.support.world import START

HOUR, SECOND = timedelta(hours=1), timedelta(seconds=1)


def at(hours):
    return START + hours * HOUR


@pytest.fixture
def match(world):
    """Three seats with ten hours each, in one open transaction. No clock has started."""
    started = world.start("Ada", "Ben", "Cy", clock="10h+1h/30h")
    with started.with_the_whole_site() as context:
        yield context


def times(turn):
    return turn.deadline, turn.told_deadline, turn.remind_at


def changes(match, turn):
    own = select(ClockChange).where(ClockChange.turn_id == turn.id).order_by(col(ClockChange.id))
    return match.session.exec(own).all()


def announced(match, turn):
    """The deadlines of which the turn's player is to get a mail."""
    own = select(Notice).where(Notice.kind == "deadline", Notice.turn_id == turn.id)
    notices = match.session.exec(own.order_by(col(Notice.id))).all()
    return [match.session.get(ClockChange, n.details["change"]).deadline for n in notices]


def pause_site(match, since, length, extra=0):
    match.session.add(SitePause(starts_at=since, ends_at=since + length, extra=extra))
    match.now = since + length
    retime(match, Cause.SITE)


def test_a_timer_tells_a_players_own_pauses_from_the_sites():
    own, site = (at(1), at(3)), (at(4), at(7))
    timer = Timer(
        START, 10 * HOUR, 4 * HOUR, PauseSchedule(spans=(own,)), PauseSchedule(spans=(own, site))
    )
    assert (timer.used(at(8)), timer.left(at(8))) == (3 * HOUR, 11 * HOUR)
    assert (timer.paused(at(8)), timer.credited(at(8))) == (2 * HOUR, 7 * HOUR)
    assert (timer.deadline, timer.when_left(2 * HOUR)) == (at(19), at(17))
    assert timer.paused(at(-1)) == timedelta()


@pytest.mark.parametrize("field", ["ended_at", "stopped_at", "bot_due"])
def test_a_turn_needs_no_player_once_it_is_over_stopped_or_the_bots(field):
    assert (needs_player(Turn()), needs_player(Turn(**{field: START}))) == (True, False)


def test_a_clock_starts_once_keeps_its_quiet_hours_and_banks_no_more_than_it_began_with(match):
    turn, gifted, unstarted = (match.turns[number] for number in (1, 2, 3))
    player = match.player(match.seat(1))
    player.zone, player.quiet_from, player.quiet_until = "Europe/Berlin", 13, 15
    match.now = at(1)
    assert deadline_of(match, turn) == at(13)
    start_clock(match, turn)
    start_clock(match, gifted)
    player.quiet_from = player.quiet_until = None
    match.now = at(6)
    start_clock(match, turn)
    retime(match, Cause.VACATION)
    assert (turn.started_at, times(turn), changes(match, turn)) == (
        at(1),
        (at(13), at(13), at(11)),
        [],
    )
    assert (times(unstarted), changes(match, unstarted)) == ((None, None, None), [])

    add_time(match, gifted, 20 * HOUR, Cause.RULING)
    for match.now in (at(6), at(9)):
        for each in (turn, gifted, unstarted):
            stop_clock(match, each)
            start_clock(match, each)
            assert (each.stopped_at, each.deadline, each.remind_at) == (at(6), None, None)
        assert [seat.bank / 3600 for seat in match.seats] == [8, 11, 11]


def test_a_clock_stands_for_weekends_and_for_vacations_until_the_match_forbids_them(match):
    turn, player = match.turns[1], match.player(match.seat(1))
    for first, last in ((1, 4), (6, 9)):
        match.session.add(Vacation(player_id=player.id, starts_at=at(first), ends_at=at(last)))
    player.away_until = at(9)
    for match.row.vacation_until, deadline in ((None, 16), (at(7), 14), (at(2), 11), (at(0), 10)):
        assert deadline_of(match, turn) == at(deadline)
        assert Timer.of(match, turn).paused(at(deadline)) == (deadline - 10) * HOUR
    match.now = at(4 * 24 + 10)  # Friday, 19:00.
    assert deadline_of(match, turn) == match.now + 10 * HOUR
    match.row.weekends = True
    assert deadline_of(match, turn) == match.now + 58 * HOUR


def test_each_opponent_gives_one_day_a_turn(match):
    first, second, third = match.seats
    turn = match.turns[1]
    give_a_day(match, second, turn.id)
    assert (turn.deadline, announced(match, turn)) == (None, [])
    start_clock(match, turn)
    match.now = at(1)
    for giver in (first, second, third, third):
        give_a_day(match, giver, turn.id)
    assert [(c.cause, c.giver, c.at, c.deadline) for c in changes(match, turn)] == [
        (Cause.GIFT, 2, at(0), at(34)),
        (Cause.GIFT, 3, at(1), at(58)),
    ]
    assert (times(turn), announced(match, turn)) == ((at(58), at(58), at(56)), [at(58)])

    assert may_give_a_day(match, third, match.turns[2])
    third.leave_order = 1
    assert not may_give_a_day(match, third, match.turns[2])
    stop_clock(match, match.turns[2])
    assert not may_give_a_day(match, first, match.turns[2])
    for turn_id in (match.turns[2].id, 999):
        with pytest.raises(RefusedError) as refusal:
            give_a_day(match, first, turn_id)
        assert str(refusal.value) == "That turn is already over, so no time was given."


def test_outages_are_announced_once_they_pass_an_hour_or_a_tenth_of_the_time(match):
    short, long = match.turns[1], match.turns[2]
    short.allowance, long.allowance = 5 * 3600, 20 * 3600
    start_clock(match, short)
    start_clock(match, long)
    told = []
    for length in (HOUR / 2, SECOND, HOUR / 2 - SECOND, SECOND):
        pause_site(match, match.now, length)
        told.append((len(announced(match, short)), len(announced(match, long))))
    assert told == [(0, 0), (1, 0), (1, 0), (1, 1)]
    assert times(long) == (at(21) + SECOND, at(21) + SECOND, at(17) + SECOND)
    assert {change.cause for change in changes(match, long)} == {Cause.SITE}


def test_time_that_someone_adds_is_announced_however_little_it_is(match):
    turn, later = match.turns[1], match.turns[2]
    start_clock(match, turn)
    add_time(match, turn, SECOND, Cause.RULING)
    pause_site(match, at(1), timedelta(), extra=2)
    assert announced(match, turn) == [at(10) + SECOND, at(10) + 3 * SECOND]
    # It also goes to a turn that was open then, though its clock starts only later.
    match.now = at(2)
    assert deadline_of(match, later) == at(12) + 2 * SECOND

    match.session.add(stop := SitePause(starts_at=at(2), ends_at=None))
    retime(match, Cause.SITE)
    assert (times(turn), len(announced(match, turn))) == ((None, at(10) + 3 * SECOND, None), 2)
    stop.ends_at = match.now = at(5)
    retime(match, Cause.SITE)
    assert announced(match, turn)[2:] == [at(13) + 3 * SECOND]


def test_past_the_usual_reminder_only_an_announced_deadline_gets_one_halfway_to_it(match):
    turn = match.turns[1]
    start_clock(match, turn)
    turn.remind_at = None  # It has been sent.
    pause_site(match, at(9), HOUR / 4)
    assert times(turn) == (at(10.25), at(10), None)
    add_time(match, turn, HOUR, Cause.RULING)
    assert times(turn) == (at(11.25), at(11.25), at(10.25))
