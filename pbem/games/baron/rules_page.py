"""The template variables for `rules.html`. Its pictures are positions from the lesson."""

from collections.abc import Mapping
from dataclasses import replace

from pbem.drawing.focus import bounds
from pbem.drawing.scene import Box, Scene
from pbem.gamekit.contract import AnyGame
from pbem.gamekit.lessons import example
from pbem.gamekit.voice import Example
from pbem.games.baron import names
from pbem.games.baron.picture import art
from pbem.games.baron.state import TERRAINS, tile_set


def facts(game: AnyGame) -> Mapping[str, object]:
    return {
        "terrains": TERRAINS,
        "short_tiles": tile_set(2, short=True),
        "valued": names.valued,
        "emblem": lambda terrain: Scene(
            44, 48, tuple(art.tile(terrain, 22, 23, 20)), background=art.TABLE
        ),
        "overview": example(game, "knight M13"),
        "trays": _only_trays(example(game, "take 2")),
        "founding": example(game, "lay village K12"),
        "fight": example(game, "lay field M14"),
    }


def _only_trays(shown: Example) -> Example:
    _left, top, _right, bottom = bounds(shown.scene.spots[0].area)
    return replace(shown, window=Box(0, 0, shown.scene.width, top + bottom))
