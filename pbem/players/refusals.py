"""Keeping a refusal of invitations, without keeping the address."""

import hmac

from sqlmodel import Session

from pbem.db.site_values import site_value
from pbem.db.tables import RefusedAddress


def keep_refusal(session: Session, address: str) -> None:
    session.merge(RefusedAddress(key=_key(session, address)))


def find_refusal(session: Session, address: str) -> RefusedAddress | None:
    return session.get(RefusedAddress, _key(session, address))


def _key(session: Session, address: str) -> str:
    salt = site_value(session, "site_id") or ""
    return hmac.digest(salt.encode(), address.lower().encode(), "sha256").hex()
