import random
import time

import click

from scripts.load import report
from scripts.load.outcome import next_rate
from scripts.load.population import add_league, describe, populate
from scripts.load.positions import record_positions
from scripts.load.site import LOG, empty_site, running
from scripts.load.traffic import OutOfMatchesError, offer

# PostgreSQL is still writing out the stored matches at first.
_WARM_UP = {"rate": 2, "seconds": 45}
_COUNT = click.IntRange(1)


@click.command(context_settings={"show_default": True})
@click.option("--players", default=100_000, type=click.IntRange(100))
@click.option("--matches-each", default=2, type=_COUNT, help="Running matches for each player.")
@click.option("--rate", default=4.0, type=click.FloatRange(0.5), help="The first turns a second.")
@click.option("--steps", default=5, type=_COUNT, help="How many rates to try.")
@click.option("--seconds", default=40, type=click.IntRange(5), help="How long each is offered.")
@click.option("--season", default=60, type=click.IntRange(0), help="Its players, at each rate.")
@click.option("--servers", default=1, type=_COUNT, help="Processes of `pbem serve --no-worker`.")
@click.option("--workers", default=1, type=_COUNT, help="Processes of `pbem worker`.")
def main(
    players: int,
    matches_each: int,
    rate: float,
    steps: int,
    seconds: int,
    season: int,
    servers: int,
    workers: int,
) -> None:
    """Find how many turns a second a large site holds, with their pages, mail and deadlines."""
    rng, began, outcomes = random.Random(1), time.monotonic(), []

    def say(text: str) -> None:
        click.echo(f"{text} ({time.monotonic() - began:.0f} s)")

    with empty_site() as (world, connection):
        positions = record_positions(world, connection)
        say(f"Played {len(positions)} turns to copy")
        unused = populate(connection, positions, players, matches_each, rng)
        leagues = [
            add_league(world.site, players, season, rng) if season else None
            for _step in range(steps)
        ]
        say(f"Stored {describe(connection)}")
        with running(world, connection, servers, workers) as site:
            click.echo(report.HEADING)
            try:
                offer(site, unused, rng=rng, **_WARM_UP)
                for league_id in leagues:
                    outcomes.append(offer(site, unused, rate, seconds, rng, league_id))
                    click.echo(report.line(outcomes[-1]))
                    rate = next_rate(outcomes)
            except OutOfMatchesError:
                click.echo("Too few unused matches are left to go on: give more --players.")
            processes = {"web": servers, "worker": workers}
            click.echo("\n".join(report.summary(outcomes, processes)))
            click.echo("The slowest statements, on average:")
            for statement in site.slowest_statements(5):
                click.echo(report.statement_line(*statement))
    say(f"The processes' log is {LOG}")


if __name__ == "__main__":
    main()
