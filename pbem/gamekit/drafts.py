"""Moves that a player is trying out. A draft starts from a view, and so can show no secret."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from pbem.gamekit.contract import AnyGame, Sketch
from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import MOST_MOVES, Move
from pbem.gamekit.voice import Voice


@dataclass(frozen=True)
class DraftedMove:
    move: Move
    before: Sketch[Any]


@dataclass(frozen=True)
class Draft:
    """The moves drafted so far, and the sketch that they lead to."""

    game: AnyGame
    now: Sketch[Any]
    drafted: tuple[DraftedMove, ...] = ()
    is_plan: bool = False
    """Whether it is for a later turn. No move is then forced, as there may be others by then."""
    forced: tuple[Move, ...] = ()
    """The only legal moves after the last drafted one, which are played without asking."""

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(one.move for one in self.drafted)

    def with_moves(self, moves: Iterable[Move]) -> tuple["Draft", list[Move]]:
        """Add moves for as long as they are legal. Return the new draft, and the other moves."""
        draft, rest = self, list(moves)
        while rest and (rest[0] in draft.now.legal or draft.forced[:1] == (rest[0],)):
            draft = draft._with_move(rest.pop(0))
        return draft, rest

    def finished_by_bot(self, dice: Dice) -> "Draft":
        """Add the normal bot's moves, as far as a draft can go."""
        draft = self
        while draft.now.legal and len(draft.drafted) < MOST_MOVES:
            draft, refused = draft.with_moves(
                [self.game.bot(draft.now.view, draft.now.legal, dice)]
            )
            if refused:
                break
        return draft

    def labels(self, voice: Voice) -> list[str]:
        return [self.game.explain(one.before.view, one.move, voice) for one in self.drafted]

    def _with_move(self, move: Move) -> "Draft":
        if self.forced[:1] == (move,):
            return replace(self, forced=self.forced[1:])
        after, forced = self.game.draft(self.now, move), []
        while len(after.legal) == 1 and not self.is_plan:
            forced.append(after.legal[0])
            after = self.game.draft(after, after.legal[0])
        drafted = (*self.drafted, DraftedMove(move, self.now))
        return replace(self, now=after, drafted=drafted, forced=tuple(forced))
