"""`pbem match`"""

import json

import click

from pbem.cli.games import bot_level
from pbem.cli.startup import command_site
from pbem.language import DEFAULT_LANGUAGE, LANGUAGES, speaking
from pbem.matches import exports
from pbem.matches.context import read_match
from pbem.matches.starting import start_at_once
from pbem.matches.terms import DEFAULT_CLOCK, DEFAULT_MISSES, ClockTerms, Terms
from pbem.players.contacts import read_contact

clock_option = click.option(
    "--clock",
    default=DEFAULT_CLOCK,
    show_default=True,
    help="3d for each turn, or a bank with its increment and its cap.",
)
misses_option = click.option(
    "--misses",
    default=DEFAULT_MISSES,
    show_default=True,
    help="Turns in a row that the bot plays for a late player. One more forfeits.",
)
weekends_option = click.option("--weekends", is_flag=True, help="Pause the clocks at weekends.")
variant_option = click.option("--variant", help="See `pbem game list`.")
language_option = click.option(
    "--language",
    type=click.Choice(list(LANGUAGES)),
    default=DEFAULT_LANGUAGE,
    show_default=True,
    help="For players who are new to the site.",
)


@click.group("match")
def match_commands() -> None:
    """Start and inspect matches."""


@match_commands.command()
@click.argument("game")
@click.argument("players", metavar="PLAYER...", nargs=-1, required=True)
@clock_option
@misses_option
@weekends_option
@language_option
@variant_option
def new(
    variant: str | None,
    game: str,
    players: tuple[str, ...],
    clock: str,
    misses: int,
    weekends: bool,
    language: str,
) -> None:
    """Start a match at once, and print its id.

    A player is ada@example.org, "Ada <ada@example.org>", bot, bot:easy or bot:strong.
    """
    terms = Terms(
        game.lower(), ClockTerms.parse(clock), misses, weekends, variant and variant.lower()
    )
    contacts = [bot_level(text) if _is_bot(text) else read_contact(text) for text in players]
    site = command_site()
    with speaking(language):
        click.echo(start_at_once(site, terms, contacts))
    if site.read_base_url() is None:
        click.echo("The mail waits until `pbem serve` has run, or PBEM_BASE_URL is set.", err=True)


@match_commands.command()
@click.argument("match_id", metavar="ID")
def show(match_id: str) -> None:
    """Print a match as JSON."""
    with read_match(command_site(), match_id) as match:
        click.echo(json.dumps(exports.summary(match, with_addresses=True)))


@match_commands.command()
@click.argument("match_id", metavar="ID")
def export(match_id: str) -> None:
    """Print a match's record so far, hidden cards included."""
    with read_match(command_site(), match_id) as match:
        match.ignores_fault = True
        click.echo(json.dumps(exports.record(match)))


def _is_bot(text: str) -> bool:
    return "@" not in text and text.strip().lower().partition(":")[0] == "bot"
