"""How the load test judges a rate. The test itself is too long for the suite: `make load`."""

from collections import Counter

import pytest

from scripts.load.outcome import Outcome, next_rate
from scripts.load.players import Visit


def outcome(rate=4, waits=(0.1,), error=None, lags=(), cores=(), faults=()):
    visit = Visit(None, 0, False, list(waits), 1, error)
    return Outcome(rate, [visit], Counter(), [], dict(lags), dict(cores), {}, list(faults))


@pytest.mark.parametrize(
    ("measured", "shortfalls"),
    [
        ({"waits": [0.1] * 99 + [5], "lags": {"mails": 2}}, []),
        ({"waits": [0.1] * 98 + [5, 5]}, ["pages are slow"]),
        ({"lags": {"turns": 1, "mails": 4}}, ["mails fall behind"]),
        ({"error": "a timeout"}, ["1 times a timeout"]),
        ({"faults": ["2 mails failed"]}, ["2 mails failed"]),
    ],
)
def test_a_rate_is_held_only_if_nothing_is_slow_behind_or_wrong(measured, shortfalls):
    assert outcome(**measured).shortfalls == shortfalls


def test_the_search_closes_in_on_what_a_site_holds():
    outcomes = [outcome(4)]
    for _step in range(6):
        rate = next_rate(outcomes)
        outcomes.append(outcome(rate, lags={"turns": 10 * (rate > 7)}))
    assert 6.7 < max(tried.rate for tried in outcomes if not tried.shortfalls) <= 7


def test_one_process_saturates_before_a_large_machine_does():
    busy = outcome(cores={"web": 0.9, "worker": 0.6, "PostgreSQL": 0.4})
    fullest = [busy.fullest(cores)[0][1] for cores in (2, 8)]
    assert fullest == ["the machine's 2 cores", "a web process's core"]
