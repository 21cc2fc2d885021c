"""`pbem clocks`"""

from collections.abc import Callable
from datetime import datetime
from functools import partial

import click
from sqlmodel import Session

from pbem.cli.startup import command_site
from pbem.matches import outages
from pbem.times import parse_duration


@click.group()
def clocks() -> None:
    """Stop, restart or extend every clock on the site."""


@clocks.command()
def stop() -> None:
    """Stop them. Players can still move."""
    _change(outages.stop_clocks)


@clocks.command()
def start() -> None:
    """Restart them, each with the time that it had left."""
    _change(outages.restart_clocks)


@clocks.command()
@click.argument("duration")
def extend(duration: str) -> None:
    """Add time, such as 2d, to each that is running."""
    _change(partial(outages.extend_clocks, more=parse_duration(duration)))


def _change(change: Callable[[Session, datetime], None]) -> None:
    site = command_site()
    with site.db.writing() as session:
        change(session, site.now())
    outages.apply_site_pauses(site)
