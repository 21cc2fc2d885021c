"""Opening the seat that a link names."""

from collections.abc import Iterator
from contextlib import contextmanager

from pbem.matches.access import Access, open_seat
from pbem.matches.bots import carry_on
from pbem.store.tokens import Purpose
from pbem.web.context import site


@contextmanager
def looking(purpose: Purpose, token: str) -> Iterator[Access]:
    with site().db.reading() as db:
        yield open_seat(site(), db, purpose, token)


@contextmanager
def acting(purpose: Purpose, token: str, moves: bool = False) -> Iterator[Access]:
    """One transaction. After its commit the bots play, and the mail goes out."""
    with site().db.moving() if moves else site().db.writing() as db:
        access = open_seat(site(), db, purpose, token, lock=True)
        yield access
    carry_on(site(), access.table)
