"""Deleting expired rows, so that the database grows only with play."""

from pbem.site import Site
from pbem.store.limits import forget_old_hits
from pbem.store.notices import prune_notices
from pbem.store.once import forget_expired


def prune(site: Site) -> None:
    with site.db.bookkeeping() as session:
        forget_old_hits(session, site.now())
        forget_expired(session, site.now())
    pruned = True
    while pruned:
        with site.db.bookkeeping() as session:
            pruned = prune_notices(session, site.now()) > 0
