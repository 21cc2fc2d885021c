"""Playing a reply, and queueing its one answer."""

from datetime import datetime
from typing import Any

from sqlmodel import Session

from pbem.display.typed_moves import ParsedReply
from pbem.gamekit.moves import RuleError
from pbem.language import _
from pbem.matches.chat import say
from pbem.matches.context import MatchContext
from pbem.matches.moving import MOST_MOVES, OutdatedError, leave_plan, may_move, play_moves
from pbem.matches.plans import Plan
from pbem.store.errors import RefusedError
from pbem.store.limits import DAY, HOUR, Limit
from pbem.store.tables import NoticeKind, Seat, Via

# A robot that we cannot tell from a person would otherwise trade mails with us for ever.
IDLE_ANSWERS = Limit("idle-answer", {HOUR: 15, DAY: 40})


def act_on(
    match: MatchContext, seat: Seat, step: int, parsed: ParsedReply, occasion: str, thread: str
) -> None:
    turn = match.turns.get(seat.number)
    before = match.step, turn and turn.sealed_move is not None
    details: dict[str, Any] = {"commands": parsed.commands, "thread": thread, "since": step}
    seen_step = max(step, seat.seen_step)
    details |= _play(match, seat, step, parsed)
    details["notes"] = [
        *(
            [_plan(match, seat, seen_step, parsed, after_a_fault=bool(details.get("why")))]
            if parsed.plans
            else []
        ),
        *([_say(match, seat, " ".join(parsed.chat_messages))] if parsed.chat_messages else []),
    ]
    if parsed.was_cut:
        details["notes"].append(
            _("Your mail was very long, so we read only its start. Please put moves at the top.")
        )
    went_on = before != (match.step, turn and turn.sealed_move is not None)
    if went_on or may_answer_idly(match.session, seat.player_id, match.now):
        match.notify(seat, NoticeKind.ANSWER, occasion, answered_turn=turn and turn.id, **details)


def may_answer_idly(session: Session, player_id: int | None, now: datetime) -> bool:
    allowed = IDLE_ANSWERS.allows(session, player_id, now)
    IDLE_ANSWERS.count(session, player_id, now, uses=allowed)
    return allowed


def _play(match: MatchContext, seat: Seat, step: int, parsed: ParsedReply) -> dict[str, Any]:
    moves, played, why = parsed.moves[:MOST_MOVES], 0, None
    if not (moves or parsed.unreadable):
        return {}
    if step != match.step:
        why = _("That was a reply to an earlier mail, and the match has moved on since.")
        return {"unplayed": list(map(str, moves)), "why": why}
    if not may_move(match, seat):
        return {"unplayed": list(map(str, moves)), "why": _("It is not your turn.")}
    try:
        if moves:
            played, why = play_moves(match, seat.number, step, moves, Via.REPLY)
    except (RuleError, OutdatedError) as error:
        why = str(error)
    unplayed = [str(move) for move in parsed.moves[played:]]
    if parsed.unreadable and not why:
        why = _(
            "We couldn’t read “%(text)s” as a move, and stopped there.", text=parsed.unreadable[:60]
        )
    return {
        "played": [str(move) for move in moves[:played]],
        "unplayed": unplayed[:MOST_MOVES],
        "why": why,
        "meant": unplayed[0] if unplayed else parsed.unreadable and parsed.unreadable[:60],
    }


def _plan(
    match: MatchContext, seat: Seat, seen_step: int, parsed: ParsedReply, after_a_fault: bool
) -> str:
    if parsed.unreadable_in_plan:
        text = parsed.unreadable_in_plan[:60]
        return _("Your plan was not saved, as we couldn’t read “%(text)s” as a move.", text=text)
    if after_a_fault:
        return _("Your plan was not saved, as the moves before it were not all played.")
    # What is planned for another kind of step stays, and comes first.
    game, plan = match.game, parsed.plan or []
    kinds = set(map(game.move_kind, plan))
    kept = [
        m for m in map(game.parse, Plan.of(seat).waiting) if plan and game.move_kind(m) not in kinds
    ]
    try:
        leave_plan(match, seat, [*kept, *plan], seen_step)
    except (RefusedError, RuleError) as error:
        return str(error)
    return _("Your plan is saved.") if parsed.plan else _("Your plan is cleared.")


def _say(match: MatchContext, seat: Seat, text: str) -> str:
    try:
        say(match, seat, text)
    except RefusedError as error:
        return _("Your message was not passed on. %(why)s", why=error)
    return _("The others will get your message with their next turn.")
