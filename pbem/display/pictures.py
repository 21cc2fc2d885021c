"""The pictures that stand for a game, and for a match in a list."""

import logging
from functools import cache

from pbem.drawing.focus import band_at
from pbem.drawing.png import to_png
from pbem.drawing.scene import Scene
from pbem.gamekit import lessons
from pbem.gamekit.voice import Example
from pbem.games import all_games
from pbem.language import speaking

log = logging.getLogger(__name__)


@cache
def cover(key: str, language: str) -> bytes | None:
    """Return the top of a game's `cover`, or of its rules' first picture, as a wide strip."""
    try:
        with speaking(language):
            game = all_games()[key]
            facts = game.rules_facts()
            own = facts.get("cover")
            example = own if isinstance(own, Example) else lessons.overview(game, facts)
            if example is None:
                return None
            scene, top = example.scene, example.window.y if example.window else 0
            return to_png(scene, band_at(scene, top + scene.width / 4, scene.width / 2))
    except Exception:  # No page or invitation should fail for the want of it.
        log.exception("the picture of the game %s cannot be drawn", key)
        return None


def small_board(scene: Scene) -> bytes:
    """Return a square of the scene, around the latest thing that has happened."""
    latest = scene.highlight
    middle = latest.y + latest.height / 2 if latest else 0
    return to_png(scene, band_at(scene, middle, scene.width), is_small=True)
