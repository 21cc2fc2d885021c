"""The game's terms, each with a sentence and its sign."""

from pbem.drawing.palette import WHITE
from pbem.drawing.scene import Box, Label, Line, Polygon, Scene, Shape
from pbem.drawing.seats import look
from pbem.gamekit.contract import Term
from pbem.games.conquest.picture.arrows import arrow
from pbem.games.conquest.picture.colours import FOAM, SAND, SEA
from pbem.language import N_

_COAST = ((4, 9), (11, 4), (22, 6), (25, 15), (19, 24), (12, 21), (5, 19))


def _sign(*shapes: Shape) -> Scene:
    return Scene(28, 28, shapes, background=SEA)


def _counter(text: str) -> Scene:
    piece = Box(2, 5, 24, 18, look(1).colour, WHITE, radius=9)
    return _sign(piece, Label(14, 19, text, 14, WHITE, "middle", bold=True))


GLOSSARY = (
    Term(
        N_("territory|territories"),
        N_("A territory is one of the map’s 42 lands, and each that you hold scores 1 point."),
        _sign(Polygon(_COAST, look(1).tint)),
    ),
    Term(
        N_("neutral|neutrals|neutral territory|neutral territories"),
        N_(
            "A neutral territory is sand-coloured and belongs to nobody: "
            "it defends itself, but never attacks or grows."
        ),
        _sign(Polygon(_COAST, SAND)),
    ),
    Term(
        N_("neighbour|neighbours|neighbor|neighbors|dashed line|dashed lines"),
        N_("Neighbours share a border, or are joined by a line across the sea."),
        _sign(*(Line(((x, 14), (x + 4, 14)), FOAM, 2) for x in (4, 12, 20))),
    ),
    Term(
        N_("unit|units|army|armies|troops"),
        N_("A counter’s first number is its units, each of which rolls one die in an attack."),
        _counter("2"),
    ),
    Term(
        N_("capacity|capacities|second number"),
        N_("A counter’s second number is its capacity: the most units that fit in the territory."),
        _counter("/6"),
    ),
    Term(
        N_("attack|attacks|attacking|dice"),
        N_(
            "In an attack each side rolls a die for each of its units there, "
            "and the attacker takes the territory only with the higher sum."
        ),
        _sign(*arrow(((3, 14), (25, 14)), look(1).colour, True, 0.8)),
    ),
    Term(
        N_("odds|chance|chances|percentage|percent"),
        N_("The odds are your exact chance to win an attack, given both sides’ dice."),
        _sign(Label(14, 20, "%", 18, SAND, "middle", bold=True)),
    ),
    Term(
        N_("new units|reinforcements|reinforcement|reinforcing|reinforce"),
        N_(
            "When you stop attacking, you get one new unit "
            "for every two territories that you hold, rounded up."
        ),
        _counter("+"),
    ),
)
