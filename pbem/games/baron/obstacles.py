"""Why a planned move was not played, if another player's move is the cause."""

from collections.abc import Sequence

from pbem.gamekit.moves import Event, Move
from pbem.gamekit.voice import Voice
from pbem.games.baron import events, names
from pbem.games.baron.state import MEADOW, PRICES, Cell, Phase, neighbours
from pbem.games.baron.view import View


def obstacle(view: View, move: Move, happened: Sequence[Event], voice: Voice) -> str:
    laid = [event for event in happened if isinstance(event, events.Laid)]
    match move.verb, move.args, view.phase:
        case "take", (slot,), phase if phase is Phase.TAKE or not view.display:
            taken = [event for event in happened if isinstance(event, events.Took)]
            return _why_not_on_offer(view, int(slot) - 1, taken, voice)
        case "lay", (terrain, cell), Phase.LAY if terrain in view.hand:
            return _tile_there(cell, laid, voice) or _like_beside(terrain, cell, laid, voice)
        case "knight", (cell,), Phase.KNIGHT if view.board.tiles.get(cell) != MEADOW:
            return _tile_there(cell, laid, voice)
        case "knight", (cell,), Phase.KNIGHT if keep := view.board.keeps.get(cell):
            if events.Knighted(keep.seat, cell) in happened:
                return voice.did(keep.seat, "%(who)s had put a knight there.")
    return ""


def _why_not_on_offer(view: View, slot: int, taken: Sequence[events.Took], voice: Voice) -> str:
    """Return what became of the tile that lay in the slot before these tiles were taken."""
    # Put them back. Each tile is paired with the event in which it went, if it did.
    earlier: list[tuple[str, events.Took | None]] = [(tile, None) for tile in view.display]
    for took in reversed(taken):
        earlier.insert(PRICES.index(took.price), (took.terrain, took))
    if slot not in range(min(len(earlier), len(PRICES))):
        return ""
    tile, gone = earlier[slot]
    if view.display[slot : slot + 1] == (tile,):
        return ""
    if gone:
        return voice.did(gone.seat, "%(who)s had taken the %(tile)s.", tile=names.terrain(tile))
    cause = next(took for _tile, took in earlier[:slot] if took)
    return voice.did(
        cause.seat,
        "%(who)s had taken a tile, so the %(tile)s had moved along.",
        tile=names.terrain(tile),
    )


def _tile_there(cell: Cell, laid: Sequence[events.Laid], voice: Voice) -> str:
    there = next((event for event in laid if event.cell == cell), None)
    return voice.did(there.seat, "%(who)s had laid a tile there.") if there else ""


def _like_beside(terrain: str, cell: Cell, laid: Sequence[events.Laid], voice: Voice) -> str:
    for event in laid:
        if event.terrain == terrain != MEADOW and cell in neighbours(event.cell):
            tile = names.terrain(terrain)
            return voice.did(event.seat, "%(who)s had laid another %(tile)s beside it.", tile=tile)
    return ""
