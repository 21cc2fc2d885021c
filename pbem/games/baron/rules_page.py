"""The template variables for `rules.html`. Its examples are worked out by the real rules."""

from collections.abc import Mapping

from pbem.drawing.palette import CARD
from pbem.drawing.scene import Scene
from pbem.gamekit.voice import Example, Voice
from pbem.games.baron import names
from pbem.games.baron.rules import found
from pbem.games.baron.scene import Grid, board_shapes, tile_shapes
from pbem.games.baron.state import KEEPS, TERRAINS, Board, Keep, tile_set
from pbem.games.baron.words import narrate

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
            44, 44, tuple(tile_shapes(terrain, 22, 22, 21)), background=CARD
        ),
        "founding": _example(alone),
        "fight": _example(rivals),
    }


def _example(board: Board) -> Example:
    voice = Voice(1, ("Ada", "Ben"))
    grid = Grid.fitting(board.tiles, 0, 10, 372)
    scene = Scene(372, grid.height + 20, tuple(board_shapes(board, grid, voice.initials())))
    _after, happened = found(board, board.surrounded_knights(), jailed=())
    return Example(scene, [passage.text for event in happened for passage in narrate(event, voice)])
