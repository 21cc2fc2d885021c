"""`pbem player`"""

import click
from sqlmodel import Session

from pbem.accounts.api_tokens import make_token
from pbem.accounts.closing import delete_account
from pbem.accounts.links import change_address
from pbem.cli.startup import command_site
from pbem.db.tables import Player
from pbem.errors import RefusedError
from pbem.matches.transaction import transaction
from pbem.players.profiles import find_player, player_for
from pbem.players.signing_in import unmailed_link
from pbem.text.addresses import clean_address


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
        change_address(site, session, _known(session, old), clean_address(new))
    if site.settings.is_operator(clean_address(old)):
        click.echo(f"To keep the operator's page, set PBEM_OPERATOR={new} and restart.", err=True)


@player.command()
@click.argument("address")
def token(address: str) -> None:
    """Print a new token with which a program can play as that player."""
    site = command_site()
    with site.db.writing() as session:
        made = make_token(site, session, _known(session, address), "From the operator")
    click.echo(made)


@player.command()
@click.argument("address")
def link(address: str) -> None:
    """Print a link that signs that player in, once and within 30 minutes. Nothing is mailed."""
    site = command_site()
    with site.db.writing() as session:
        if site.settings.is_operator(clean_address(address)):
            player_for(session, clean_address(address))
        made = unmailed_link(site, session, _known(session, address))
    click.echo(made)


@player.command()
@click.argument("address")
@click.confirmation_option(prompt="This cannot be taken back. Erase them?")
def erase(address: str) -> None:
    """Erase someone who has asked for it, as deleting their own account would."""
    site = command_site()
    with transaction(site) as session:
        delete_account(site, session, _known(session, address, may_be_banned=True))


def _known(session: Session, typed: str, may_be_banned: bool = False) -> Player:
    found = find_player(session, clean_address(typed))
    if found is None:
        raise RefusedError(f"no player has the address {typed}: `pbem match show` gives a seat's")
    if found.banned and not may_be_banned:
        raise RefusedError(f"{typed} is banned: lift that on the operator's page first")
    return found
