"""The template variables for `rules.html`. Its examples are worked out by the real rules."""

from collections.abc import Mapping

from pbem.drawing.scene import Box, Scene
from pbem.gamekit.voice import Example, Voice
from pbem.games.baron import names
from pbem.games.baron.picture import art
from pbem.games.baron.picture.grid import Grid
from pbem.games.baron.picture.land import land
from pbem.games.baron.rules import fights_in, found
from pbem.games.baron.state import KEEPS, TERRAINS, Board, Keep, Turn, tile_set
from pbem.games.baron.words import narrate

_ROOM = Box(0, 0, 372, 184)
_AROUND_M13 = {
    "N13": "village",
    "M14": "forest",
    "L14": "meadow",
    "L13": "lake",
    "M12": "field",
    "N12": "marsh",
}
_AROUND_O13 = {"P13": "quarry", "O14": "meadow", "N14": "meadow", "O12": "lake", "P12": "meadow"}


def facts() -> Mapping[str, object]:
    alone = Board({"M13": "meadow", **_AROUND_M13}, {"M13": Keep(1)})
    rivals = Board(
        {**alone.tiles, "O13": "meadow", **_AROUND_O13}, {**alone.keeps, "O13": Keep(2, True)}
    )
    return {
        "terrains": TERRAINS,
        "keeps": KEEPS,
        "short_tiles": tile_set(2, short=True),
        "valued": names.valued,
        "emblem": lambda terrain: Scene(
            44, 48, tuple(art.tile(terrain, 22, 23, 20)), background=art.TABLE
        ),
        "founding": _example(alone),
        "fight": _example(rivals),
    }


def _example(board: Board) -> Example:
    """Return the barony that is founded on this board, or the fight that comes first."""
    voice = Voice(1, ("Ada", "Ben"))
    after, happened = found(board, board.surrounded_knights(), jailed=())
    turn = Turn(1, fights=fights_in(happened))
    grid = Grid.centred(board.tiles, 32, _ROOM)
    shapes = tuple(land(board if turn.fights else after, grid, [turn]))
    scene = Scene(_ROOM.width, _ROOM.height, shapes, background=art.TABLE)
    return Example(scene, [passage.text for event in happened for passage in narrate(event, voice)])
