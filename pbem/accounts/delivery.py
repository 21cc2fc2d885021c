"""Choosing how to be mailed, stopping a player's mail, and starting it again."""

from datetime import datetime

from sqlmodel import Session, col

from pbem.db import mails
from pbem.db.limits import DAY, Limit
from pbem.db.notices import notices_to_change, notify, requeue, settle
from pbem.db.tables import Delivery, InvitationAnswer, MailTrouble, Notice, NoticeStatus, Player
from pbem.errors import RefusedError
from pbem.language import _
from pbem.leagues.members import joining
from pbem.leagues.members.inviting import last_invitation, unanswered_leagues
from pbem.leagues.organisers import unanswered_questions
from pbem.matches.invitations import tell_host_of_guest
from pbem.matches.listing import pending_turns, unfinished_seats
from pbem.matches.turn_mail import queue_turn_mail, unique_occasion
from pbem.players.digests import plan_digest
from pbem.players.invitation_limits import allow_invitations

_RESTARTS = Limit("mail-again", {DAY: 20})


def choose_delivery(session: Session, player: Player, how: str, hour: int, now: datetime) -> None:
    if how not in list(Delivery) or not 0 <= hour < 24:
        raise RefusedError(_("Please choose how often you want mail."))
    before, player.delivery, player.digest_hour = player.delivery, how, hour
    plan_digest(player, now)
    if how == before:
        return
    if how == Delivery.EACH_TURN or before == Delivery.NONE:
        _RESTARTS.spend(session, player.id, now)
        resend_waiting_mail(session, player, now)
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
    tell_hosts(session, player, now)


def tell_hosts(session: Session, player: Player, now: datetime) -> None:
    """Tell those who wait for the player's yes or no that our mail does not reach them."""
    for match, seat in unfinished_seats(session, player.id, now):
        if seat.answer == InvitationAnswer.INVITED:
            tell_host_of_guest(match, seat, mails.GuestUnreached())


def try_address_again(session: Session, player: Player, now: datetime) -> None:
    if not player.mail_trouble:
        raise RefusedError(_("Your mail is no longer stopped, so nothing was changed."))
    _RESTARTS.spend(session, player.id, now)
    resume_mail(session, player, now)


def resume_mail(session: Session, player: Player, now: datetime) -> None:
    """Take the player's address as working: forget its failures, and send what is waiting."""
    player.mail_trouble = None
    failed = col(Notice.first_refused_at).is_not(None)
    for notice in notices_to_change(session, Notice.player_id == player.id, failed):
        notice.first_refused_at, notice.error, notice.attempts = None, None, 0
        if notice.due_at and mails.KINDS[notice.kind].is_queued_afresh:
            settle(notice, NoticeStatus.DROPPED, now)
        elif notice.due_at:
            requeue(notice, now)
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
        mail = last_invitation(session, player, league_id)
        notify(session, now, mail, [player.id], (league_id, occasion))
    for league_id, by in unanswered_questions(session, player.id):
        question = mails.OrganiserAsked(league=league_id, about=player.id, by=by)
        notify(session, now, question, [player.id], (league_id, occasion))
    if player.delivery == Delivery.DIGEST:
        notify(session, now, mails.Digest(), [player.id], occasion)


def _replan_turn_mails(session: Session, player: Player, now: datetime) -> None:
    """Queue each waiting turn's mail anew, for the way in which the player now gets mail."""
    for match, turn in pending_turns(session, player.id, now):
        queue_turn_mail(match, turn, unique_occasion())
