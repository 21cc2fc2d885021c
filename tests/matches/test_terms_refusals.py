from datetime import timedelta

import pytest

from pbem.errors import RefusedError
from pbem.matches.terms import ClockTerms

ADVICE = (
    "is not a clock. Write 3d for each turn, or 3d+1d/7d for a bank, its increment and its cap."
)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("3d+1d", f"“3d+1d” {ADVICE}"),
        ("+" * 41, f"“{'+' * 40}” {ADVICE}"),
        ("3d+1d/2d", "The cap in “3d+1d/2d” must be at least the bank and the increment."),
        ("1d+3d/2d", "The cap in “1d+3d/2d” must be at least the bank and the increment."),
    ],
)
def test_a_wrong_clock_is_told_what_to_change(text, why):
    with pytest.raises(RefusedError) as refusal:
        ClockTerms.parse(text)
    assert str(refusal.value) == why


def test_a_cap_that_just_holds_the_bank_is_enough():
    assert ClockTerms.parse("3d+1d/3d") == ClockTerms(*(timedelta(days=n) for n in (3, 1, 3)))
