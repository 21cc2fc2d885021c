"""Finding the mail of ours that an incoming one is about. That is its credential."""

import re
from contextlib import suppress
from email.message import Message
from email.utils import parseaddr
from itertools import product

from sqlmodel import Session, col, select

from pbem.db import mails
from pbem.db.tables import Notice, Player, Seat
from pbem.db.tokens import REPLY_TOKEN, BadLinkError, GoneLinkError, Purpose
from pbem.matches.seat_links import positions_check
from pbem.replies.reading import Origin
from pbem.site import Site
from pbem.text.raw_mail import everything_in, header

_RECIPIENTS = (
    "To",
    "Cc",
    "Delivered-To",
    "X-Original-To",
    "Envelope-To",
    "X-Envelope-To",
    "Resent-To",
)
_MESSAGE_KEY = re.compile(r"\b([0-9a-f]{32})@")
_MOST_TRIED = 20


def origin_of(site: Site, session: Session, message: Message, is_report: bool) -> Origin | None:
    """Return which mail of ours this one answers, by a token or else by a Message-ID."""
    addressed = header(message, *_RECIPIENTS, "Subject").lower()
    # The last reference is the mail that was answered. An earlier one would name an earlier step.
    referred = " ".join(header(message, "References").split()[-1:])
    referred = f"{header(message, 'In-Reply-To')} {referred}".lower()
    enclosed = everything_in(message).lower() if is_report else ""
    tokens = REPLY_TOKEN.findall(f"{addressed} {enclosed}")[:_MOST_TRIED]
    for token in tokens:
        with suppress(BadLinkError):
            claim = site.signer.read(session, Purpose.REPLY, token)
            seat_id, generation, step = claim.numbers
            seat = session.get(Seat, seat_id)
            if seat and (seat.player_id, seat.generation) == (claim.holder.id, generation):
                return Origin(
                    claim.holder.id, seat_id, step, link_generation=claim.holder.link_generation
                )
        with suppress(BadLinkError):
            claim = site.signer.read(session, Purpose.ANSWER, token)
            notice_id, *check = claim.numbers
            notice = session.get_one(Notice, notice_id)
            if not is_report and check not in ([], [_positions_check(session, notice)]):
                return _undone(claim.holder, message)
            if found := _origin_from_notice(session, notice):
                return found
    # A mail that is written again keeps its Message-ID, so that must not overrule its token.
    if not is_report and (holder := _holder_of_gone_token(site, session, tokens)):
        return _undone(holder, message)
    for key in _MESSAGE_KEY.findall(f"{referred} {enclosed}")[:_MOST_TRIED]:
        by_key = select(Notice).where(Notice.message_key == key)
        if found := _origin_from_notice(session, session.exec(by_key).first()):
            return found
    return None


def quoted_keys(message: Message) -> list[str]:
    """Return what may be the keys of our mails, wherever a report quotes them."""
    return _MESSAGE_KEY.findall(everything_in(message).lower())[:_MOST_TRIED]


def bounced_notice(session: Session, keys: list[str], origin: Origin) -> int | None:
    """Return the id of the notice that has one of these keys, or else of the seat's latest."""
    own = select(Notice.id).where(Notice.player_id == origin.player_id)
    by_key = own.where(col(Notice.message_key).in_(keys))
    by_step = own.where(Notice.seat_id == origin.seat_id, Notice.shown_step == origin.step)
    found = session.exec(by_key).first() or origin.notice_id
    if found is None and origin.seat_id:
        return session.exec(by_step.order_by(col(Notice.id).desc())).first()
    return found


def _holder_of_gone_token(site: Site, session: Session, tokens: list[str]) -> Player | None:
    for token, purpose in product(tokens, (Purpose.REPLY, Purpose.ANSWER)):
        try:
            site.signer.read(session, purpose, token)
        except GoneLinkError as error:
            return error.holder
        except BadLinkError:
            continue
    return None


def _undone(holder: Player, message: Message) -> Origin | None:
    """Return whom to tell that the mail which they answered is gone.

    The sender's address must match too, as after a restore an id may be someone else's.
    """
    if holder.address_key != parseaddr(header(message, "From"))[1].lower():
        return None
    return Origin(holder.id, link_generation=holder.link_generation, is_gone=True)


def _positions_check(session: Session, notice: Notice) -> int:
    shown = [(notice.seat_id, notice.shown_step)] if notice.shown_step is not None else []
    return positions_check(session, shown or mails.steps_of(mails.contents_of(notice)))


def _origin_from_notice(session: Session, notice: Notice | None) -> Origin | None:
    if notice is None or not _still_holds(session, notice):
        return None
    return Origin(
        notice.player_id,
        notice.seat_id if notice.shown_step is not None else None,
        notice.shown_step,
        link_generation=notice.link_generation or 0,
        notice_id=notice.id,
    )


def _still_holds(session: Session, notice: Notice) -> bool:
    """Return whether the notice's reader still has the address and the seat that it was for."""
    player = session.get_one(Player, notice.player_id)
    went_elsewhere = notice.kind == mails.NewAddress.kind
    if notice.link_generation != player.link_generation or went_elsewhere:
        return False
    return notice.shown_step is None or session.get_one(Seat, notice.seat_id).player_id == player.id
