"""Opening what a signed link names."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlmodel import Session

from pbem.matches.access import SeatAccess, open_seat
from pbem.matches.bots import play_due_bots
from pbem.store.tokens import Claim, Purpose
from pbem.web.context import site
from pbem.web.languages import speak_for


@contextmanager
def read_seat(purpose: Purpose, token: str) -> Iterator[SeatAccess]:
    with site().db.reading() as db:
        access = open_seat(site(), db, purpose, token)
        speak_for(access.player)
        yield access


@contextmanager
def edit_seat(purpose: Purpose, token: str) -> Iterator[SeatAccess]:
    """One transaction. After its commit the bots play, and the mail goes out."""
    with site().db.writing() as db:
        access = open_seat(site(), db, purpose, token, lock=True)
        speak_for(access.player)
        yield access
    play_due_bots(site(), access.match)


def claim_of(db: Session, purpose: Purpose, token: str) -> Claim:
    """For a link that opens no seat."""
    claim = site().signer.read(db, purpose, token)
    speak_for(claim.holder)
    return claim
