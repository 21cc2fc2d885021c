"""Examples at the edges of pauses, which drawn examples seldom hit."""

from datetime import UTC, datetime, timedelta

import pytest

from pbem.players.pauses import FOREVER, PauseSchedule

HOUR = timedelta(hours=1)
MONDAY = datetime(2027, 1, 4, tzinfo=UTC)


def at(hours):
    return MONDAY + hours * HOUR


@pytest.mark.parametrize(
    ("pauses", "start", "running", "end"),
    [
        (PauseSchedule(), 1, 3, 4),
        (PauseSchedule(spans=((at(6), at(7)), (at(2), at(4)))), 1, 3, 7),
        (PauseSchedule(spans=((at(1), at(9)), (at(2), at(4)))), 1, 3, 12),
        (PauseSchedule("UTC", 2, 5), 1, 1, 5),
        (PauseSchedule("UTC", 22, 7), 1, 16, 32),
        # At 01:00 it is still Sunday there, in the night that began on Saturday.
        (PauseSchedule("America/New_York", 23, 21), 1, 1, 3),
        (PauseSchedule("Asia/Tokyo", weekends=True), 100, 12, 160),
    ],
)
def test_a_clock_runs_out_after_the_pauses_in_its_way(pauses, start, running, end):
    deadline = pauses.after(at(start), running * HOUR)
    assert (deadline, deadline.tzinfo) == (at(end), UTC)
    assert pauses.running(at(start), at(end)) == running * HOUR


def test_a_clock_runs_up_to_a_stop_that_has_no_end():
    pauses = PauseSchedule(spans=((at(2), FOREVER),))
    assert (pauses.running(at(0), at(9)), pauses.after(at(0), 2 * HOUR)) == (2 * HOUR, None)
