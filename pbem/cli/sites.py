import click

from pbem.db import losses
from pbem.db.engine import sqlite_file
from pbem.settings import load_settings
from pbem.site import Site, open_site


def existing_site() -> Site:
    """Return the site, but refuse to make one.

    Otherwise a command could report success on an empty site that it has just made.
    """
    settings = load_settings()
    if (file := sqlite_file(settings.database_url)) and not file.exists():
        raise losses.lost(settings)
    return _closed_at_the_end(open_site(settings, may_be_new=False))


def command_site() -> Site:
    """Open and return the site that the settings name. It is closed when the command ends."""
    return _closed_at_the_end(open_site(load_settings()))


def sound(site: Site) -> Site:
    """Return the site, unless its database is damaged."""
    losses.require_sound(site.settings, site.db)
    return site


def _closed_at_the_end(site: Site) -> Site:
    click.get_current_context().call_on_close(site.db.close)
    return site
