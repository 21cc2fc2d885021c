"""A move read from a view: what it really does, and what it leaves the player with."""

from dataclasses import dataclass

from pbem.gamekit.moves import Move
from pbem.games.rival_kings.abilities import ABBOT_MARKERS, lent_action, wage
from pbem.games.rival_kings.actions import Args
from pbem.games.rival_kings.state import Court
from pbem.games.rival_kings.view import View


@dataclass(frozen=True)
class Deed:
    kind: str
    """An action, or a subject with an ability of its own."""
    args: Args


def deed_of(view: View, move: Move) -> Deed | None:
    """Return what the move carries out, or None if it carries nothing out."""
    match move.verb:
        case "play" | "pass" | "done":
            return None
        case "steal":
            carried_out = move.args[1:] or (move.args[0] == "glove" and view.court.markers)
            return Deed(move.args[0], move.args[1:]) if carried_out else None
        case "use":
            return Deed(lent_action(view.court) or view.court.subjects[-1], move.args)
    return Deed(move.verb, move.args)


def court_after(view: View, court: Court, deed: Deed, pile: int = 0) -> Court:
    """Return the court after the deed. A pile's size is hidden, so `pile` is the size to assume."""
    match deed.kind:
        case "glove" | "fist":
            return court.gaining(markers=-1)
        case "abbot":
            return court.gaining(markers=-ABBOT_MARKERS)
        case "coins":
            return court.gaining(coins=pile)
        case "recruit" | "build":
            return court.buying(view.top(deed.args[0]))
        case "pickpocket":
            return court.gaining(coins=1)
        case "trader":
            return court.swapping(deed.args[0], deed.args[2])
    return court.gaining(coins=wage(court))
