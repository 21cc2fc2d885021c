import click

from pbem.store.database import sqlite_file
from pbem.store.errors import SettingError
from pbem.store.settings import load_settings
from pbem.store.site import Site, open_site


def existing_site() -> Site:
    """Return the site, but refuse to create a missing SQLite file.

    Otherwise a command could report success on an empty site that it has just made.
    """
    url = load_settings().database_url
    if (file := sqlite_file(url)) and not file.exists():
        raise SettingError(f"there is no site at {file}: check PBEM_DATA and PBEM_DATABASE_URL")
    return command_site()


def command_site() -> Site:
    """Open and return the site that the settings name. It is closed when the command ends."""
    site = open_site(load_settings())
    click.get_current_context().call_on_close(site.db.close)
    return site
