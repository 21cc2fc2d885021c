"""The template variables for `rules.html`. Its pictures are positions from the lesson."""

from collections.abc import Mapping
from dataclasses import replace

from pbem.drawing.palette import CARD
from pbem.drawing.scene import Box, Label, Scene
from pbem.gamekit.contract import AnyGame
from pbem.gamekit.lessons import example
from pbem.games.rival_kings import names
from pbem.games.rival_kings.picture import scene
from pbem.games.rival_kings.picture.art import picture
from pbem.games.rival_kings.picture.parts import TINTS, badge, coin, icon
from pbem.games.rival_kings.state import CHARACTERS, KINDS, Kind

_PORTRAITS = Box(0, 42, 372, 186)
"""The top of the table, without the players' names."""


def facts(game: AnyGame) -> Mapping[str, object]:
    overview = example(game, "play B")
    return {
        "characters": CHARACTERS.values(),
        "kinds": KINDS,
        "ranked": names.ranked,
        "actions": names.actions,
        "card": names.card,
        "colour": names.colour,
        "ability": names.ability,
        "emblem": _emblem,
        "icon": _icon,
        "all_characters": scene.all_characters(),
        "overview": overview,
        "cover": replace(overview, window=_PORTRAITS),
        "clash": example(game, "play D", scene.only_played_cards),
        "theft": example(game, "steal recruit S1", scene.only_played_cards),
        "sets": example(game, "play A", scene.only_own_mat),
    }


def _emblem(kind: Kind) -> Scene:
    """Return a subject above its building, with the cost and the symbol that they share."""
    pictures = *picture(kind.subject, 20, 38, 38), *picture(kind.building, 22, 80, 38)
    cost = coin(9, 41, 7.5), Label(9, 45, str(kind.cost), 12, anchor="middle", bold=True)
    shapes = *pictures, *cost, *badge(kind.subject, 35, 41, 15)
    return Scene(44, 80, shapes, background=TINTS[kind.colour])


def _icon(action: str) -> Scene:
    return Scene(28, 28, tuple(icon(action, 14, 14, 21)), background=CARD)
