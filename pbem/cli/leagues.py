"""`pbem league`"""

import json
from typing import Any, BinaryIO

import click

from pbem.cli.matches import (
    clock_option,
    language_option,
    misses_option,
    variant_option,
    weekends_option,
)
from pbem.cli.startup import command_site
from pbem.errors import RefusedError
from pbem.language import speaking
from pbem.leagues import exports
from pbem.leagues.context import edit_league, read_league
from pbem.leagues.formats import FORMATS
from pbem.leagues.founding import NewLeague, create_by_command
from pbem.leagues.members.listing import roster_csv
from pbem.leagues.rosters.people import examine_roster
from pbem.leagues.rosters.sheets import LARGEST_FILE
from pbem.leagues.seasons import start_season
from pbem.leagues.sweep import sweep_leagues
from pbem.leagues.terms import SeasonTerms
from pbem.players.contacts import Contact
from pbem.text.addresses import clean_address

_skip_option = click.option(
    "--skip-bad-rows", is_flag=True, help="Go on without the rows that have no usable address."
)


@click.group("league")
def league_commands() -> None:
    """Start and inspect leagues."""


@league_commands.command()
@click.argument("file", type=click.File("rb"))
@_skip_option
def roster(file: BinaryIO, skip_bad_rows: bool) -> None:
    """Print the players that a CSV or XLSX file holds, and store nothing."""
    for contact in _people_in(file, skip_bad_rows):
        click.echo(f"{contact.name}\t{contact.address}")


@league_commands.command()
@click.argument("name")
@click.argument("game")
@click.option("--roster", "file", type=click.File("rb"), required=True, help="CSV or XLSX.")
@click.option("--format", type=click.Choice(list(FORMATS), case_sensitive=False))
@click.option("--seasons", type=int, help="After how many it ends by itself.")
@click.option("--table", "seats_per_match", type=int, help="Players in a match.  [default: 2]")
@click.option("--division", type=int, help="Most players in a division.")
@variant_option
@clock_option
@misses_option
@weekends_option
@language_option
@click.option("--vacation/--no-vacation", default=True, help="Whether a vacation stops clocks.")
@click.option("--double", is_flag=True, help="Play the schedule twice.")
@click.option("--up-and-down", type=int, help="How many change division.  [default: 2]")
@click.option("--at-once", type=int, help="Most matches that a player has at once.  [default: 5]")
@click.option("--last-day", metavar="YYYY-MM-DD", help="Of the first season, in UTC.")
@click.option("--days", type=int, help="The longest that a season runs.")
@click.option("--break-days", type=int, help="Between seasons.  [default: 7]")
@click.option("--organiser", metavar="ADDRESS", help="Who steers it.  [default: the operator]")
@_skip_option
def new(
    name: str,
    game: str,
    file: BinaryIO,
    organiser: str | None,
    language: str,
    skip_bad_rows: bool,
    **given: Any,
) -> None:
    """Make a league, enrol its roster at once, and print its id."""
    terms = SeasonTerms(game.lower(), **{key: v for key, v in given.items() if v is not None})
    new_league = NewLeague(name, terms, _people_in(file, skip_bad_rows))
    with speaking(language):
        click.echo(
            create_by_command(command_site(), new_league, organiser and clean_address(organiser))
        )


@league_commands.command()
@click.argument("league_id", metavar="ID")
def start(league_id: str) -> None:
    """Start the first season, or the next."""
    site = command_site()
    sweep_leagues(site, league_id)
    with edit_league(site, league_id) as league:
        start_season(league)
    sweep_leagues(site, league_id)
    click.echo(f"Its page is {site.read_base_url() or ''}/leagues/{league_id}", err=True)


@league_commands.command()
@click.argument("league_id", metavar="ID")
def show(league_id: str) -> None:
    """Print the latest season as JSON."""
    with read_league(command_site(), league_id) as league:
        click.echo(json.dumps(exports.summary(league)))


@league_commands.command()
@click.argument("league_id", metavar="ID")
def members(league_id: str) -> None:
    """Print the members as a roster, with everyone's address."""
    with read_league(command_site(), league_id) as league:
        click.echo(roster_csv(league, all_addresses=True), nl=False)


def _people_in(file: BinaryIO, skip_bad_rows: bool) -> list[Contact]:
    """Return a roster's people, and say on standard error what else it holds."""
    found = examine_roster(file.read(LARGEST_FILE + 1))
    faults = [f"{row} ({row.who})" if row.who else str(row) for row in found.bad_rows]
    if faults and not skip_bad_rows:
        raise RefusedError(f"{' '.join(faults)} Mend that, or give --skip-bad-rows")
    for line in (*found.remarks, *(f"Left out: {fault}" for fault in faults)):
        click.echo(line, err=True)
    return found.people
