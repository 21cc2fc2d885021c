"""`pbem player`"""

import click
from sqlmodel import Session

from pbem.accounts.api_tokens import make_token
from pbem.accounts.links import change_address
from pbem.cli.sites import command_site
from pbem.players.profiles import find_player, locked_player
from pbem.store.addresses import clean_address
from pbem.store.errors import RefusedError
from pbem.store.locks import Lock, lock
from pbem.store.tables import Player


@click.group()
def player() -> None:
    """Help a player."""


@player.command()
@click.argument("old")
@click.argument("new")
def address(old: str, new: str) -> None:
    """Mend the address of someone who cannot sign in, and mail their waiting turns again."""
    site = command_site()
    with site.db.writing() as session:
        change_address(session, _known(session, old), clean_address(new), site.now())


@player.command()
@click.argument("address")
def token(address: str) -> None:
    """Print a new token with which a program can play as that player."""
    site = command_site()
    with site.db.writing() as session:
        made = make_token(site, session, _known(session, address), "From the operator")
    click.echo(made)


def _known(session: Session, typed: str) -> Player:
    """Find and lock a player who is not banned."""
    lock(session, Lock.ADDRESS_BOOK)
    found = find_player(session, clean_address(typed))
    if found is None:
        raise RefusedError(f"no player has the address {typed}: `pbem match show` gives a seat's")
    if found.banned:
        raise RefusedError(f"{typed} is banned: lift that on the operator's page first")
    return locked_player(session, found.id)
