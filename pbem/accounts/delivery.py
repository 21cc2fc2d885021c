"""Choosing how to be mailed, stopping a player's mail, and starting it again."""

from datetime import datetime

from sqlmodel import Session, and_, col, or_, select

from pbem.db import mails
from pbem.db.limits import DAY, MONTH, Limit
from pbem.db.notices import notices_to_change, notify, requeue, settle
from pbem.db.tables import (
    Blame,
    Delivery,
    InvitationAnswer,
    MailTrouble,
    Notice,
    NoticeStatus,
    Player,
)
from pbem.errors import RefusedError
from pbem.language import _
from pbem.leagues.members import joining
from pbem.leagues.members.inviting import unanswered_leagues
from pbem.matches.listing import unfinished_seats
from pbem.matches.turn_mail import (
    pause_clock_and_resend,
    player_knows_of,
    queue_turn_mail,
    unique_occasion,
)
from pbem.players.digests import plan_digest
from pbem.players.invitation_limits import allow_invitations

_RESTARTS = Limit("mail-again", {DAY: 20})
_FAILURES_FORGIVEN = Limit("mail-failure", {MONTH: 2})


def choose_delivery(session: Session, player: Player, how: str, hour: int, now: datetime) -> None:
    if how not in list(Delivery) or not 0 <= hour < 24:
        raise RefusedError(_("Please choose how often you want mail."))
    before, player.delivery, player.digest_hour = player.delivery, how, hour
    plan_digest(player, now)
    if how == before:
        return
    if how == Delivery.EACH_TURN or before == Delivery.NONE:
        _resend_within_limit(session, player, now)
    else:
        _replan_turn_mails(session, player, now)


def unsubscribe(session: Session, player: Player, stream: str, now: datetime) -> None:
    """Stop one stream of mail, which is a value of `mails.Stream`."""
    if stream == mails.Stream.INVITATIONS:
        allow_invitations(player, False)
    elif stream == mails.Stream.TABLES:
        player.tables_told_at = None
    elif stream == mails.Stream.STANDINGS:
        for member in joining.memberships_of(session, player.id):
            joining.set_weekly_table(member, False)
    else:
        choose_delivery(session, player, Delivery.NONE, player.digest_hour, now)


def stop_mail(session: Session, player: Player, why: MailTrouble, now: datetime) -> None:
    """Stop mailing a player, and let their clocks run. A complaint overrules another reason."""
    if why == MailTrouble.COMPLAINT or not player.mail_trouble:
        player.mail_trouble = why
    _replan_turn_mails(session, player, now)


def count_failed_mail(session: Session, player: Player, now: datetime) -> None:
    """Count a mail that failed for some other cause than a bad address or a full mailbox."""
    who = f"{player.id}-{player.link_generation}"
    if not _FAILURES_FORGIVEN.allows(session, who, now):
        stop_mail(session, player, MailTrouble.FAILURES, now)
    _FAILURES_FORGIVEN.count(session, who, now)


def try_address_again(session: Session, player: Player, now: datetime) -> None:
    if not player.mail_trouble:
        raise RefusedError(_("Your mail is no longer stopped, so nothing was changed."))
    player.mail_trouble = None
    _resend_within_limit(session, player, now)


def resume_mail(
    session: Session, player: Player, now: datetime, wrongly_since: datetime | None = None
) -> None:
    """Lift a stop that refusals have caused, and send what has failed and what is waiting.

    If the refusals were our fault, give `wrongly_since`. The clocks then get that time back,
    and the mail that was dropped meanwhile is sent too.
    """
    if player.mail_trouble == MailTrouble.COMPLAINT:
        return
    player.mail_trouble = None
    seats = unfinished_seats(session, player.id, now)
    lost = and_(col(Notice.blame).is_not(None), col(Notice.status) != NoticeStatus.SENT)
    lost = or_(lost, col(Notice.status) == NoticeStatus.FAILED)
    if wrongly_since:
        _FAILURES_FORGIVEN.refund(session, f"{player.id}-{player.link_generation}")
        dropped = col(Notice.status) == NoticeStatus.DROPPED
        lost = or_(lost, and_(dropped, col(Notice.settled_at) >= wrongly_since))
        for match, seat in seats:
            if (turn := match.pending_turn(seat)) and not player_knows_of(turn):
                pause_clock_and_resend(match, turn, wrongly_since)
    for notice in notices_to_change(session, and_(Notice.player_id == player.id, lost)):
        if mails.KINDS[notice.kind].is_queued_afresh:
            settle(notice, NoticeStatus.DROPPED, now)
        else:
            requeue(notice, now)
        # A refusal that was ours stays on record, for comparing later ones with.
        notice.blame = Blame.OURS if wrongly_since and notice.error else None
        if notice.blame is None:
            notice.error = notice.first_refused_at = None
    resend_waiting_mail(session, player, now)


def resend_waiting_mail(session: Session, player: Player, now: datetime) -> None:
    """Mail the turns and invitations that are waiting for the player."""
    occasion = unique_occasion()
    for match, seat in unfinished_seats(session, player.id, now):
        if turn := match.pending_turn(seat):
            queue_turn_mail(match, turn, occasion)
        elif seat.answer == InvitationAnswer.INVITED:
            match.notify(seat, mails.Invitation(), occasion)
    for league_id in unanswered_leagues(session, player.id):
        mail = _last_invitation(session, player, league_id)
        notify(session, now, mail, [player.id], (league_id, occasion))
    if player.delivery == Delivery.DIGEST:
        notify(session, now, mails.Digest(), [player.id], occasion)


def _last_invitation(session: Session, player: Player, league_id: str) -> mails.LeagueInvitation:
    """Return the player's last invitation to a league, which says who sent it."""
    own = select(Notice).where(
        Notice.player_id == player.id, Notice.kind == mails.LeagueInvitation.kind
    )
    newest_first = session.exec(own.order_by(col(Notice.id).desc()))
    sent = (mails.LeagueInvitation.model_validate(notice.details) for notice in newest_first)
    found = (mail for mail in sent if mail.league == league_id)
    return next(found, mails.LeagueInvitation(league=league_id))


def _resend_within_limit(session: Session, player: Player, now: datetime) -> None:
    _RESTARTS.spend(session, player.id, now)
    resend_waiting_mail(session, player, now)


def _replan_turn_mails(session: Session, player: Player, now: datetime) -> None:
    """Queue each waiting turn's mail anew, for the way in which the player now gets mail."""
    for match, seat in unfinished_seats(session, player.id, now):
        if turn := match.pending_turn(seat):
            queue_turn_mail(match, turn, unique_occasion())
