"""What `rules.html` is rendered with."""

from collections.abc import Mapping

from pbem.drawing.palette import CARD
from pbem.drawing.scene import Scene
from pbem.games.rival_kings import art, names, pieces


def facts() -> Mapping[str, object]:
    return {
        "characters": pieces.CHARACTERS.values(),
        "kinds": pieces.KINDS,
        "ranked": names.ranked,
        "actions": names.actions,
        "card": names.card,
        "colour": names.colour,
        "ability": names.ability,
        "emblem": _emblem,
    }


def _emblem(card: str) -> Scene:
    return Scene(44, 44, tuple(art.badge(card, 22, 22, 34)), background=CARD)
