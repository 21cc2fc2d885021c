"""What a sweep does to the rows, with no mail sent."""

from datetime import timedelta

import pytest
from sqlalchemy.exc import OperationalError
from sqlmodel import col, select

from pbem.db.tables import ClockChangeCause, Notice, Turn
from pbem.matches import sweep
from pbem.matches.clocks import add_time, start_clock
from pbem.matches.context import edit_match
from tests.support.world import START, address

HOUR = timedelta(hours=1)


def start(world, *names, clock="5h", **terms):
    match = world.start(*names, clock=clock, **terms)
    with edit_match(world.site, match.id) as context:
        for turn in context.turns.values():
            start_clock(context, turn)
    return match


def sweep_at(world, hours):
    world.now = START + hours * HOUR
    sweep.sweep(world.site)


def notices(world, kind):
    with world.site.db.reading() as session:
        return session.exec(
            select(Notice).where(Notice.kind == kind).order_by(col(Notice.id))
        ).all()


def incidents(match):
    with match.read() as context:
        return [(incident.seat, incident.kind) for incident in context.incidents()]


def test_each_deadline_of_a_turn_gets_one_reminder(world):
    match = start(world, "Ada", "Ben")
    with edit_match(world.site, match.id) as context:
        turn = context.turns[1]
        add_time(context, context.turns[2], 20 * HOUR, ClockChangeCause.RULING)
    sweep_at(world, 4)
    with match.read() as context:
        assert [turn.remind_at for _n, turn in sorted(context.turns.items())] == [
            None,
            START + 24 * HOUR,
        ]
    world.extend_clocks(2 * HOUR)
    sweep_at(world, 4)
    sweep_at(world, 6)
    assert [(n.turn_id, n.details["deadline"]) for n in notices(world, "reminder")] == [
        (turn.id, "2027-01-04T14:00:00Z"),
        (turn.id, "2027-01-04T16:00:00Z"),
    ]


def test_the_bot_plays_the_misses_that_are_allowed_and_the_next_one_forfeits(world):
    match = start(world, "Ada", "bot", misses=1)
    number, step = match.seat("Ada")["seat"], match.step
    with match.read() as context:
        turn_id = context.turns[number].id
    sweep_at(world, 5)
    with edit_match(world.site, match.id) as context:
        assert context.session.get(Turn, turn_id).outcome == "missed"
        assert (context.seat(number).seen_step, context.row.fault) == (step, None)
        start_clock(context, context.turns[number])
    (told,) = notices(world, "timeout")
    assert (told.turn_id, told.details) == (turn_id, {"step": step, "spare": 0})
    sweep_at(world, 10)
    assert incidents(match) == [(number, "missed"), (number, "forfeited")]
    assert (match.seat("Ada")["misses"], match.summary["status"]) == (2, "over")


def test_of_two_who_are_late_the_one_whose_time_ran_out_first_forfeits(world):
    match = start(world, "Ada", "Ben", misses=0)
    with edit_match(world.site, match.id) as context:
        add_time(context, context.turns[1], HOUR, ClockChangeCause.RULING)
    sweep_at(world, 7)
    assert incidents(match) == [(2, "forfeited")]


def test_a_match_that_fails_is_set_aside_but_a_failing_database_stops_the_sweep(
    make_world, monkeypatch, caplog
):
    world = make_world(PBEM_OPERATOR=address("Op"))
    slow, quick = start(world, "Ada", "Ben", clock="6h"), start(world, "Cy", "Dee")
    faults = [OperationalError("", None, Exception())]

    def fail(_match, _cause):
        raise faults.pop() if faults else KeyError

    monkeypatch.setattr(sweep, "retime", fail)
    with pytest.raises(OperationalError):
        sweep_at(world, 6)
    assert caplog.messages == []
    sweep_at(world, 6)
    sweep_at(world, 7)
    assert caplog.messages == [f"match {m.id} is set aside" for m in (quick, slow)]
    assert [notice.details for notice in notices(world, "trouble")] == [
        {
            "topic": "game",
            "subject": "rival-kings",
            "why": "pbem: KeyError in matches/test_sweep.py",
        }
    ]
    assert [incidents(match) for match in (quick, slow)] == [[], []]
