"""The rule that ties clocks to mail.

A clock runs only once its player could know of the turn, and a turn is missed only if they
could have answered. While a fault on our side prevents either, the clock stands. It does not wait
for those who get no mail, because they chose so or their address is bad.

A clock that waits always has a turn mail in the queue, and runs once that has left or failed.
"""

import secrets
from datetime import datetime, timedelta

from sqlmodel import Session, col, func, select

from pbem.db import mails
from pbem.db.notices import drop_turn_mails
from pbem.db.site_values import Job, last_run
from pbem.db.tables import Delivery, Notice, Turn
from pbem.matches.clocks import hold_clock, is_counting, start_clock
from pbem.matches.context import MatchContext
from pbem.matches.listing import pending_turns
from pbem.matches.terms import REMINDER_SHARE
from pbem.players.profiles import gets_mail
from pbem.site import Site

_GRACE = timedelta(minutes=10)
"""A turn that the page after a move shows needs no mail for this long."""


def queue_turn_mail(
    match: MatchContext, turn: Turn, occasion: object, not_before: datetime | None = None
) -> None:
    """Like `call_to_turn`, in place of any such mail that has not left yet."""
    drop_turn_mails(match.session, turn.id, match.now)
    call_to_turn(match, turn, occasion, not_before)


def call_to_turn(
    match: MatchContext, turn: Turn, occasion: object = None, not_before: datetime | None = None
) -> None:
    """Queue the mail that asks for the turn.

    The clock waits for it, unless the player knows of the turn already or gets no mail. A mail is
    queued only once for each `occasion`, which by default is the match's step.
    """
    seat, row = match.seat_of(turn), match.row
    player = match.player(seat)
    if player is None or not gets_mail(player):
        start_clock(match, turn)
        return
    if not player_knows_of(turn):
        hold_clock(turn, match.now)
    due_at = not_before or match.now
    if match.watcher == seat.number:
        due_at = max(due_at, match.now + _GRACE)
    if player.delivery == Delivery.DIGEST:
        if player_knows_of(turn) and not turn.waits_for_mail_since:
            return
        # The digest usually comes first. On a short clock, the others need not wait a day for it.
        due_at += timedelta(seconds=turn.allowance) * (1 - REMINDER_SHARE)
    match.notify(seat, mails.Turn(), occasion or row.step, turn, due_at=due_at)


def player_knows_of(turn: Turn) -> bool:
    """Return whether a mail about the turn has left, or the player has moved in it."""
    return turn.told_by is not None or turn.begun


def record_player_told(match: MatchContext, turn: Turn, notice_id: int) -> None:
    """Record that a mail about the turn has left, and let its clock run."""
    turn.told_by = turn.told_by or notice_id
    start_clock(match, turn)


def pause_clock_and_resend(
    match: MatchContext, turn: Turn, since: datetime, not_before: datetime | None = None
) -> None:
    """Give back the time since a mail that was lost on our side, and mail the turn again."""
    turn.told_by = None
    hold_clock(turn, since)
    queue_turn_mail(match, turn, unique_occasion(), not_before)


def turns_relying_on(
    session: Session, notice: Notice, now: datetime
) -> list[tuple[MatchContext, Turn]]:
    """Return the turns of which the notice's player would know nothing without it."""
    return [
        (match, turn)
        for match, turn in pending_turns(session, notice.player_id, now)
        if (turn.told_by == notice.id and not turn.begun)
        or (turn.id == notice.turn_id and not is_counting(turn))
    ]


def pause_clock_until_resent(
    match: MatchContext, turn: Turn, notice: Notice, sent_at: datetime
) -> None:
    """Give back the time since the mail that the turn relies on, which has failed.

    Its notice is in the queue again. Unless that is a turn mail, one is queued beside it.
    """
    if notice.kind == mails.Turn.kind:
        hold_clock(turn, sent_at)
    else:
        pause_clock_and_resend(match, turn, sent_at, not_before=notice.due_at)


def can_time_out(site: Site, session: Session, deadline: datetime) -> bool:
    """Return whether a deadline has passed, and every reply from before it has been read."""
    if deadline > site.now():
        return False
    if site.settings.imap is None:
        return True
    read_until = last_run(session, Job.MAILBOX)
    return read_until is not None and deadline <= read_until


def unanswered_reply_at(match: MatchContext, turn: Turn) -> datetime | None:
    """Return when the player replied in time, if our answer to that has not left yet.

    Until it has, they may believe that they have moved.
    """
    player = match.player(match.seat_of(turn))
    if player is None or not gets_mail(player):
        return None
    unsent = select(func.min(Notice.created_at)).where(
        Notice.player_id == player.id,
        Notice.seat_id == turn.seat_id,
        Notice.kind == mails.Answer.kind,
        col(Notice.due_at).is_not(None),
        Notice.created_at >= turn.opened_at,
        col(Notice.created_at) < turn.deadline,
    )
    return match.session.exec(unsent).one()


def unique_occasion() -> str:
    """Return an occasion for a mail that is sent again, which no earlier notice can have had."""
    return f"again-{secrets.token_hex(8)}"
