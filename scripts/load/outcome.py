"""What came of one rate: whether it was held, what saturated, and which rate to try next."""

from collections import Counter
from dataclasses import dataclass
from math import ceil

from scripts.load.players import Visit

SLOWEST_REQUEST_SECONDS = 1
LONGEST_LAG_SECONDS = 3
"""How far the site may be behind when a rate's time is up. A longer queue is a growing one."""


@dataclass
class Outcome:
    rate: float
    """The turns a second that were offered."""
    visits: list[Visit]
    mails: Counter[str]
    mail_delays: list[float]
    lags: dict[str, float]
    """The seconds by which turns, mails and deadlines were behind when the time was up."""
    cores: dict[str, float]
    """How much of a core each part used while players were coming."""
    cpu: dict[str, float]
    """Each part's seconds, until the queues had drained."""
    faults: list[str]

    @property
    def played(self) -> list[Visit]:
        return [visit for visit in self.visits if visit.ended and not visit.error]

    @property
    def waits(self) -> list[float]:
        return [wait for visit in self.visits for wait in visit.waits]

    @property
    def shortfalls(self) -> list[str]:
        """Why the rate was not held. It is empty if it was."""
        errors = Counter(visit.error for visit in self.visits if visit.error)
        slow = percentile(self.waits, 99) > SLOWEST_REQUEST_SECONDS
        return [
            *(["pages are slow"] if slow else []),
            *(
                f"{what} fall behind"
                for what, lag in self.lags.items()
                if lag > LONGEST_LAG_SECONDS
            ),
            *(f"{count} times {error}" for error, count in errors.items()),
            *self.faults,
        ]

    def fullest(self, cores: int) -> list[tuple[float, str]]:
        """Return how full each limit was, fullest first. A Python process has about one core."""
        shares = [(self.cores[part], f"a {part} process's core") for part in ("web", "worker")]
        shares.append((sum(self.cores.values()) / cores, f"the machine's {cores} cores"))
        return sorted(shares, reverse=True)


def percentile(values: list[float], percent: int) -> float:
    return sorted(values)[ceil(len(values) * percent / 100) - 1] if values else 0


def next_rate(outcomes: list[Outcome]) -> float:
    """Raise the rate by half until one is missed, and then halve the gap."""
    held = max((outcome.rate for outcome in outcomes if not outcome.shortfalls), default=0)
    missed = [outcome.rate for outcome in outcomes if outcome.shortfalls]
    return (held + min(missed)) / 2 if missed else 1.5 * held
