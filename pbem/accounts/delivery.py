"""Choosing how to be mailed, and starting mail again after it was stopped."""

from datetime import datetime

from sqlmodel import Session

from pbem.language import _
from pbem.matches.listing import locked_seats
from pbem.matches.timing import needs_player
from pbem.matches.turns import queue_turn_mail
from pbem.players.digests import plan_digest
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
        turn = match.turns.get(seat.number)
        if turn and needs_player(turn):
            queue_turn_mail(match, turn, occasion)
        elif seat.answer == InvitationAnswer.INVITED:
            match.notify(seat, NoticeKind.INVITATION, occasion)
    if player.delivery == Delivery.DIGEST:
        notify(session, now, NoticeKind.DIGEST, player.id, occasion)
