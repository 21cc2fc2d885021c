"""Playing the part of a reply that is for one match."""

from datetime import datetime

from pbem.db import mails
from pbem.db.tables import Seat, Via
from pbem.errors import RefusedError
from pbem.gamekit.moves import RuleError
from pbem.language import _
from pbem.matches import chat
from pbem.matches.context import MatchContext
from pbem.matches.hints import why_no_hint, with_hint
from pbem.matches.moving import OutdatedError, leave_plan, may_move, play_moves, turn_draft
from pbem.matches.plans import Plan
from pbem.replies.meaning import Part
from pbem.replies.moves import Moves


def act_on(
    match: MatchContext, seat: Seat, part: Part, written_at: datetime
) -> tuple[mails.Attempt | None, list[str]]:
    """Play the moves, save the plan and pass on the talk. Return what came of each."""
    seen_step = max(part.step or 0, seat.seen_step)
    attempt, notes = _play(match, seat, part, written_at), []
    if part.plan is not None and (part.left_over or part.suggestions):
        notes.append(_("Your plan was not saved, as we are not sure of the rest of your reply."))
    elif part.plan is not None and attempt and attempt.why:
        notes.append(_("Your plan was not saved, as the moves before it were not all played."))
    elif part.plan is not None:
        notes.append(_save_plan(match, seat, part.plan, seen_step))
    if part.talk:
        try:
            text = " ".join(part.talk)
            notes += [chat.say(match, seat, text), _("“%(text)s”", text=text)]
        except RefusedError as error:
            notes.append(_("Your message was not passed on. %(why)s", why=error))
    return attempt, notes


def hint_for(match: MatchContext, seat: Seat, part: Part) -> tuple[Moves, list[str]]:
    """Return the bot's moves if they are asked for, or else what to say if they are not allowed."""
    # A move that the player has named comes before the bot's.
    if not part.wishes.wants_hint or len(part.suggestions) == 1:
        return (), []
    if why_not := why_no_hint(match, seat):
        return (), [] if part.left_over else [why_not]  # "Any tips for Rome?" is not for us.
    return with_hint(turn_draft(match, seat), match.step).moves, []


def _play(
    match: MatchContext, seat: Seat, part: Part, written_at: datetime
) -> mails.Attempt | None:
    """Play as many of the moves as can be. Return None if there was nothing to try."""
    texts, played, turn = list(map(str, part.moves)), 0, match.turns.get(seat.number)
    why: str | None
    if part.step != match.step and match.running and (texts or part.left_over):
        why = _("That was a reply to an earlier mail, and the match has moved on since.")
    elif not texts:
        return None
    elif not (turn and may_move(match, seat)) or part.step != match.step:
        why = _("It is not your turn.")
    elif turn.chosen_at and written_at < turn.chosen_at:
        why = _("You have chosen again since you wrote that reply, and the later choice stands.")
    else:
        try:
            played, why = play_moves(match, seat.number, match.step, part.moves, Via.REPLY)
            turn.chosen_at = turn.chosen_at and written_at
        except (RuleError, OutdatedError) as error:
            why = str(error)
    return mails.Attempt(played=texts[:played], unplayed=texts[played:], why=why)


def _save_plan(match: MatchContext, seat: Seat, plan: Moves, seen_step: int) -> str:
    """Save or clear the seat's plan, and return what to tell its player."""
    # What is planned for another kind of step stays, and comes first.
    game, kinds = match.game, set(map(match.game.move_kind, plan))
    waiting = map(game.parse, Plan.of(seat).waiting)
    kept = [move for move in waiting if plan and game.move_kind(move) not in kinds]
    try:
        leave_plan(match, seat, [*kept, *plan], seen_step)
    except (RefusedError, RuleError) as error:
        return str(error)
    return _("Your plan is saved.") if plan else _("Your plan is cleared.")
