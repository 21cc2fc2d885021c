"""`pbem game`"""

import json

import click

from pbem.errors import RefusedError
from pbem.gamekit.contract import AnyGame
from pbem.gamekit.levels import Level
from pbem.gamekit.playouts import bot_at, duel
from pbem.games import all_games


@click.group("game")
def game_commands() -> None:
    """List, check and try the installed games."""


@game_commands.command("list")
def list_games() -> None:
    """Print each game's key, title, numbers of players and variants."""
    for game in all_games().values():
        counts = "-".join(map(str, sorted({min(game.player_counts), max(game.player_counts)})))
        variants = f"\tvariants: {', '.join(game.variants)}" if game.variants else ""
        click.echo(f"{game.key}\t{game.title}\t{counts} players{variants}")


@game_commands.command()
@click.argument("key", metavar="GAME")
def check(key: str) -> int:
    """Run the checks that every game must pass, and exit 1 if one fails."""
    from pbem.checking import check_game  # Only here, as it loads the whole server.

    results = []
    for result in check_game(_game(key)):
        results.append(result)
        click.echo(str(result))
    return int(any(result.fault for result in results))


@game_commands.command("duel")
@click.argument("key", metavar="GAME")
@click.argument("levels", metavar="LEVEL LEVEL", nargs=2)
@click.option("--games", default=100, show_default=True, type=click.IntRange(1), help="In all.")
@click.option("--seed", default="duel", show_default=True)
@click.option("--variant")
def duel_bots(
    key: str, levels: tuple[str, str], games: int, seed: str, variant: str | None
) -> None:
    """Let two bots play from both seats, and print how the first did."""
    game = _game(key)
    if variant and variant not in game.variants:
        raise RefusedError(f"{game.title} has no variant “{variant}”: see `pbem game list`")
    if 2 not in (game := game.in_variant(variant)).player_counts:
        raise RefusedError(f"a duel is for 2 players, and {game.title} is not")
    first, second = (bot_at(game, bot_level(level)) for level in levels)
    click.echo(json.dumps(duel(game, first, second, games, seed)))


def bot_level(text: str) -> Level:
    """Read `bot`, `bot:easy` or `easy`."""
    name = text.strip().lower().removeprefix("bot").removeprefix(":") or Level.NORMAL
    if name not in list(Level):
        raise RefusedError(f"“{text}” is no level of bot: choose from {', '.join(Level)}")
    return Level(name)


def _game(key: str) -> AnyGame:
    games = all_games()
    if key.lower() not in games:
        why = games.faults.get(key.lower(), f"choose from {', '.join(games)}")
        raise RefusedError(f"there is no game “{key}”: {why}")
    return games[key.lower()]
