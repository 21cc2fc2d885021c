"""Deleting expired rows, so that the database grows only with play."""

from pbem.db.limits import forget_old_hits
from pbem.db.notices import prune_notices
from pbem.db.once import forget_expired
from pbem.site import Site


def prune(site: Site) -> None:
    with site.db.bookkeeping() as session:
        forget_old_hits(session, site.now())
        forget_expired(session, site.now())
    pruned = True
    while pruned:
        with site.db.bookkeeping() as session:
            pruned = prune_notices(session, site.now()) > 0
