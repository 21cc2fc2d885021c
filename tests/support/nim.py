"""The smallest of games: it has only the core. Whoever takes the last stone wins."""

from dataclasses import dataclass

from pbem.gamekit.contract import Game
from pbem.gamekit.moves import move


@dataclass(frozen=True)
class Heap:
    stones: int
    mover: int = 1


GAME = Game(
    key="nim",
    title="Nim",
    goal="Take the last stone.",
    players=[2],
    moves=["take [1-3]"],
    start=lambda players, edition: Heap(13),
    waiting=lambda heap: frozenset([heap.mover] if heap.stones else []),
    legal=lambda heap, seat: [move("take", n) for n in (1, 2, 3) if n <= heap.stones],
    after=lambda heap, seat, taken: Heap(heap.stones - int(taken.args[0]), 3 - seat),
    over=lambda heap: not heap.stones,
    scores=lambda heap: tuple(int(not heap.stones and heap.mover != seat) for seat in (1, 2)),
    view=lambda heap, seat: heap,
    describe=lambda heap, voice: [f"{heap.stones} stones are left."],
)
