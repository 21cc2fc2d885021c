"""Who may be invited, and how often, so that nobody can flood a stranger."""

import hmac
from collections.abc import Sequence
from datetime import datetime

from sqlmodel import Session, col, select

from pbem.db.limits import DAY, MONTH, Limit, inbox_of
from pbem.db.site_values import site_value
from pbem.db.tables import Player, RefusedAddress
from pbem.errors import RefusedError
from pbem.language import _
from pbem.text.own_links import without_own_links
from pbem.text.plain import one_line

LONGEST_NOTE = 200
_TO_A_MEMBER = Limit("invitation-to", {DAY: 40})
_TO_A_STRANGER = Limit("invitation-to", {DAY: 5, MONTH: 15})


def spend_invitation(session: Session, guest: Player, who: str, now: datetime) -> None:
    """Count one invitation to the guest, or refuse it. `who` is what the sender calls the guest."""
    if guest.banned:
        raise RefusedError(_("%(who)s can’t be invited on this site.", who=who))
    if guest.refuses_invitations:
        raise RefusedError(_("%(who)s has asked not to get invitations from this site.", who=who))
    enough = _("%(who)s has had many invitations lately. Please try again another day.", who=who)
    limit = _TO_A_MEMBER if guest.member else _TO_A_STRANGER
    limit.spend(session, inbox_of(guest.address), now, enough)


def clean_note(typed: str) -> str:
    """Return what a host or an organiser has written to go with an invitation."""
    if len(note := one_line(typed)) > LONGEST_NOTE:
        raise RefusedError(_("Please keep your note to %(most)d characters.", most=LONGEST_NOTE))
    return without_own_links(note)


def allow_invitations(player: Player, allowed: bool) -> None:
    player.refuses_invitations = not allowed


def keep_refusal(session: Session, address: str) -> None:
    """Remember that this address wants no invitations, without keeping the address."""
    (key,) = _keys(session, [address])
    session.merge(RefusedAddress(key=key))


def find_refusals(session: Session, addresses: Sequence[str]) -> dict[str, RefusedAddress]:
    """Return the refusals that were kept for any of these addresses, by address."""
    address_of = dict(zip(_keys(session, addresses), addresses, strict=True))
    kept = select(RefusedAddress).where(col(RefusedAddress.key).in_(address_of))
    return {address_of[refusal.key]: refusal for refusal in session.exec(kept)}


def _keys(session: Session, addresses: Sequence[str]) -> list[str]:
    salt = (site_value(session, "site_id") or "").encode()
    return [hmac.digest(salt, address.lower().encode(), "sha256").hex() for address in addresses]
