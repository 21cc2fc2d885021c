"""`pbem league`"""

import io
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
from pbem.language import listed, speaking
from pbem.leagues import exports, ratings
from pbem.leagues.context import edit_league, read_league
from pbem.leagues.formats import FORMATS, format_of
from pbem.leagues.founding import NewLeague, create_by_command
from pbem.leagues.members.listing import roster_csv
from pbem.leagues.rosters.people import Roster, examine_roster
from pbem.leagues.rosters.sheets import LARGEST_FILE
from pbem.leagues.seasons import start_season
from pbem.leagues.sweep import sweep_leagues
from pbem.leagues.terms import SeasonTerms
from pbem.players.contacts import Contact
from pbem.text.addresses import clean_address

_skip_option = click.option(
    "--skip-bad-rows", is_flag=True, help="Go on without the rows that have no usable address."
)


_encoding_option = click.option(
    "--encoding",
    callback=lambda _context, _option, name: _checked_encoding(name),
    help="Of a text roster that is not Unicode, such as cp1252.",
)


@click.group("league")
def league_commands() -> None:
    """Start and inspect leagues."""


@league_commands.command()
@click.argument("file", type=click.File("rb"))
@_skip_option
@_encoding_option
def roster(file: BinaryIO, skip_bad_rows: bool, encoding: str | None) -> None:
    """Print the players that a CSV or XLSX file holds, and store nothing."""
    found = _examined(file, encoding)
    if found.readings:
        click.echo(_other_readings(found), err=True)
    for contact in _people_in(found, skip_bad_rows):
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
@_encoding_option
def new(
    name: str,
    game: str,
    file: BinaryIO,
    organiser: str | None,
    language: str,
    skip_bad_rows: bool,
    encoding: str | None,
    **given: Any,
) -> None:
    """Make a league, enrol its roster at once, and print its id."""
    terms = SeasonTerms(game.lower(), **{key: v for key, v in given.items() if v is not None})
    found = _examined(file, encoding, format_of(terms).reads_divisions)
    if found.readings:
        raise RefusedError(_other_readings(found))
    new_league = NewLeague(name, terms, _people_in(found, skip_bad_rows))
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


@league_commands.command()
def rerate() -> None:
    """Work out all ratings again, from the leagues' results."""
    ratings.rebuild(command_site())


def _checked_encoding(name: str | None) -> str | None:
    try:
        io.TextIOWrapper(io.BytesIO(), name or "utf-8", "replace").read()
    except (LookupError, ValueError):
        raise click.BadParameter(f"there is no text encoding {name}: try cp1252") from None
    return name


def _examined(file: BinaryIO, encoding: str | None, with_divisions: bool = True) -> Roster:
    return examine_roster(file.read(LARGEST_FILE + 1), encoding, with_divisions)


def _other_readings(found: Roster) -> str:
    each = (
        f"--encoding {name} for “{', '.join(found.readings[name])}”"
        for name in sorted(found.readings, key=lambda name: name != found.encoding)
    )
    return f"The list is not Unicode, so its accents are a guess. Give {'; or '.join(each)}"


def _people_in(found: Roster, skip_bad_rows: bool) -> list[Contact]:
    """Return a roster's people, and say on standard error what else it holds."""
    faults = [f"{row} ({row.who})" if row.who else str(row) for row in found.left_out]
    if faults and not skip_bad_rows:
        raise RefusedError(f"{' '.join(faults)} Mend that, or give --skip-bad-rows")
    unused = [
        f"“{column.heading}”" if column.heading else f"the one with “{column.sample}”"
        for column in found.columns
        if column.number not in found.layout.roles
    ]
    columns = [f"Columns that were passed over: {listed(unused)}."] if unused else []
    for line in (*columns, *found.remarks, *(f"Left out: {fault}" for fault in faults)):
        click.echo(line, err=True)
    return found.people
