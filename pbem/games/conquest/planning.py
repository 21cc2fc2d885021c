"""What a planned move stands for."""

from collections.abc import Sequence

from pbem.gamekit.moves import Move
from pbem.games.conquest.state import View


def meaning(view: View, move: Move, earlier: Sequence[Move]) -> str | None:
    """An attack is meant for these defenders, and not to attack is meant for this map."""
    if move.verb == "attack":
        return str(view.position.territories[move.args[1]].units)
    if move.verb == "stop" and view.seat and not earlier:
        return " ".join(sorted(view.position.held(view.seat)))
    return None
