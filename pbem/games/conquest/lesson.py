"""The lesson: the first rounds of a match, fought out in the Americas."""

from pbem.gamekit.contract import Lesson
from pbem.gamekit.lessons import moved
from pbem.gamekit.log import Entry
from pbem.games.conquest.rules import setup
from pbem.language import N_

_OWN = ("texas", "quebec", "brazil", "nile", "china", "britain")
_ROBINS = ("mexico", "peru", "california", "alberta", "ukraine", "kalahari", "australia")


def _dice(attack: list[int], defence: list[int]) -> Entry:
    return {"chance": "dice", "attack": attack, "defence": defence}


LESSON = Lesson(
    opponents=["Robin"],
    log=[
        setup(dict.fromkeys(_OWN, 1) | dict.fromkeys(_ROBINS, 2)),
        moved(
            1,
            "attack texas mexico",
            N_(
                "You and Robin fight over the world: you are red, and Robin is blue. "
                "The sand-coloured territories are neutral, and defend but never attack."
            ),
        ),
        _dice([5, 4, 2], [6, 1]),
        moved(
            1,
            "attack brazil peru",
            N_(
                "Mexico is yours, and whoever holds more territories after ten rounds wins. You "
                "can attack across any border or dashed line."
            ),
        ),
        _dice([1, 3, 4], [2, 6]),
        moved(
            1,
            "stop",
            N_(
                "In a turn you attack neighbours as often as you like, from any territory with "
                "at least 2 units. Then you stop, and tap one of yours to put new units there."
            ),
        ),
        moved(1, "place 4 quebec"),
        *(moved(2, "attack california texas"), _dice([3, 3, 5], [4]), moved(2, "stop")),
        *(moved(2, "place 1 alberta"), moved(2, "place 3 ukraine")),
        moved(
            1,
            "attack quebec texas",
            N_(
                "In an attack, each side rolls one die for each of its units there. "
                "The attacker needs the higher sum, and loses a tie."
            ),
        ),
        _dice([2, 6, 3, 1, 4, 4], [5, 3]),
        moved(
            1,
            "attack texas california",
            N_(
                "If you win, the defenders are gone, and all your units but one move in. "
                "If you lose, only that one is left, and the defender loses nothing."
            ),
        ),
        _dice([4, 1, 5, 2, 3], [6]),
        moved(
            1,
            "attack california alberta",
            N_(
                "In a match, a tap on a neighbour shows your chance before you roll. With one die "
                "more you win about three times in four, and with equal dice less than half."
            ),
        ),
        _dice([6, 2, 5, 3], [4, 4, 1]),
        moved(
            1,
            "stop",
            N_(
                "When you stop, you get one new unit for every two of your territories, rounded "
                "up. Your 9 bring you 5, and 4 of those fit into Mexico."
            ),
        ),
        moved(1, "place 4 mexico"),
        moved(
            1,
            "place 1 brazil",
            N_(
                "Each counter shows its units, and the most that fit there. "
                "Mexico is full at 6/6, so your last unit must go elsewhere."
            ),
        ),
        *(moved(2, "attack peru brazil"), _dice([2, 3], [5, 4]), moved(2, "stop")),
        moved(2, "place 2 kalahari"),
        moved(
            1,
            "attack brazil peru",
            N_(
                "Each territory scores 1 point, whatever its size. Attacking Robin pays more than "
                "attacking a neutral, as Robin also loses a point."
            ),
        ),
        _dice([5, 3], [2]),
    ],
    last_note=N_(
        "A tip: every attack leaves a lone unit behind, which is easy prey. "
        "So attack at good odds, and pile your new units up where you meet your opponent."
    ),
)
