"""The lesson: a perfect set, a clash and a theft, in two rounds."""

from collections import Counter
from collections.abc import Iterable

from pbem.gamekit.contract import Lesson
from pbem.gamekit.lessons import moved
from pbem.games.rival_kings.state import BUILDINGS, COPIES, STACK_SIZE, SUBJECTS
from pbem.language import N_


def _stacks(deck: Iterable[str], left: list[str], right: list[str]) -> list[list[str]]:
    """Return two stacks with these cards on top."""
    rest = list((Counter([*deck] * COPIES) - Counter(left + right)).elements())
    return [[*left, *rest[::2]][:STACK_SIZE], [*right, *rest[1::2]][:STACK_SIZE]]


_STACKS = [
    *_stacks(SUBJECTS, ["mason", "herald", "jester"], ["monk", "treasurer", "abbot"]),
    *_stacks(BUILDINGS, ["quarry", "barracks", "mint"], ["shrine", "market", "mill"]),
]

LESSON = Lesson(
    opponents=["Robin"],
    log=[
        {"chance": "setup", "stacks": dict(zip(("S1", "S2", "B1", "B2"), _STACKS, strict=True))},
        {
            "chance": "deal",
            "hands": [["B", "D*", "F"], ["A", "D", "E"]],
            "dummy": ["F*", "C", "A*", "B*", "C*", "E*"],
        },
        moved(
            1,
            "play B",
            N_(
                "You and Robin rule rival kingdoms, and gather subjects and buildings. "
                "To get them, you each choose one of your characters in secret."
            ),
        ),
        moved(2, "play E"),
        moved(
            1,
            "recruit S1",
            N_(
                "The most points win, and the best come from a subject with its own building. "
                "The mason costs 2 of your 5 coins, and matches the quarry."
            ),
        ),
        moved(
            1,
            "build B1",
            N_(
                "The letter nearest to A acts first, and takes its actions in the order on its "
                "card: what you skip is gone. Your new mason makes buildings 1 coin cheaper."
            ),
        ),
        *(moved(1, "done"), moved(2, "recruit S2"), moved(2, "done")),
        moved(
            1,
            "play D",
            N_(
                "Each round you get three characters and play two. With two players a dummy shows "
                "one too, and if it matches or attacks yours, you risk another red marker (−2 "
                "points)."
            ),
        ),
        moved(2, "play D"),
        moved(
            1,
            "coins S1",
            N_(
                "A clash: you both chose the Marshal! "
                "So each of you takes a marker, attacks nobody, and has only one action."
            ),
        ),
        *(moved(1, "done"), moved(2, "build B2"), moved(2, "done")),
        {
            "chance": "deal",
            "hands": [["A", "C", "E"], ["B", "D", "F"]],
            "dummy": ["D*", "E*", "A*", "B*", "C*", "F*"],
        },
        moved(
            1,
            "play C",
            N_(
                "Most characters attack one other, if somebody plays it. "
                "Robin may well want the Merchant (F), whom your Bishop attacks."
            ),
        ),
        moved(2, "play F"),
        moved(
            1,
            "steal recruit S1",
            N_(
                "A hit! Robin takes a marker, and you steal one of the Merchant’s actions: "
                "you use it at once, and Robin loses it."
            ),
        ),
        moved(
            1,
            "coins S1",
            N_(
                "Now your Bishop may take all the coins under one stack, which grow with each "
                "purchase. Every 3 coins score 1 point, and each marker costs 2 points."
            ),
        ),
        moved(
            1,
            "build B1",
            N_(
                "A perfect set, a subject with its own building, scores both printed costs. With "
                "another building of its colour it scores the higher cost, and a lone card scores "
                "1."
            ),
        ),
        *(moved(1, "done"), moved(2, "coins B1"), moved(2, "done")),
        moved(
            1,
            "play A",
            N_(
                "Only your newest subject is at work. Some help by themselves, and others, like "
                "the jester, give you a button for one extra action at any point of your turn."
            ),
        ),
        moved(2, "play B"),
        moved(
            1,
            "coins B2",
            N_(
                "When one of the four stacks runs out, you finish that round and the game is over. "
                "Until then, keep your purse filled."
            ),
        ),
    ],
    last_note=N_(
        "A tip: the characters with the most actions are attacked most. "
        "So think what the others need, and choose a character that hits theirs."
    ),
)
