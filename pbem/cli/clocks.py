"""`pbem clocks`"""

import click

from pbem.cli.sites import command_site
from pbem.matches import outages
from pbem.store.times import parse_duration


@click.group()
def clocks() -> None:
    """Stop, restart or extend every clock on the site."""


@clocks.command()
def stop() -> None:
    """Stop them. Players can still move."""
    outages.stop_clocks(site := command_site())
    outages.apply_site_pauses(site)


@clocks.command()
def start() -> None:
    """Restart them, each with the time that it had left."""
    outages.restart_clocks(site := command_site())
    outages.apply_site_pauses(site)


@clocks.command()
@click.argument("duration")
def extend(duration: str) -> None:
    """Add time, such as 2d, to each that is running."""
    more = parse_duration(duration)
    outages.extend_clocks(site := command_site(), more)
    outages.apply_site_pauses(site)
