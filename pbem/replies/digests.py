"""Sharing the lines of a reply to a digest out among its matches."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby

from pbem.replies.quotes import QUOTE


def lines_by_seat(lines: Sequence[str], names: Mapping[int, str]) -> dict[int | None, list[str]]:
    """Return the lines that follow each match's short name, typed or quoted, by its seat's id.

    Under None are those that follow no name or one that two matches have, and a name with no lines.
    """
    keys = {seat: name.lower().replace(" ", "") for seat, name in names.items()}
    seats = {key: seat for seat, key in keys.items() if [*keys.values()].count(key) == 1}
    name = rf"\b({'|'.join(names.values()).replace(' ', ' ?')})\b"
    typed = re.compile(rf"(?i)(?:^|[,;] |(?<=[.!?]) | (?=\w+ ?\d+:))\(?{name}\)?[ :–-]*")
    found: dict[int | None, list[str]] = {}
    named: dict[int | None, str] = {}
    seat = next(iter(names)) if len(names) == 1 else None
    runs = [list(run) for _, run in groupby(lines, lambda line: line.startswith(QUOTE))]
    for number, run in enumerate(runs):
        if not run[0].startswith(QUOTE):
            for n, piece in (pair for line in run for pair in enumerate(typed.split(line))):
                if n % 2:
                    named[seat := seats.get(piece.lower().replace(" ", ""))] = piece
                elif piece or seat in found:
                    found.setdefault(seat, []).append(piece)
        elif len(names) > 1:
            # Some programs put the cursor below the whole quote, which is under no heading.
            is_last = number >= len(runs) - 2
            quoted = " ".join(line.removeprefix(QUOTE) for line in (run[-2:] if is_last else run))
            if (titles := re.findall(rf"(?i)\({name}", quoted)) or is_last:
                seat = seats.get("".join(titles[-1:]).lower().replace(" ", ""))
    if bare := [piece for seat, piece in named.items() if seat not in found]:
        found.setdefault(None, []).extend(bare)
    return found
