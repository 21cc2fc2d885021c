"""Moves that a player has left for later. They are private, and checked only when they are due."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum, auto
from typing import Any

from pbem.db.tables import Seat, Via
from pbem.gamekit.drafts import Draft
from pbem.gamekit.moves import Move
from pbem.gamekit.voice import Voice
from pbem.matches.context import MatchContext, is_playing


class StopReason(StrEnum):
    ILLEGAL = auto()
    CHANGED = auto()
    LAPSED = auto()
    OTHER_CARD = auto()
    """Another secret choice took the place of the one that it was for."""
    PASSED = auto()
    """Its turn went by without it."""


@dataclass(frozen=True)
class Plan:
    moves: list[str] = field(default_factory=list)
    """The moves that have not been played yet."""
    meanings: list[str | None] = field(default_factory=list)
    """What each of those moves stood for when it was planned, if that could be told."""
    deal: int = 0
    """The deal in which it was made. It lapses with the next."""
    not_in_turn: int | None = None
    """The id of a turn to skip: the plan was made during it, for the next turn of its kind."""
    played: list[str] = field(default_factory=list)
    hitch: str | None = None
    """The `StopReason`, once the plan has stopped for good."""
    labels: list[str] = field(default_factory=list)
    """The words of the buttons for the played moves and then the rest, as far as there were any."""
    made_at: int | None = None
    """The step that its player saw."""
    stopped_at: int | None = None
    """The step at which a move was due, and could not be played."""

    @classmethod
    def of(cls, seat: Seat) -> "Plan":
        return cls(**seat.plan) if seat.plan else cls()

    @property
    def waiting(self) -> list[str]:
        return [] if self.hitch else self.moves


def may_plan(match: MatchContext, seat: Seat) -> bool:
    return match.running and is_playing(seat) and not match.pending_turn(seat)


def plan_draft(match: MatchContext, seat: Seat, view: Any = None) -> Draft | None:
    """Return an empty draft of the seat's next turn, if its game can foresee that."""
    view = match.game.view(match.state, seat.number) if view is None else view
    sketch = match.game.next_turn(view, sealed_move(match, seat))
    return Draft(match.game, sketch, is_plan=True) if sketch and sketch.legal else None


def store_plan(match: MatchContext, seat: Seat, moves: Sequence[Move], seen_step: int) -> None:
    """Replace the seat's plan. Its moves mean what the player saw at `seen_step`."""
    game = match.game
    seen = match.state_at(seen_step)
    turn = match.turns.get(seat.number)
    view = game.view(seen, seat.number)
    # A plan that would fit the turn in which it is made is meant for the next such turn.
    fits_now = turn and turn.first_step <= seen_step and moves and _is_due(match, seat, moves[0])
    plan = Plan(
        moves=list(map(str, moves)),
        meanings=_meanings(match, view, moves),
        deal=game.deal(seen),
        not_in_turn=turn.id if turn and fits_now else None,
        labels=_labels(match, seat, view, moves),
        made_at=seen_step,
    )
    seat.plan = asdict(plan) if moves else None


def take_planned_move(match: MatchContext, seat: Seat) -> Move | None:
    """Remove and return the move that is due from the awaited seat's plan, or return None.

    Stop the plan if it has lapsed, or if the move has changed its meaning or is illegal.
    """
    plan = Plan.of(seat)
    game = match.game
    turn = match.turns.get(seat.number)
    # A turn that has only just opened has no id yet.
    is_too_early = turn and turn.id is not None and turn.id == plan.not_in_turn
    if not plan.waiting or is_too_early or (turn and turn.sealed_move):
        return None
    move = game.parse(plan.moves[0])
    if plan.deal != game.deal(match.state):
        stop_reason = StopReason.LAPSED
    elif not _is_due(match, seat, move):
        return None
    elif turn and turn.outcome:
        stop_reason = StopReason.PASSED
    elif _has_changed(match, seat, move, plan.meanings[0]):
        stop_reason = StopReason.CHANGED
    elif move not in game.legal(match.state, seat.number):
        stop_reason = StopReason.ILLEGAL
    else:
        rest = replace(plan, moves=plan.moves[1:], meanings=plan.meanings[1:])
        seat.plan = asdict(replace(rest, played=[*plan.played, str(move)]))
        seat.misses_in_a_row = 0
        return move
    seat.plan = asdict(replace(plan, hitch=stop_reason, stopped_at=match.step))
    return None


def stop_plan(seat: Seat, why: StopReason) -> None:
    if (plan := Plan.of(seat)).waiting:
        seat.plan = asdict(replace(plan, hitch=why))


def stop_left_over_plan(match: MatchContext, seat: Seat) -> None:
    """At a new secret choice, stop what was planned to follow the last one."""
    plan = Plan.of(seat)
    if plan.waiting and not _is_due(match, seat, match.game.parse(plan.moves[0])):
        is_new_deal = plan.deal != match.game.deal(match.state)
        stop_plan(seat, StopReason.LAPSED if is_new_deal else StopReason.PASSED)


def forget_plan_report(seat: Seat) -> None:
    """Forget how far the plan got, now that the player has seen that. Keep any waiting moves."""
    if seat.plan:
        plan = Plan.of(seat)
        rest = replace(plan, played=[], labels=plan.labels[len(plan.played) :])
        seat.plan = asdict(rest) if plan.waiting else None


def played_by_plan(match: MatchContext, seat: Seat, since: int) -> list[Move]:
    """Return the moves that the seat's plan has made from that step on, a sealed one included."""
    own = (e for e in match.log(since) if e.via == Via.PLAN and e.body["seat"] == seat.number)
    texts = [entry.body["move"] for entry in own]
    turn = match.turns.get(seat.number)
    if turn and turn.sealed_via == Via.PLAN and turn.first_step > since:
        texts.append(turn.sealed_move)
    return list(map(match.game.parse, texts))


def moves_mean_the_same(
    match: MatchContext, seat: Seat, moves: Sequence[Move], seen_step: int
) -> bool:
    """Return whether moves that were drafted at an earlier step still mean what they did."""
    game, then = match.game, match.state_at(seen_step)
    before, now = (_meanings(match, game.view(s, seat.number), moves) for s in (then, match.state))
    return before == now and game.deal(then) == game.deal(match.state)


def sealed_move(match: MatchContext, seat: Seat) -> Move | None:
    turn = match.turns.get(seat.number)
    return match.game.parse(turn.sealed_move) if turn and turn.sealed_move else None


def _meanings(match: MatchContext, view: Any, moves: Sequence[Move]) -> list[str | None]:
    return [match.game.meaning(view, move, moves[:n]) for n, move in enumerate(moves)]


def _labels(match: MatchContext, seat: Seat, view: Any, moves: Sequence[Move]) -> list[str]:
    draft = plan_draft(match, seat, view)
    return draft.with_moves(moves)[0].labels(Voice(seat.number, match.names)) if draft else []


def _has_changed(match: MatchContext, seat: Seat, move: Move, meant: str | None) -> bool:
    """Return whether the move now stands for something else than when it was planned."""
    view = match.game.view(match.state, seat.number)
    return meant is not None and meant != match.game.meaning(view, move, ())


def _is_due(match: MatchContext, seat: Seat, move: Move) -> bool:
    """Return whether the move is of the kind that the seat must make now."""
    game = match.game
    legal = game.legal(match.state, seat.number)
    return bool(legal) and game.move_kind(move) == game.move_kind(legal[0])
