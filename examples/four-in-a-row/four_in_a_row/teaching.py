"""A lesson and a glossary. A game works without either."""

from pbem.gamekit.contract import Lesson, Term
from pbem.gamekit.lessons import moved
from pbem.language import N_

LESSON = Lesson(
    opponents=["Robin"],
    log=[
        moved(1, "drop 4", N_("You and Robin drop discs into a frame. Yours are red.")),
        moved(2, "drop 4"),
        moved(1, "drop 3", N_("Whoever first has four in a line wins.")),
        moved(2, "drop 5"),
        moved(1, "drop 3", N_("In each turn you drop one disc. It falls as far as it can.")),
        moved(2, "drop 5"),
        moved(1, "drop 4", N_("A line may run across, upright or slanting.")),
        moved(2, "drop 5"),
        moved(1, "drop 5", N_("Robin has three in column 5. That is a threat, so block it.")),
        moved(2, "drop 2"),
        moved(1, "drop 3", N_("A threat of your own leaves Robin no choice.")),
        moved(2, "drop 3"),
        moved(1, "drop 4", N_("Slanting lines are the easiest to overlook.")),
        moved(2, "drop 6"),
        moved(1, "drop 2", N_("Three in a line with both ends open cannot be stopped.")),
        moved(2, "drop 5"),
        moved(1, "drop 1", N_("Only the win counts. A full frame without a line is a draw.")),
    ],
    last_note=N_("A tip: play near the middle, where the most lines cross."),
)

GLOSSARY = [Term(N_("threat|threats"), N_("A threat is a line of four that lacks only one disc."))]
