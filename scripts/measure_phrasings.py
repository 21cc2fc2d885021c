"""How the model-labelled phrasings of moves are read: `python -m scripts.measure_phrasings`."""

import json
from collections import Counter
from collections.abc import Iterable
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from pbem.display.perspective import Perspective
from pbem.gamekit.contract import Sketch
from pbem.gamekit.drafts import Draft
from pbem.gamekit.moves import Move
from pbem.gamekit.playouts import Playout
from pbem.gamekit.voice import Voice
from pbem.games import all_games
from pbem.language import speaking
from pbem.replies.meaning import Reader

PHRASINGS = Path(__file__).parent.parent / "tests" / "replies" / "phrasings"


@cache
def _states(key: str, seed: str) -> list[Any]:
    return Playout(all_games()[key], 2, seed).play().states


def outcome(case: dict[str, Any]) -> tuple[str, list[list[str]]]:
    """Return what comes of one phrasing, and the readings that we had of it."""
    game, state = all_games()[case["game"]], _states(case["game"], case["seed"])[case["step"]]
    seat, names = min(game.waiting(state)), ("Ada", "Ben")
    view, legal = game.view(state, seat), tuple(game.legal(state, seat))
    seen = Perspective(game, Voice(seat, names), view, legal)
    reader = Reader(
        date(2027, 1, 4),
        names[seat - 1],
        names,
        seen=seen,
        is_sealed=game.sealed(state),
        glossary=game.glossary,
    )
    with speaking(case["language"]):
        part = reader.read(case["text"].splitlines())

    def drafted(moves: Iterable[Move]) -> list[str]:
        """Forced moves are left out, and those after dice or a hidden card are kept."""
        draft, rest = Draft(game, Sketch(view, legal)).with_moves(moves)
        return list(map(str, (*draft.moves, *(() if draft.now.legal else rest))))

    meant, played = drafted(map(game.parse, case["moves"])), drafted(part.moves)
    guesses = list(map(drafted, part.suggestions))
    if played:
        is_start = played == meant[: len(played)]
        return "played" if played == meant else "partly played" if is_start else "wrong", [played]
    if not meant:
        return "needlessly suggested" if guesses else "left alone", guesses
    if sorted(meant) in map(sorted, guesses):
        return "suggested" if len(guesses) == 1 else "among several", guesses
    return "missed", guesses


def cases(part: str) -> list[dict[str, Any]]:
    return list(map(json.loads, (PHRASINGS / f"{part}.jsonl").read_text().splitlines()))


def tally(part: str) -> Counter[str]:
    return Counter(outcome(case)[0] for case in cases(part))


if __name__ == "__main__":
    for name in ("tuning", "unseen"):
        print(name, dict(tally(name)))
