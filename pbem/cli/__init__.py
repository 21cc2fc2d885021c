"""The `pbem` command. Results go to standard output, and all else to standard error."""

import sys
from collections.abc import Sequence
from typing import NoReturn

import click
from sqlalchemy.exc import OperationalError

from pbem.cli.clocks import clocks
from pbem.cli.demo import demo
from pbem.cli.leagues import league_commands
from pbem.cli.mail import doctor, receive
from pbem.cli.matches import match_commands
from pbem.cli.players import player
from pbem.cli.records import replay, verify
from pbem.cli.serving import serve, worker
from pbem.cli.upkeep import adopt_secret, backup, check, restore
from pbem.players.profiles import one_line
from pbem.store.errors import RefusedError


@click.group(
    commands=[
        serve,
        worker,
        demo,
        match_commands,
        league_commands,
        clocks,
        player,
        receive,
        doctor,
        backup,
        restore,
        check,
        adopt_secret,
        replay,
        verify,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="pbem")
def pbem() -> None:
    """A play-by-email server for board games."""


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    try:
        sys.exit(pbem.main(arguments, "pbem", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "pbem"
        _fail(f"{error.format_message().rstrip('.')}. See `{command} --help`.", 2)
    except click.Abort:
        sys.exit(130)
    except OperationalError as error:
        _fail(f"the database failed ({error.orig}): check PBEM_DATABASE_URL and the disk")
    except (RefusedError, click.ClickException, OSError) as error:
        _fail(str(error))


def _fail(message: str, status: int = 1) -> NoReturn:
    click.echo(f"pbem: {one_line(message)}", err=True)
    sys.exit(status)
