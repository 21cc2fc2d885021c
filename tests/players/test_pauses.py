"""Clock arithmetic, across time zones and changes of daylight saving."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from pbem.players.pauses import FOREVER, PauseSchedule

# Shortly before a change in Europe, the United States, Chile (at midnight) or Lord Howe (by half).
EVES = [(3, 11), (3, 25), (4, 1), (9, 2), (10, 1), (10, 28), (11, 4)]
ZONES = [
    "UTC",
    "Europe/Berlin",
    "America/New_York",
    "America/Santiago",
    "Australia/Lord_Howe",
    "Asia/Kathmandu",
    "Pacific/Kiritimati",
]
QUARTER = timedelta(minutes=15)

lengths = st.integers(0, 4 * 24 * 6).map(lambda quarters: quarters * QUARTER)
starts = st.builds(
    lambda eve, later: datetime(2027, *eve, tzinfo=UTC) + later, st.sampled_from(EVES), lengths
)
pauses = st.builds(
    lambda zone, hour, hours, weekends: PauseSchedule(
        zone, *((hour, (hour + hours) % 24) if hours else (None, None)), weekends
    ),
    st.sampled_from(ZONES),
    st.integers(0, 23),
    st.integers(0, 10),
    st.booleans(),
)


def stands(rest, moment):
    """By a look at the wall clock."""
    local = moment.astimezone(ZoneInfo(rest.zone))
    hours = 0 if rest.quiet_from is None else (rest.quiet_until - rest.quiet_from) % 24
    return (local.hour - (rest.quiet_from or 0)) % 24 < hours or (
        rest.weekends and local.weekday() > 4
    )


def near_a_change(rest, moment):
    offsets = {
        (moment + timedelta(hours=n)).astimezone(ZoneInfo(rest.zone)).utcoffset() for n in (-2, 2)
    }
    return len(offsets) > 1


@given(pauses, starts, lengths)
def test_a_deadline_comes_when_the_time_is_used_and_never_in_a_rest(rest, start, time):
    deadline = rest.after(start, time)
    assert rest.running(start, deadline) == time
    assert not stands(rest, deadline) or near_a_change(rest, deadline)


@given(pauses, starts, lengths)
def test_running_time_agrees_with_looking_at_the_wall_clock(rest, start, length):
    moments = [start + n * QUARTER for n in range(length // QUARTER)]
    counted = sum(not stands(rest, moment) for moment in moments) * QUARTER
    # An hour that comes twice, or not at all, can be read either way.
    doubt = timedelta(hours=any(near_a_change(rest, moment) for moment in moments))
    assert abs(rest.running(start, start + length) - counted) <= doubt


@given(pauses, starts, lengths, lengths, lengths)
def test_a_pause_keeps_what_was_left_and_never_refills_it(rest, start, before, away, time):
    leaves, returns = start + before, start + before + away
    paused = replace(rest, spans=((leaves, returns), (leaves, returns)))
    used = rest.running(start, leaves)
    assert paused.running(start, returns) == used
    assert paused.after(start, used + time) == rest.after(returns, time)


def test_the_night_in_which_the_clocks_go_back_is_an_hour_longer():
    evening = datetime(2027, 10, 30, 19, tzinfo=UTC)
    assert PauseSchedule("Europe/Berlin", 22, 7).after(
        evening, timedelta(hours=2)
    ) == evening + timedelta(hours=12)


def test_a_clock_that_stands_for_good_has_no_deadline():
    now = datetime(2027, 1, 1, tzinfo=UTC)
    assert PauseSchedule(weekends=True, spans=((now, FOREVER),)).after(now, QUARTER) is None
