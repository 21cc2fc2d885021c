"""The transaction for anything that may reach into a match or queue a mail."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlmodel import Session

from pbem.db.engine import is_about_the_site
from pbem.db.notices import MAIL_IS_DUE
from pbem.matches.bots import play_due_bots
from pbem.matches.context import BOTS_DUE
from pbem.site import Site


@contextmanager
def transaction(
    site: Site, match_id: str | None = None, seat_id: int | None = None
) -> Iterator[Session]:
    """Like `Database.writing`. After the commit, play the bots that are due and wake the sender."""
    with site.db.writing(match_id, seat_id) as session:
        yield session
    # Most moves leave the turn with their player, and so leave the worker nothing to do.
    has_work = is_about_the_site(session) or session.info.keys() & {MAIL_IS_DUE, BOTS_DUE}
    play_due_bots(site, session)
    if has_work:
        site.wake_worker()
