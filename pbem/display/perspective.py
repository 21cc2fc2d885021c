"""The only way from a match to its readers. It gives them a view, and never a state."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pbem.drawing.scene import Scene
from pbem.gamekit.contract import AnyGame
from pbem.gamekit.moves import Move
from pbem.gamekit.phrasing import Vocabulary, spoken
from pbem.gamekit.voice import Voice
from pbem.language import _
from pbem.matches.context import MatchContext
from pbem.matches.moving import may_move


@dataclass(frozen=True)
class Perspective:
    """A position as one reader sees it, with the moves that they can make in it."""

    game: AnyGame
    voice: Voice
    view: Any
    legal: tuple[Move, ...] = ()

    @classmethod
    def of(cls, match: MatchContext, number: int | None) -> "Perspective":
        """Return the present position as a seat sees it or, with None, as a spectator does."""
        game, state = match.game, match.state
        legal = game.legal(state, number) if number and may_move(match, match.seat(number)) else ()
        return cls(game, Voice(number, match.names), game.view(state, number), tuple(legal))

    @cached_property
    def scene(self) -> Scene:
        return self.game.scene(self.view, self.voice)

    @property
    def description(self) -> list[str]:
        return self.game.describe(self.view, self.voice)

    @property
    def prompt(self) -> str:
        return self.game.prompt(self.view, self.voice)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return self.game.vocabulary(self.view, self.voice)

    @property
    def sample_turn(self) -> str:
        """A whole turn as a reply, or else one of the legal moves."""
        if sample := _(self.game.sample_turn):
            return sample
        return self.spoken(self.legal[0]) if self.legal else ""

    def spoken(self, move: Move) -> str:
        """Return the move as a reply would word it."""
        return spoken(move, self.vocabulary)

    def outline(self, move: Move) -> str:
        """Return a move's words, whether or not it is legal here."""
        if move in self.legal:
            return self.explain(move)
        return self.game.outline(move, self.voice) or self.spoken(move)

    def explain(self, move: Move) -> str:
        return self.game.explain(self.view, move, self.voice)

    def preview(self, move: Move) -> str:
        return self.game.preview(self.view, move, self.voice)
