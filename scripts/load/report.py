"""The load test's figures, as text."""

import os

from scripts.load.outcome import Outcome, percentile
from scripts.load.site import OTHERS

HEADING = """\
         request, ms   slowest 1%, s  behind at the end, s     % of a core
turns/s  median  1%    turn   mail    turns  mails  deadlines  web  worker  PostgreSQL  load others\
"""
_WIDTHS = (8, 7, 5, 6, 7, 6, 6, 10, 4, 7, 11, 4, 7)
_NOISY_CORES = 0.2


def line(outcome: Outcome) -> str:
    turns = [visit.ended - visit.due for visit in outcome.played]
    seconds = percentile(turns, 99), percentile(outcome.mail_delays, 99), *outcome.lags.values()
    figures = [
        f"{outcome.rate:.2f}",
        *(f"{1000 * percentile(outcome.waits, percent):.0f}" for percent in (50, 99)),
        *(f"{figure:.1f}" for figure in seconds),
        *(f"{100 * max(0, share):.0f}" for share in outcome.cores.values()),
    ]
    columns = (figure.ljust(width) for figure, width in zip(figures, _WIDTHS, strict=True))
    return " ".join([*columns, "; ".join(outcome.shortfalls) or "held"])


def summary(outcomes: list[Outcome]) -> list[str]:
    held = sorted((o for o in outcomes if not o.shortfalls), key=lambda o: o.rate)
    missed = sorted((o for o in outcomes if o.shortfalls), key=lambda o: o.rate)
    lines = _best(held[-1]) if held else ["No rate was held."]
    if missed:
        first = missed[0]
        lines.append(f"At {first.rate:.2f} turns a second: {'; '.join(first.shortfalls)}.")
        limits = (f"{what} ({share:.0%})" for share, what in first.fullest(os.cpu_count()))
        lines.append(f"What saturates first: {', then '.join(limits)}.")
    else:
        lines.append("Nothing saturated: try a higher --rate, or more --steps.")
    if any(outcome.cores[OTHERS] > _NOISY_CORES for outcome in outcomes):
        lines.append("Other programs were busy, so this machine can do better.")
    return lines


def _best(outcome: Outcome) -> list[str]:
    turns = len(outcome.played)
    moves = sum(len(visit.match.position.moves) for visit in outcome.played)
    mails = ", ".join(f"{count} {kind}" for kind, count in outcome.mails.most_common())
    cpu = ", ".join(
        f"{part} {1000 * seconds / turns:.0f}"
        for part, seconds in outcome.cpu.items()
        if part != OTHERS
    )
    return [
        f"Held: {outcome.rate:.2f} turns a second. The slowest 1% of requests took "
        f"{1000 * percentile(outcome.waits, 99):.0f} ms or more.",
        f"Each of its {turns} turns had {moves / turns:.1f} moves, "
        f"{len(outcome.waits) / turns:.1f} requests and {outcome.mails.total() / turns:.2f} mails "
        f"(in all: {mails}).",
        f"CPU for a turn, in ms: {cpu}.",
    ]
