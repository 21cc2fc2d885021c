"""The game's terms, each with a sentence and its sign."""

from pbem.drawing.palette import CARD, GOLD, RED, WHITE
from pbem.drawing.scene import Circle, Colour, Label, Line, Scene, Shape
from pbem.gamekit.contract import Term
from pbem.games.rival_kings.picture.art import BACKDROPS, picture
from pbem.games.rival_kings.picture.parts import (
    CARD_BACK,
    CLOTH,
    MARKER,
    PALE_GOLD,
    TINTS,
    badge,
    bolt,
    icon,
)
from pbem.language import N_


def _sign(ground: Colour, *shapes: Shape) -> Scene:
    return Scene(28, 28, shapes, background=ground)


GLOSSARY = (
    Term(
        N_("character|characters|rank|ranks|letter"),
        N_(
            "A character is a card that you play in secret: it lists your actions, "
            "and its letter, or rank, says how early you act."
        ),
        _sign(BACKDROPS["B"], *picture("B", 14, 28, 26)),
    ),
    Term(
        N_("subject|subjects|recruit|recruiting|at work"),
        N_(
            "A subject is a person’s card that you recruit with coins, "
            "and your newest one is at work, which lends you its ability."
        ),
        _sign(TINTS["green"], *picture("mason", 14, 28, 26)),
    ),
    Term(
        N_("building|buildings"),
        N_("A building has no ability, but scores well together with a subject of its colour."),
        _sign(TINTS["green"], *picture("mill", 14, 27, 25)),
    ),
    Term(
        N_("set|sets"),
        N_("A set is a subject with another building of its colour, and scores the higher cost."),
        _sign(CARD, *badge("herald", 9, 9, 14), *badge("barracks", 19, 19, 14)),
    ),
    Term(
        N_("perfect set|perfect sets"),
        N_("A perfect set is a subject with its own building, and scores both costs together."),
        _sign(PALE_GOLD, *badge("mason", 14, 14, 19)),
    ),
    Term(
        N_("marker|markers|conflict marker|conflict markers|lightning"),
        N_(
            "A conflict marker costs you 2 points: you start with one, and get more from clashes, "
            "attacks, the dummy or another player."
        ),
        _sign(CLOTH, Circle(14, 14, 10, MARKER), bolt(14, 14, 15)),
    ),
    Term(
        N_("clash|clashes|clashing"),
        N_(
            "In a clash two players have chosen the same character, "
            "so each takes a marker, attacks nobody, and has only one action."
        ),
        _sign(CLOTH, Label(14, 19, "D=D", 12.5, WHITE, "middle", bold=True)),
    ),
    Term(
        N_("attack|attacks|attacking|attacked"),
        N_(
            "If someone played the character that yours attacks, "
            "they take a marker, and you may steal one of their actions."
        ),
        _sign(CLOTH, Label(14, 19, "C›F", 14, WHITE, "middle", bold=True)),
    ),
    Term(
        N_("theft|thefts|steal|stealing|stolen"),
        N_(
            "In a theft you take an action of the character that you attack, "
            "at once, and its owner loses it for this turn."
        ),
        _sign(
            CARD,
            *icon("build", 14, 14, 19),
            Line(((6, 6), (22, 22)), MARKER, 2.5),
            Line(((6, 22), (22, 6)), MARKER, 2.5),
        ),
    ),
    Term(
        N_("dummy"),
        N_(
            "The dummy is a spare character that is shown when two play, and gives a marker "
            "to whoever played the same one, or else the one that it attacks."
        ),
        _sign(CARD_BACK, Label(14, 21, "?", 20, GOLD, "middle", bold=True)),
    ),
    Term(
        N_("seal|seals|red dot"),
        N_("The seal breaks a tie: in a clash with equally many markers, its card acts first."),
        _sign(CARD, Circle(14, 14, 6, GOLD, RED, 6)),
    ),
)
