import random
import time

import click

from pbem.upkeep.backups import daily_backup_path
from scripts.bench.builds import builds
from scripts.bench.tools import peak_megabytes
from scripts.load import report
from scripts.load.outcome import next_rate
from scripts.load.population import add_league, describe, populate
from scripts.load.positions import record_positions
from scripts.load.site import LOG, empty_site
from scripts.load.traffic import OutOfMatchesError, offer

# PostgreSQL is still writing out the stored matches at first.
_WARM_UP = {"rate": 2, "seconds": 45}


@click.command(context_settings={"show_default": True})
@click.option("--players", default=100_000, type=click.IntRange(100))
@click.option("--rate", default=8.0, type=click.FloatRange(0.5), help="The first turns a second.")
@click.option("--steps", default=6, type=click.IntRange(1), help="How many rates to try.")
@click.option("--seconds", default=40, type=click.IntRange(5), help="How long each is offered.")
@click.option("--browsing", is_flag=True, help="Add drafts, and the polls of waiting pages.")
@click.option("--season", is_flag=True, help="Start a season with each rate.")
@click.option("--backup", is_flag=True, help="Let the daily backup begin with the test.")
@click.option("--release", is_flag=True, help="Run the last release's own test of the same work.")
def main(release: bool, **options) -> None:
    """Find how many turns a second a large site holds, with their pages, mail and deadlines."""
    if not release:
        _search(**options)
    elif any(options.pop(extra) for extra in ("browsing", "season", "backup")):
        raise click.UsageError("The release's test takes only sizes.")
    else:
        _ours, its = builds()
        (its.code / "build").mkdir(exist_ok=True)
        sizes = (f"--{name}={size}" for name, size in options.items())
        its.run("-m", "scripts.load", *sizes, cwd=its.code)


def _search(players, rate, steps, seconds, browsing, season, backup) -> None:
    rng, began, outcomes = random.Random(1), time.monotonic(), []

    def say(text: str) -> None:
        click.echo(f"{text} ({time.monotonic() - began:.0f} s)")

    with empty_site() as site:
        positions = record_positions(site.world, site.connection)
        unused = populate(site.connection, positions, players, rng)
        leagues = [
            add_league(site.world.site, players, rng) if season else None for _ in range(steps)
        ]
        say(f"Stored {describe(site.connection)}")
        with site.running(backup):
            click.echo(report.HEADING)
            try:
                offer(site, unused, rng=rng, **_WARM_UP)
                for league_id in leagues:
                    outcomes.append(offer(site, unused, rate, seconds, rng, league_id, browsing))
                    is_over = backup and daily_backup_path(site.world.site).exists()
                    click.echo(report.line(outcomes[-1]) + " (the backup is over)" * is_over)
                    rate = next_rate(outcomes)
            except OutOfMatchesError:
                click.echo("Too few unused matches are left to go on: give more --players.")
            click.echo("\n".join(report.summary(outcomes)))
            web, worker = (peak_megabytes(one.child.pid) for one in (site.server, site.worker))
            click.echo(f"Peak memory, in MB: web {web:.0f}, worker {worker:.0f}.")
    say(f"The processes' log is {LOG}")


if __name__ == "__main__":
    main()
