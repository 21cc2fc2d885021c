import click

from pbem.store.settings import load_settings
from pbem.store.site import Site, open_site


def command_site() -> Site:
    """The site that the settings name. It is closed when the command ends."""
    site = open_site(load_settings())
    click.get_current_context().call_on_close(site.db.close)
    return site
