"""The transaction for anything that may reach into a match or queue a mail."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlmodel import Session

from pbem.matches.bots import play_due_bots
from pbem.site import Site


@contextmanager
def transaction(
    site: Site, match_id: str | None = None, seat_id: int | None = None
) -> Iterator[Session]:
    """Like `Database.writing`. After the commit, play the bots that are due and wake the sender."""
    with site.db.writing(match_id, seat_id) as session:
        yield session
    play_due_bots(site, session)
    site.wake_worker()
