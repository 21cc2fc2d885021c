"""`pbem backup`, `restore`, `check` and `adopt-secret`"""

from contextlib import closing
from pathlib import Path

import click

from pbem import site as sites
from pbem.accounts.links import mail_new_links_to_all
from pbem.cli.startup import command_settings, existing_settings, existing_site, undamaged
from pbem.db.engine import Database
from pbem.errors import RefusedError
from pbem.upkeep import backups, restoring
from pbem.upkeep.consistency import check_all


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write the whole site to one file, its secret included. The site may be running."""
    try:
        backups.back_up(existing_site(), file)
    except OSError as error:
        raise RefusedError(
            f"cannot write {file} ({error.strerror}): choose another place"
        ) from None


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Fill an empty site, on either database, from a backup."""
    restoring.restore(command_settings(), file)


@click.command()
def check() -> int:
    """Replay every match, and name each that disagrees with what is stored."""
    count = faults = 0
    for match_id, fault in check_all(undamaged(existing_site())):
        count += 1
        if fault:
            faults += 1
            click.echo(f"{match_id}: {fault}")
    click.echo(f"Matches checked: {count}. With a fault: {faults}.", err=True)
    return 1 if faults else 0


@click.command("adopt-secret")
@click.confirmation_option(
    prompt="Every link that was mailed with another secret stops working. Go on?"
)
def adopt_secret() -> None:
    """Make the present secret the site's own, after the old one was lost or leaked."""
    settings = existing_settings()
    with closing(Database(settings.database_url)) as db, db.writing() as session:
        sites.adopt_secret(session, settings.secret)
    mail_new_links_to_all(existing_site())
