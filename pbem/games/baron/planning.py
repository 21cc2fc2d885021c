"""What a planned move stands for."""

from collections.abc import Sequence

from pbem.gamekit.moves import Move
from pbem.games.baron.view import View


def meaning(view: View, move: Move, earlier: Sequence[Move]) -> str:
    slot = int(move.args[0]) if move.verb == "take" else 0
    return view.display[slot - 1] if 1 <= slot <= len(view.display) else ""
