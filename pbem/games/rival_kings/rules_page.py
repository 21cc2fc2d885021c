"""The template variables for `rules.html`. Its example is played by the real rules."""

from collections.abc import Mapping
from dataclasses import replace

from pbem.drawing.palette import CARD
from pbem.drawing.scene import Scene
from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import move
from pbem.gamekit.voice import Example, Voice
from pbem.games.rival_kings import names, rules
from pbem.games.rival_kings.history import narrate
from pbem.games.rival_kings.picture.art import BACKDROPS, picture
from pbem.games.rival_kings.picture.parts import TINTS, badge, icon
from pbem.games.rival_kings.picture.scene import scene
from pbem.games.rival_kings.state import CHARACTERS, KINDS, Kind, start
from pbem.games.rival_kings.view import view
from pbem.language import listed


def facts() -> Mapping[str, object]:
    return {
        "characters": CHARACTERS.values(),
        "kinds": KINDS,
        "ranked": names.ranked,
        "actions": names.actions,
        "card": names.card,
        "colour": names.colour,
        "ability": names.ability,
        "emblem": _emblem,
        "portrait": _portrait,
        "icon": _icon,
        "reveal": _example(),
    }


def _emblem(kind: Kind) -> Scene:
    """Return a subject above its building, with the symbol that they share."""
    pictures = *picture(kind.subject, 20, 38, 38), *picture(kind.building, 22, 80, 38)
    shapes = *pictures, *badge(kind.subject, 35, 36, 15)
    return Scene(44, 80, shapes, background=TINTS[kind.colour])


def _portrait(rank: str) -> Scene:
    return Scene(100, 100, picture(rank, 50, 100, 96), background=BACKDROPS[rank])


def _icon(action: str) -> Scene:
    return Scene(44, 30, tuple(icon(action, 22, 15, 22)), background=CARD)


def _example() -> Example:
    voice, position = Voice(1, ("Ada", "Ben", "Cy")), start(3, 1)
    while not rules.waiting(position):
        position, _dealt = rules.resolve(position, rules.roll(position, Dice("example")))
    position = replace(
        position, hands={1: ("B", "D", "F"), 2: ("C", "A", "E"), 3: ("F*", "A*", "E*")}
    )
    for seat, rank in enumerate("BCF", 1):
        position, happened = rules.play(position, seat, move("play", rank))
    passages = [passage for event in happened for passage in narrate(event, voice)]
    told = [
        " ".join((p.text, listed(f"{c.title} ({c.caption})" for c in p.cards))) for p in passages
    ]
    return Example(scene(view(position, 1), voice), told)
