"""Voiding a player's links, and changing their address, which voids them too."""

from datetime import datetime

from sqlmodel import Session, col, select, update

from pbem.accounts.closing import absorb_guest
from pbem.accounts.delivery import resend_waiting_mail, resume_mail
from pbem.db import mails
from pbem.db.limits import DAY, Limit
from pbem.db.notices import notify
from pbem.db.tables import NEVER_IN, Member, Notice, Player, Seat, Turn
from pbem.db.tables.base import new_nonce
from pbem.db.tokens import DeadLinkError, Purpose
from pbem.errors import RefusedError
from pbem.language import _
from pbem.matches.clocks import hold_clock
from pbem.matches.listing import pending_turns
from pbem.players.profiles import find_player
from pbem.players.signing_in import read_one_time_token, spend_link_mail
from pbem.site import Site

_VOIDINGS = Limit("void", {DAY: 20})


def void_links(session: Session, player: Player, now: datetime) -> None:
    _VOIDINGS.spend(session, player.id, now)
    _void_links(session, player, now)
    resend_waiting_mail(session, player, now)


def mail_new_links_to_all(site: Site) -> None:
    """Mail every waiting turn again, after a new secret has voided all links."""
    waiting = select(Seat.player_id).join(Turn).where(col(Turn.stopped_at).is_(None))
    with site.db.writing() as session:
        for player in session.exec(select(Player).where(col(Player.id).in_(waiting))).all():
            _hold_clocks(session, player, site.now())
            resend_waiting_mail(session, player, site.now())


def request_new_address(site: Site, session: Session, player: Player, address: str) -> None:
    """Mail a confirmation to a clean address. Only its reader learns whether it is in use."""
    if address == player.address:
        raise RefusedError(_("That is already your address."))
    spend_link_mail(session, address, f"player-{player.id}", site.now())
    notify(session, site.now(), mails.NewAddress(to=address), [player.id], site.random_id(12))


def proposed_address(
    site: Site, session: Session, token: str, spend: bool = False
) -> tuple[Player, str]:
    """Return the holder of a confirmation link, and the address that it confirms."""
    player, notice_id = read_one_time_token(site, session, Purpose.NEW_ADDRESS, token, spend)
    notice = session.get(Notice, notice_id)
    if notice is None:
        raise DeadLinkError(_("This link has expired. Please ask for a new one."))
    return player, mails.NewAddress.model_validate(notice.details).to


def confirm_new_address(site: Site, session: Session, token: str) -> Player:
    player, address = proposed_address(site, session, token, spend=True)
    change_address(site, session, player, address)
    return player


def change_address(site: Site, session: Session, player: Player, address: str) -> None:
    """Move to a clean address. If it was only ever invited, its invitations join the account."""
    now, holder = site.now(), find_player(session, address)
    if holder and holder.id != player.id:
        if holder.member or holder.banned:
            raise RefusedError(
                _(
                    "Another account here has this address. "
                    "Sign in with it, or choose a different one."
                )
            )
        absorb_guest(site, session, player, holder)
    player.address, player.address_key = address, address.lower()
    # What an organiser typed is now wrong, and the new address is not theirs to see.
    joined = update(Member).where(col(Member.player_id) == player.id)
    session.exec(joined.where(col(Member.state).not_in(NEVER_IN)).values(typed_address=None))
    _void_links(session, player, now)
    resume_mail(session, player, now)


def _void_links(session: Session, player: Player, now: datetime) -> None:
    player.link_generation += 1
    player.nonce = new_nonce()
    _hold_clocks(session, player, now)


def _hold_clocks(session: Session, player: Player, now: datetime) -> None:
    """Let the player's clocks stand until a mail with links that work has left."""
    for _match, turn in pending_turns(session, player.id, now):
        turn.told_by = None
        hold_clock(turn, now)
