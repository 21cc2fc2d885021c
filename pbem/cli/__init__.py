"""The `pbem` command. Results go to standard output, and all else to standard error."""

import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from pbem.cli.commands import LazyGroup


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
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
    except Exception as error:
        _explain(error)


def _explain(error: Exception) -> NoReturn:
    """Fail with one line if the operator can mend the error. Raise any other again."""
    from sqlalchemy.exc import (
        OperationalError,
        ProgrammingError,
    )  # These are too slow to load for `--help`.

    from pbem.db.engine import DamagedError
    from pbem.errors import RefusedError
    from pbem.gamekit.registry import MissingGameError

    if isinstance(error, DamagedError):
        _fail(f"the database is damaged ({error.orig}): `pbem check` says what to do")
    if isinstance(error, OperationalError | ProgrammingError):
        _fail(f"the database failed ({error.orig}): check PBEM_DATABASE_URL and the disk")
    if isinstance(error, RefusedError | MissingGameError | click.ClickException | OSError):
        _fail(str(error))
    raise error


def _fail(message: str, status: int = 1) -> NoReturn:
    from pbem.text.plain import one_line

    click.echo(f"pbem: {one_line(message)}", err=True)
    sys.exit(status)
