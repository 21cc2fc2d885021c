"""The game's terms, each with a sentence and its sign."""

from collections.abc import Iterable

from pbem.drawing.scene import Polygon, Scene, Shape
from pbem.drawing.seats import look
from pbem.gamekit.contract import Term
from pbem.games.baron.picture import art, fights
from pbem.games.baron.picture.grid import hexagon
from pbem.games.baron.state import MEADOW, Keep
from pbem.language import N_


def _sign(shapes: Iterable[Shape]) -> Scene:
    return Scene(28, 28, tuple(shapes), background=art.TABLE)


GLOSSARY = (
    Term(
        N_("honour|honor|points"),
        N_(
            "Honour is your score: you earn it with baronies, "
            "and by laying a tile that touches four or more others."
        ),
        _sign(art.coin(3, 14, 14, 9)),
    ),
    Term(
        N_("meadow|meadows"),
        N_("A meadow is worth nothing, but it is the only tile that a knight can stand on."),
        _sign(art.tile(MEADOW, 14, 13, 11.5)),
    ),
    Term(
        N_("knight|knights|horse"),
        N_(
            "A knight is your piece on a meadow, "
            "who founds a barony as soon as six tiles surround it."
        ),
        _sign(art.piece(Keep(1), 14, 14, 21)),
    ),
    Term(
        N_("baron|barons|castle"),
        N_(
            "A baron, shown as a castle, is a knight who has founded a barony "
            "and now defends it against other players’ knights."
        ),
        _sign(art.piece(Keep(1, baron=True), 14, 14, 21)),
    ),
    Term(
        N_("barony|baronies"),
        N_(
            "A barony is a baron’s meadow and the six tiles around it, and founding it earns the "
            "worth of those tiles that are not yours already."
        ),
        _sign([Polygon(hexagon(14, 14, 11), look(1).tint, look(1).colour, 2.5)]),
    ),
    Term(
        N_("fight|fights|fighting"),
        N_(
            "A surrounded knight must fight each rival who shares a tile other than a meadow, "
            "and wins only if its unshared tiles add up to more."
        ),
        _sign(fights.key_mark(14, 14, 9.5)),
    ),
    Term(
        N_("small barony|small baronies"),
        N_(
            "At the end of the game each knight who is left tries to found a small barony, with "
            "half the strength and for half the honour."
        ),
        _sign([Polygon(hexagon(14, 14, 7), look(1).tint, look(1).colour, 2)]),
    ),
    Term(
        N_("dungeon|jail"),
        N_("Whoever falls to −5 honour or less goes to the dungeon, and is out of the game."),
        _sign(art.coin(-5, 14, 14, 11)),
    ),
)
