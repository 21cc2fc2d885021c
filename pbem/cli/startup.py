"""What a command does first: opening the site, and starting a log that shows no secret links."""

import logging
import os

import click

from pbem.db import losses
from pbem.db.engine import sqlite_file
from pbem.settings import Settings, load_settings
from pbem.settings.folder import CHECKOUT, kept_for_its_owner
from pbem.site import Site, open_site
from pbem.text.own_links import without_own_links


def command_site() -> Site:
    """Open the site, and close it when the command ends.

    A new one is made only where PBEM_DATA says, or in a checkout. Otherwise a command that has
    looked in the wrong place would report success on an empty site.
    """
    return new_or_existing_site() if os.environ.get("PBEM_DATA") or CHECKOUT else existing_site()


def new_or_existing_site() -> Site:
    return _closed_at_the_end(open_site(command_settings()))


def existing_site() -> Site:
    return _closed_at_the_end(open_site(existing_settings(), may_be_new=False))


def existing_settings() -> Settings:
    """Return the settings, unless they name a file of SQLite that is not there."""
    settings = command_settings()
    if (file := sqlite_file(settings.database_url)) and not file.exists():
        raise losses.missing_database_error(settings)
    return settings


def command_settings() -> Settings:
    settings = load_settings()
    click.get_current_context().with_resource(kept_for_its_owner(settings.data))
    return settings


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
