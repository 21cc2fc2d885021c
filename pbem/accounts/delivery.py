"""Choosing how to be mailed, and starting mail again after it was stopped."""

from datetime import datetime

from sqlmodel import Session

from pbem.language import _
from pbem.leagues import membership
from pbem.matches.listing import locked_seats
from pbem.matches.turns import queue_turn_mail
from pbem.players.digests import plan_digest
from pbem.players.inviting import allow_invitations
from pbem.store.errors import RefusedError
from pbem.store.limits import DAY, Limit
from pbem.store.notices import notify
from pbem.store.tables import Delivery, InvitationAnswer, NoticeKind, Player

_RESTARTS = Limit("mail-again", {DAY: 20})


def choose_delivery(session: Session, player: Player, how: str, hour: int, now: datetime) -> None:
    if how not in list(Delivery) or not 0 <= hour < 24:
        raise RefusedError(_("Please choose how often you want mail."))
    changed, player.delivery, player.digest_hour = how != player.delivery, how, hour
    plan_digest(player, now)
    if changed and how == Delivery.EACH_TURN:
        _restart(session, player, now)


def try_address_again(session: Session, player: Player, now: datetime) -> None:
    if player.mail_trouble:
        player.mail_trouble = None
        _restart(session, player, now)


def _restart(session: Session, player: Player, now: datetime) -> None:
    too_often = _("You have done this very often today. Please try again tomorrow.")
    _RESTARTS.spend(session, player.id, now, too_often)
    mail_again(session, player, now, f"again-{now}")


def mail_again(session: Session, player: Player, now: datetime, occasion: str) -> None:
    """Whatever is waiting for the player."""
    for match, seat in locked_seats(session, player.id, now):
        if turn := match.pending_turn(seat):
            queue_turn_mail(match, turn, occasion)
        elif seat.answer == InvitationAnswer.INVITED:
            match.notify(seat, NoticeKind.INVITATION, occasion)
    if player.delivery == Delivery.DIGEST:
        notify(session, now, NoticeKind.DIGEST, player.id, occasion)


def unsubscribe(session: Session, player: Player, stream: str, now: datetime) -> None:
    """Stop the `invitations`, the weekly `standings`, or else all mail."""
    if stream == "invitations":
        allow_invitations(player, False)
    elif stream == "standings":
        for member in membership.locked_memberships(session, player.id):
            membership.set_weekly_table(member, False)
    else:
        choose_delivery(session, player, Delivery.NONE, player.digest_hour, now)
