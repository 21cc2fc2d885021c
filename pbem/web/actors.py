"""Opening what a signed link names."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlmodel import Session

from pbem.matches.access import SeatAccess, open_seat
from pbem.store.tokens import Claim, Purpose
from pbem.web.current import site
from pbem.web.languages import speak_for
from pbem.web.visibility import remember_reader


@contextmanager
def read_seat(purpose: Purpose, token: str) -> Iterator[SeatAccess]:
    with site().db.reading() as db:
        access = open_seat(site(), db, purpose, token)
        remember_reader(speak_for(access.player))
        yield access


def claim_of(db: Session, purpose: Purpose, token: str) -> Claim:
    """Check a link that opens no seat, switch to its holder's language, and return its claim."""
    claim = site().signer.read(db, purpose, token)
    speak_for(claim.holder)
    return claim
