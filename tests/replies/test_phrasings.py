"""Moves in ordinary words. The phrasings are model-labelled; tune only on `tuning.jsonl`."""

import pytest

from scripts.measure_phrasings import cases, tally


@pytest.mark.parametrize("part", ["tuning", "unseen"])
def test_most_are_played_or_rightly_suggested_and_none_is_wrongly_played(part):
    counts, moves = tally(part), sum(bool(case["moves"]) for case in cases(part))
    assert counts["wrong"] == counts["partly played"] == 0
    assert counts["played"] >= 0.5 * moves
    assert counts["played"] + counts["suggested"] >= 0.9 * moves
