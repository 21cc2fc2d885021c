"""The one screen on which a turn or a plan is drafted. The draft lives in its address."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from flask import request

from pbem.db.tables import Seat
from pbem.display.taps import Tap, Taps
from pbem.drawing.focus import focus_on
from pbem.drawing.svg import Link
from pbem.gamekit.drafts import Draft
from pbem.gamekit.moves import MOST_MOVES, Move, RuleError
from pbem.gamekit.voice import Voice
from pbem.language import _, ngettext
from pbem.matches.context import MatchContext
from pbem.matches.hints import why_no_hint, with_hint
from pbem.matches.moving import turn_draft, was_played
from pbem.matches.plans import may_plan, moves_mean_the_same, plan_draft, sealed_move
from pbem.web.current import query_number
from pbem.web.matches.boards import Board

_MOST_BUTTONS = 4


@dataclass(frozen=True)
class Screen:
    taps: Taps
    seat_url: str
    step: int
    warning: str = ""
    """Why a part of the draft in the address was dropped."""
    offers_hint: bool = False
    is_hint: bool = False

    @classmethod
    def of(
        cls, match: MatchContext, seat: Seat, seat_url: str, move: Move | None = None
    ) -> "Screen":
        """Return the screen for the request's address, or for the move of a move link."""
        moves, all_read = ([move], True) if move else _moves_in_query(match)
        wants_plan, warning = "plan" in request.args and not move, ""
        draft = plan_draft(match, seat) if wants_plan and may_plan(match, seat) else None
        if wants_plan and not draft:
            moves, warning = [], _("You can’t plan just now, so your draft was dropped.")
        elif moves and not move:
            if warning := _why_outdated(match, seat, moves, wants_plan):
                moves = []
            # Its card may have been sealed since, by confirming it or by an earlier plan.
            if moves and moves[0] == sealed_move(match, seat):
                moves = moves[1:]
        draft, left_over = (draft or turn_draft(match, seat)).with_moves(moves)
        if left_over or not all_read:
            warning = _("A move was not possible, so it and what followed were dropped.")
        wants_hint, why_not = "hint" in request.args and not move, why_no_hint(match, seat)
        if wants_hint:
            warning = warning or why_not
        if is_hint := wants_hint and bool(draft.now.legal) and not (warning or wants_plan):
            draft = _hinted(draft, match.step)
        picks = [] if warning else request.args.getlist("pick")[:2]
        taps = Taps.of(draft, Voice(seat.number, match.names), picks)
        offers_hint = bool(taps.draft.now.legal) and not (why_not or draft.is_plan or is_hint)
        return cls(taps, seat_url, match.step, warning, offers_hint, is_hint)

    @property
    def draft(self) -> Draft:
        return self.taps.draft

    @property
    def is_begun(self) -> bool:
        return bool(self.draft.drafted or self.taps.pick or self.draft.is_plan)

    @cached_property
    def labels(self) -> list[str]:
        return self.draft.labels(self.taps.voice)

    @property
    def heading(self) -> str:
        if self.taps.pick:
            view = self.draft.now.view
            return self.draft.game.explain_choice(view, self.taps.pick, self.taps.voice)
        return self.labels[-1] if self.labels else _("Plan your next turn")

    @property
    def preview(self) -> str:
        if self.taps.pick or not self.draft.drafted:
            return ""
        last = self.draft.drafted[-1]
        return self.draft.game.preview(last.before.view, last.move, self.taps.voice)

    @property
    def prompt(self) -> str:
        if self.taps.pick:
            return _("How many?") if self.taps.buttons else _("Now tap one of the marked places.")
        return self.taps.perspective.prompt if self.draft.now.legal else ""

    @property
    def ending(self) -> Move | None:
        """The move that confirming adds, to end the turn. A plan has only what was tapped."""
        return None if self.draft.is_plan else self.taps.ending

    @property
    def is_partial(self) -> bool:
        """Whether the turn would still be open after confirming, with nothing new to see."""
        return bool(self.draft.now.legal) and not (self.ending or self.draft.is_plan)

    @property
    def confirm_label(self) -> str:
        if self.draft.is_plan:
            return _("Save this plan")
        if self.ending or self.draft.now.is_over:
            return _("Confirm and end your turn")
        if self.is_partial:
            return _("Confirm, and finish your turn later")
        count = len(self.draft.drafted)
        return self.draft.now.button or ngettext("Make this move", "Make these moves", count)

    def board(self, has_news: bool = False) -> Board:
        """Return the board. It opens on the news, or else on what can be tapped."""
        taps, scene = self.taps, self.taps.perspective.scene
        links = {
            choice: Link(self.url(tap), tap.label, goes_on=not tap.pick)
            for choice, tap in taps.on_board.items()
        }
        spots = {spot.choice: spot for spot in scene.spots}
        in_view = [spots[choice] for choice in taps.in_view if choice in spots]
        focus = focus_on(scene, in_view, scene.highlight if has_news else None)
        return Board.of(taps.perspective, focus, links, taps.marked)

    @property
    def buttons(self) -> list[Tap]:
        """As many as fit. The last is kept, since it is often the way to do nothing."""
        buttons = self.taps.buttons
        return [*buttons[: self._room - 2], buttons[-1]] if self.has_more else buttons

    @property
    def has_more(self) -> bool:
        return len(self.taps.buttons) > self._room

    @property
    def _room(self) -> int:
        """How many buttons fit into two rows, where a turn's first screen also offers to end it."""
        return _MOST_BUTTONS - bool(self.ending and not self.is_begun)

    @property
    def undo_url(self) -> str:
        return self.url_of(self.draft.moves if self.taps.pick else self.draft.moves[:-1])

    @property
    def hint_url(self) -> str:
        return self.url_of(self.draft.moves, hint=True)

    def url(self, tap: Tap) -> str:
        return self.url_of(tap.moves, tap.pick)

    def url_of(self, moves: Sequence[Move], pick: str = "", hint: bool = False) -> str:
        query = [("plan", "1")] if self.draft.is_plan else []
        if moves:
            query += [("step", str(self.step)), *(("draft", str(move)) for move in moves)]
        if pick:
            query.append(("pick", pick))
        if hint:
            query.append(("hint", "1"))
        return f"{self.seat_url}?{urlencode(query)}".removesuffix("?")


def _hinted(draft: Draft, step: int) -> Draft:
    """Add the bot's moves, but not a last one that only ends the turn. Confirming adds that."""
    added = with_hint(draft, step).moves[len(draft.moves) :]
    is_left_out = len(added) > 1 and draft.game.ends_turn(added[-1])
    return draft.with_moves(added[:-1] if is_left_out else added)[0]


def _why_outdated(match: MatchContext, seat: Seat, moves: list[Move], is_plan: bool) -> str:
    step = query_number("step", match.step if is_plan else -1)
    if step == match.step or (
        is_plan and 0 < step < match.step and moves_mean_the_same(match, seat, moves, step)
    ):
        return ""
    if step > 0 and not is_plan and was_played(match, seat.number, step, moves):
        return _("You have already made that move. Here is the table as it stands.")
    return _("The match has moved on, so your draft was dropped.")


def _moves_in_query(match: MatchContext) -> tuple[list[Move], bool]:
    """Return the drafted moves up to one that cannot be read, and whether that is all of them."""
    texts, moves = request.args.getlist("draft"), []
    with suppress(RuleError):
        for text in texts[:MOST_MOVES]:
            moves.append(match.game.parse(text))
    return moves, len(moves) == len(texts)
