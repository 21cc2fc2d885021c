"""Four in a Row: drop discs into seven columns, until four of yours are in a line."""

from dataclasses import dataclass

from pbem.drawing.palette import CARD, GOLD, GREEN, INK, RED, WHITE
from pbem.drawing.scene import Box, Circle, Label, Scene, Shape, Spot
from pbem.gamekit.contract import Game
from pbem.gamekit.moves import Move, Seat, move
from pbem.gamekit.voice import Voice
from pbem.language import N_, _

from .teaching import GLOSSARY, LESSON

COLUMNS, ROWS, CELL = 7, 6, 50
LINES = [(1, 0), (0, 1), (1, 1), (1, -1)]


@dataclass(frozen=True)
class Board:
    columns: tuple[tuple[Seat, ...], ...] = ((),) * COLUMNS
    """Whose discs each holds, from the bottom."""
    mover: Seat = 1
    winner: Seat | None = None

    def at(self, x: int, y: int) -> Seat | None:
        return self.columns[x][y] if 0 <= x < COLUMNS and 0 <= y < len(self.columns[x]) else None


def legal(board: Board, seat: Seat) -> list[Move]:
    return [move("drop", x + 1) for x, column in enumerate(board.columns) if len(column) < ROWS]


def over(board: Board) -> bool:
    return board.winner is not None or all(len(column) == ROWS for column in board.columns)


def after(board: Board, seat: Seat, chosen: Move) -> Board:
    x = int(chosen.args[0]) - 1
    y = len(board.columns[x])

    def run(dx: int, dy: int) -> int:
        return next(n for n in range(1, 8) if board.at(x + n * dx, y + n * dy) != seat) - 1

    has_won = any(run(dx, dy) + run(-dx, -dy) >= 3 for dx, dy in LINES)
    columns = (*board.columns[:x], (*board.columns[x], seat), *board.columns[x + 1 :])
    return Board(columns, 3 - seat, seat if has_won else None)


def describe(board: Board, voice: Voice) -> list[str]:
    discs = (", ".join(map(voice.name, column)) or _("empty") for column in board.columns)
    return [
        _("Column %(number)d, from the bottom: %(discs)s.", number=number, discs=text)
        for number, text in enumerate(discs, 1)
    ]


def scene(board: Board, voice: Voice) -> Scene:
    letters, inks = voice.initials(), {1: (RED, WHITE), 2: (GOLD, INK)}
    shapes: list[Shape] = [Box(6, 28, 360, ROWS * CELL + 10, GREEN, radius=12)]
    spots = []
    for x in range(COLUMNS):
        middle = 11 + CELL * x + CELL / 2
        shapes.append(Label(middle, 20, str(x + 1), 16, anchor="middle", bold=True))
        spots.append(Spot(f"drop {x + 1}", Box(middle - 23, 33, 46, ROWS * CELL, radius=23)))
        for y in range(ROWS):
            height, seat = 33 + CELL * (ROWS - y - 0.5), board.at(x, y)
            shapes.append(Circle(middle, height, 21, inks[seat][0] if seat else CARD))
            if seat:
                shapes.append(Label(middle, height + 6, letters[seat], 18, inks[seat][1], "middle"))
    for seat, left in ((1, 20), (2, 200)):
        shapes += [Circle(left, 358, 9, inks[seat][0]), Label(left + 15, 363, voice.pictured(seat))]
    return Scene(372, 376, tuple(shapes), tuple(spots))


GAME: Game[Board, Board] = Game(
    key="four-in-a-row",
    title="Four in a Row",
    goal=N_("Get four of your discs in a line: across, upright or slanting."),
    players=[2],
    moves=["drop [1-7]"],
    start=lambda players, edition: Board(),
    waiting=lambda board: frozenset(() if over(board) else [board.mover]),
    legal=legal,
    after=after,
    over=over,
    scores=lambda board: (int(board.winner == 1), int(board.winner == 2)),
    view=lambda board, seat: board,  # Nothing is hidden.
    describe=describe,
    # The rest is optional.
    scene=scene,
    imagine=lambda board, seat, dice: board,
    lesson=LESSON,
    glossary=GLOSSARY,
)
