from datetime import timedelta

import pytest

from pbem.errors import RefusedError
from pbem.matches.terms import ClockTerms


@pytest.mark.parametrize(
    ("clock", "hours_left", "hours_next"),
    [
        ("3d", 0, 72),
        ("3d", 50, 72),
        ("3d+1d/7d", 50, 74),
        ("3d+1d/7d", 160, 168),
        ("3d+1d/7d", -5, 24),
    ],
)
def test_the_next_turns_time(clock, hours_left, hours_next):
    allowance = ClockTerms.parse(clock).next_allowance(timedelta(hours=hours_left))
    assert allowance == timedelta(hours=hours_next)


@pytest.mark.parametrize("text", ["1s", "90s", "36h", "3d+1d/7d"])
def test_a_clock_reads_back_as_written(text):
    assert str(ClockTerms.parse(text)) == text


@pytest.mark.parametrize(
    "text", ["", "3", "0s", "-1d", "3d+1d", "3d/7d", "3d+1d/2d", "9999d", "1.5d"]
)
def test_a_wrong_clock_is_refused(text):
    with pytest.raises(RefusedError):
        ClockTerms.parse(text)
