"""Playing the part of a reply that is for one match, and queueing its one answer."""

from datetime import datetime
from textwrap import shorten

from sqlmodel import Session, select

from pbem.db import mails
from pbem.db.limits import DAY, HOUR, Limit
from pbem.db.tables import Match, MatchStatus, Seat, Turn, Via
from pbem.errors import RefusedError
from pbem.gamekit.moves import RuleError
from pbem.language import _
from pbem.matches import chat
from pbem.matches.context import MatchContext
from pbem.matches.moving import MOST_MOVES, OutdatedError, leave_plan, may_move, play_moves
from pbem.matches.plans import Plan
from pbem.replies.everyday_words import without_clause
from pbem.replies.questions import Ask, Question
from pbem.replies.reading import ForSeat, Reply
from pbem.replies.typed_moves import ParsedReply

_LONGEST_QUOTE = 300
# A robot that we cannot tell from a person would otherwise trade mails with us for ever.
_IDLE_ANSWERS = Limit("idle-answer", {HOUR: 15, DAY: 40})


def act_on(
    match: MatchContext,
    seat: Seat,
    part: ForSeat,
    reply: Reply,
    wish: Question,
    key: str,
    thread: str,
) -> None:
    """Play the moves, save the plan and pass on the chat. Then queue one answer to it all."""
    parsed, step, turn = part.parsed, part.step, match.turns.get(seat.number)
    before = _progress(match, turn)
    seen_step = max(step, seat.seen_step)
    attempt = _play(match, seat, step, parsed)
    notes = []
    if parsed.plans:
        after_a_fault = bool(attempt and attempt.why)
        notes.append(_save_plan(match, seat, seen_step, parsed, after_a_fault))
    if parsed.chat_messages:
        notes.append(say(match, seat, " ".join(parsed.chat_messages)))
    if parsed.was_cut:
        notes.append(
            _("Your mail was very long, so we read only its start. Please put moves at the top.")
        )
    question, unused = _next_question(match, seat, parsed, reply, wish)
    if reply.yes_or_no is False:
        notes.append(_("All right. Nothing has changed."))
    answer = mails.Answer(
        thread=thread,
        since=step,
        answered_turn=turn.id if turn else None,
        attempt=attempt,
        commands=parsed.commands,
        is_understood=bool(notes or parsed.commands),
        notes=notes + ([unused_text(unused)] if unused else []),
        offer=question and question | {"key": f"{key}:{seat.id}"},
    )
    went_on = _progress(match, turn) != before
    if went_on and reply.question.get("what") == Ask.MOVES:
        _IDLE_ANSWERS.refund(
            match.session, seat.player_id
        )  # The suggestion was not idle after all.
    if went_on or spend_idle_answer(match.session, seat.player_id, match.now):
        match.notify(seat, answer, key)


def say(match: MatchContext, seat: Seat, text: str) -> str:
    """Pass the words on to the table, and return what to tell their writer."""
    try:
        return chat.say(match, seat, text)
    except RefusedError as error:
        return _("Your message was not passed on. %(why)s", why=error)


def spend_idle_answer(session: Session, player_id: int | None, now: datetime) -> bool:
    """Count an answer to a reply that played no move. Return whether it may be sent."""
    allowed = _IDLE_ANSWERS.allows(session, player_id, now)
    _IDLE_ANSWERS.count(session, player_id, now, uses=allowed)
    return allowed


def unused_text(lines: list[str]) -> str:
    text = shorten(" ".join(lines), _LONGEST_QUOTE, placeholder=" …")
    return _("We did nothing with this: “%(text)s”", text=text)


def is_running(session: Session, seat_id: int) -> bool:
    status = session.exec(select(Match.status).join(Seat).where(Seat.id == seat_id)).one()
    return status == MatchStatus.RUNNING


def _progress(match: MatchContext, turn: Turn | None) -> tuple[int, bool]:
    """Return a value that changes with every move, even a secret one."""
    return match.step, turn is not None and turn.sealed_move is not None


def _play(match: MatchContext, seat: Seat, step: int, parsed: ParsedReply) -> mails.Attempt | None:
    """Play as many of the moves as can be. Return what came of it, or None if none was tried."""
    moves, played, why = parsed.moves[:MOST_MOVES], 0, None
    may_be_late = step != match.step and parsed.unused != parsed.friendly and not parsed
    if not (moves or may_be_late) and (parsed.guesses or not parsed.unreadable):
        return None
    if step != match.step:
        why = _("That was a reply to an earlier mail, and the match has moved on since.")
        return mails.Attempt(unplayed=list(map(str, moves)), why=why)
    if not may_move(match, seat):
        return mails.Attempt(unplayed=list(map(str, moves)), why=_("It is not your turn."))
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
    return mails.Attempt(
        played=[str(move) for move in moves[:played]],
        unplayed=unplayed[:MOST_MOVES],
        why=why,
        meant=unplayed[0] if unplayed else parsed.unreadable and parsed.unreadable[:60],
    )


def _save_plan(
    match: MatchContext, seat: Seat, seen_step: int, parsed: ParsedReply, after_a_fault: bool
) -> str:
    """Save or clear the seat's plan, and return what to tell its player."""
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


def _next_question(
    match: MatchContext, seat: Seat, parsed: ParsedReply, reply: Reply, wish: Question
) -> tuple[Question, list[str]]:
    """Return the one thing that the answer asks, and the lines that it leaves unused."""
    unused = [*reply.unplaced, *parsed.unused]
    if parsed.guesses:
        options = [list(map(str, moves)) for moves in parsed.guesses]
        later = {"talk": parsed.friendly, "wish": wish}
        return {"what": Ask.MOVES, "options": options, **later}, unused
    if reply.question.get("what") == Ask.MOVES and not (parsed or reply.yes_or_no is False):
        return reply.question, unused  # Nothing has settled it, so it is asked again.
    if wish := wish or reply.question.get("wish", {}):
        return wish, without_clause(unused, reply.wish[1] if reply.wish else "")
    text = " ".join([*reply.question.get("talk", ()), *parsed.friendly])
    has_company = any(other.player_id for other in match.seats if other is not seat)
    if has_company and 0 < len(text) <= chat.LONGEST_MESSAGE and not parsed.unreadable:
        unused = [line for line in unused if line not in parsed.friendly]
        return {"what": Ask.TALK, "seat": seat.id, "text": text}, unused
    return {}, unused
