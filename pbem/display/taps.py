"""What can be tapped next in a draft: on the board, and as buttons under it.

A move takes one tap or two. Its *path* is those choices, and a *pick* is the first of two.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pbem.display.perspective import Perspective
from pbem.gamekit.contract import Shortcut
from pbem.gamekit.drafts import Draft
from pbem.gamekit.moves import Move
from pbem.gamekit.voice import Voice


@dataclass(frozen=True)
class Tap:
    label: str
    moves: tuple[Move, ...]
    """The whole draft after it."""
    pick: str = ""
    """The first half of a further move."""


@dataclass(frozen=True)
class Taps:
    draft: Draft
    voice: Voice
    pick: str = ""

    @classmethod
    def of(cls, draft: Draft, voice: Voice, picks: Sequence[str]) -> "Taps":
        """Draft the picks if they make a whole move, and ignore them if they begin none."""
        paths = {draft.game.choices(move): move for move in draft.now.legal}
        if move := paths.get(tuple(picks)):
            return cls(draft.with_moves([move])[0], voice)
        is_begun = len(picks) == 1 and any(path[0] == picks[0] for path in paths)
        return cls(draft, voice, picks[0] if is_begun else "")

    @cached_property
    def perspective(self) -> Perspective:
        now = self.draft.now
        return Perspective(self.draft.game, self.voice, now.view, tuple(now.legal))

    @cached_property
    def on_board(self) -> dict[str, Tap]:
        """The taps on the board, by their spot's choice. Those that finish the pick come first."""
        if self._shortcuts:
            return {one.spot: self._shortcut_tap(one) for one in self._shortcuts if one.spot}
        picks = self._possible_picks
        # With only one way to begin, there is no need to tap it.
        picked = self.pick or (picks[0] if len(picks) == 1 else None)
        taps = {
            path[1]: self._move_tap(move)
            for path, move in self._paths.items()
            if len(path) > 1 and path[0] == picked
        }
        taps |= {pick: self._pick_tap(pick) for pick in picks if pick != picked}
        taps |= {
            path[0]: self._move_tap(move) for path, move in self._paths.items() if len(path) == 1
        }
        return {choice: tap for choice, tap in taps.items() if choice in self._spots}

    @cached_property
    def buttons(self) -> list[Tap]:
        """The moves that have no spot. One that ends the turn is among them only in a plan."""
        if self._shortcuts:
            return [self._shortcut_tap(one) for one in self._shortcuts if not one.spot]
        return [
            self._move_tap(move)
            for path, move in self._paths.items()
            if path[-1] not in self._spots
            and (move != self.ending or self.draft.is_plan)
            and (path[0] == self.pick if self.pick else len(path) == 1)
        ]

    @property
    def listed(self) -> list[Tap]:
        """All that can be chosen next, as a list for those who do not use the board."""
        if self.pick:
            return [
                self._move_tap(move) for path, move in self._paths.items() if path[0] == self.pick
            ]
        whole = (move for path, move in self._paths.items() if len(path) == 1)
        return [*map(self._pick_tap, self._possible_picks), *map(self._move_tap, whole)]

    @property
    def instead(self) -> list[Tap]:
        """Other moves on the spot of the last one, such as an attack on it from elsewhere."""
        if not self.draft.drafted or self.pick:
            return []
        last, game = self.draft.drafted[-1], self.draft.game
        spot, view = self._spot_of(last.move), last.before.view
        others = (m for m in last.before.legal if m != last.move and self._spot_of(m) == spot)

        def label(move: Move) -> str:
            if game.to_share(view):
                return f"+{game.choices(move)[1]}"
            return game.explain(view, move, self.voice)

        return [Tap(label(move), (*self.draft.moves[:-1], move)) for move in others if spot]

    @cached_property
    def ending(self) -> Move | None:
        """The move that ends the turn, if it is legal now."""
        return next(filter(self.draft.game.ends_turn, self.draft.now.legal), None)

    @property
    def marked(self) -> list[str]:
        """The spots of the pick, or else of the last move."""
        if self.pick:
            return [self.pick]
        if not self.draft.drafted:
            return []
        last = self.draft.drafted[-1]
        choices = self.draft.game.choices(last.move)
        if last.before.view == self.draft.now.view:
            return list(reversed(choices))
        # What lay on the first of two spots, or on the only one, may have gone from there.
        return [self._spot_of(last.move)] if len(choices) > 1 else []

    @property
    def in_view(self) -> list[str]:
        """The spots to show, in the order in which they matter."""
        return [*self.on_board, *self.marked] if self.pick else [*self.marked, *self.on_board]

    @cached_property
    def _shortcuts(self) -> Sequence[Shortcut]:
        now = self.draft.now
        return self.draft.game.shortcuts(now, self.voice) if now.legal and not self.pick else ()

    @cached_property
    def _paths(self) -> dict[tuple[str, ...], Move]:
        return {self.draft.game.choices(move): move for move in self.draft.now.legal}

    @cached_property
    def _possible_picks(self) -> list[str]:
        return list(dict.fromkeys(path[0] for path in self._paths if len(path) > 1))

    @cached_property
    def _spots(self) -> set[str]:
        return {spot.choice for spot in self.perspective.scene.spots}

    def _spot_of(self, move: Move) -> str:
        choices = reversed(self.draft.game.choices(move))
        return next((choice for choice in choices if choice in self._spots), "")

    def _move_tap(self, move: Move) -> Tap:
        return Tap(self.perspective.explain(move), (*self.draft.moves, move))

    def _shortcut_tap(self, shortcut: Shortcut) -> Tap:
        return Tap(shortcut.label, (*self.draft.moves, *shortcut.moves))

    def _pick_tap(self, choice: str) -> Tap:
        label = self.draft.game.explain_choice(self.draft.now.view, choice, self.voice)
        return Tap(label, self.draft.moves, choice)
