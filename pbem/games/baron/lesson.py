"""The lesson: three turns in the middle of a match, with a barony and a fight."""

from collections import Counter

from pbem.gamekit.contract import Lesson
from pbem.gamekit.lessons import moved
from pbem.gamekit.log import Entry
from pbem.games.baron.state import MEADOW, PRICES, Cell, tile_set
from pbem.language import N_

_HANDS = [[MEADOW, "vineyard"], [MEADOW, "lake"]]
_OPENING = {
    "N13": "village",
    "O13": MEADOW,
    "M12": MEADOW,
    "P13": "quarry",
    "L13": MEADOW,
    "O12": "lake",
    "L12": MEADOW,
    "O14": MEADOW,
    "N12": "forest",
    "P12": MEADOW,
    "L11": "marsh",
    "N14": "vineyard",
}
"""The tiles that are laid before the lesson begins. Those around O13 make Robin's barony."""
_DRAWN = [*_OPENING.values(), "forest", "quarry", "lake", "village", "field", MEADOW, "ruin"]


def _setup() -> Entry:
    rest = tile_set(2) - Counter([MEADOW, *_HANDS[0], *_HANDS[1], *_DRAWN])
    tiles = [*_DRAWN, *sorted(rest.elements())]
    display, pile = tiles[: len(PRICES)], tiles[len(PRICES) :]
    return {"chance": "setup", "hands": _HANDS, "start": MEADOW, "display": display, "pile": pile}


def _turn(seat: int, tile: str, cell: Cell) -> list[Entry]:
    last = "knight O13" if cell == "O13" else "done"
    return [moved(seat, "take 1"), moved(seat, f"lay {tile} {cell}"), moved(seat, last)]


LESSON = Lesson(
    opponents=["Robin"],
    log=[
        _setup(),
        *(
            entry
            for number, (cell, tile) in enumerate(_OPENING.items())
            for entry in _turn(1 + number % 2, tile, cell)
        ),
        moved(
            1,
            "take 1",
            N_(
                "You and Robin build one land from tiles, and both want its best parts. "
                "Every turn begins with taking one of the three tiles on offer."
            ),
        ),
        moved(
            1,
            "lay forest K13",
            N_(
                "The most honour wins, and you earn it by surrounding your knights with rich "
                "tiles. The number on a tile is its worth."
            ),
            N_(
                "After taking a tile, you lay any one from your hand beside the land. "
                "Two of a kind may never touch, except meadows."
            ),
        ),
        moved(
            1,
            "knight L12",
            N_(
                "Last, you may put one of your five knights on any meadow without a piece, even a "
                "surrounded one. This one has four of its six neighbours."
            ),
        ),
        *_turn(2, "quarry", "M11"),
        moved(
            1,
            "take 2",
            N_(
                "The first tile on offer is free, the second costs 1 honour, and the third 3. "
                "Your knight lacks just one tile, so the village is worth its price."
            ),
        ),
        moved(
            1,
            "lay village K12",
            N_(
                "As soon as six tiles surround a knight, whoever lays the last, it becomes a "
                "baron. Its tiles are then a barony, and you earn what they are worth."
            ),
            N_(
                "Your knight already has a forest (2), a quarry (1) and a marsh (−1). "
                "With the village (3), that makes 5 honour."
            ),
        ),
        moved(
            1,
            "knight M13",
            N_(
                "Your baron is the red castle. Now send a knight next to Robin’s village: a "
                "surrounded knight who shares more than meadows with a rival’s baron must fight."
            ),
        ),
        *_turn(2, "lake", "L14"),
        moved(
            1,
            "take 1",
            N_(
                "In a fight, each side adds up its tiles without those that both share. "
                "The knight needs the higher sum, or else goes back to you with nothing."
            ),
        ),
        moved(
            1,
            "lay field M14",
            N_(
                "Without the village you both have 3, and the field makes yours 5. A beaten baron "
                "leaves and loses the shared tiles’ worth, and your knight founds a barony."
            ),
            N_(
                "Laying a tile can earn honour too: "
                "1 if it touches four others, as here, 3 for five, and 9 for six."
            ),
        ),
        moved(
            1,
            "knight O14",
            N_(
                "The crown shows that you won 5 to 3, so you earn 8 for the barony and 1 for "
                "laying the field. Place another knight, but mind that tiles in a barony of yours "
                "earn nothing again."
            ),
        ),
    ],
    last_note=N_(
        "When all tiles are used up the game ends, and knights who are not surrounded earn half. A "
        "tip: lay marshes and ruins beside other players’ knights, as whoever falls to −5 honour "
        "is out."
    ),
)
