"""What a command does first: opening the site, and starting a log that shows no secret links."""

import logging

import click

from pbem.db import losses
from pbem.db.engine import sqlite_file
from pbem.settings import load_settings
from pbem.site import Site, open_site
from pbem.text.own_links import without_own_links


def command_site() -> Site:
    """Open the site that the settings name, or make it. It is closed when the command ends."""
    return _closed_at_the_end(open_site(load_settings()))


def existing_site() -> Site:
    """Return the site, but refuse to make one.

    Otherwise a command could report success on an empty site that it has just made.
    """
    settings = load_settings()
    if (file := sqlite_file(settings.database_url)) and not file.exists():
        raise losses.missing_database_error(settings)
    return _closed_at_the_end(open_site(settings, may_be_new=False))


def undamaged(site: Site) -> Site:
    """Return the site, unless its database is damaged."""
    losses.require_undamaged(site.settings, site.db)
    return site


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    # These two warn whenever a request or a tick has to wait its turn, which is no fault.
    for name in ("waitress.queue", "apscheduler.scheduler"):
        logging.getLogger(name).setLevel(logging.ERROR)


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return without_own_links(super().format(record))


def _closed_at_the_end(site: Site) -> Site:
    click.get_current_context().call_on_close(site.db.close)
    return site
