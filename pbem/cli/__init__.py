"""The `pbem` command. Results go to standard output, and all else to standard error."""

import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import NoReturn

import click

_COMMANDS = {
    "adopt-secret": ("upkeep.adopt_secret", "Take up a new secret, which voids all links."),
    "backup": ("upkeep.backup", "Write the whole site to one file."),
    "check": ("upkeep.check", "Replay every match, and name each that disagrees."),
    "clocks": ("clocks.clocks", "Stop, restart or extend every clock on the site."),
    "demo": ("demo.demo", "Serve a throwaway site, with a league and matches."),
    "doctor": ("doctor.doctor", "Test the settings, and say how to mend what fails."),
    "game": ("games.game_commands", "List, check and try the installed games."),
    "league": ("leagues.league_commands", "Start and inspect leagues."),
    "match": ("matches.match_commands", "Start and inspect matches."),
    "player": ("players.player", "Help a player."),
    "receive": ("receive.receive", "Handle one raw mail from standard input."),
    "replay": ("records.replay", "Play one record, or one a line, through the rules."),
    "restore": ("upkeep.restore", "Fill an empty site, on either database, from a backup."),
    "serve": ("serving.serve", "Serve the site, and run the worker."),
    "setup": ("setup.setup", "Put a site online: ask, try the mail, and write its files."),
    "site": ("club.site_commands", "Set the site's name, its texts, and who may see it."),
    "verify": ("records.verify", "Check a finished match's dice and shuffles."),
    "worker": ("working.worker", "Run only the deadlines and the mail."),
}
"""For each name, where it is in `pbem.cli`, and its line in the help."""


class _LazyGroup(click.Group):
    """Imports only the command that is run, so that each starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, name = _COMMANDS[cmd_name][0].split(".")
        command: click.Command = getattr(_loaded(f"pbem.cli.{module}"), name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, line) for name, (_place, line) in _COMMANDS.items()])


def _loaded(module: str) -> ModuleType:
    if module not in sys.modules:
        # An import makes little garbage, so collecting during it only takes time.
        gc.disable()
        import_module("pbem.gamekit.packages").skip_unreadable_entry_points()
        import_module(module)
        gc.freeze()
        gc.enable()
    return sys.modules[module]


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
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
    # These are too slow to load for `--help`.
    from sqlalchemy.exc import OperationalError, ProgrammingError

    from pbem.db.engine import DamagedError
    from pbem.errors import RefusedError
    from pbem.gamekit.registry import MissingGameError
    from pbem.matches.context import BrokenMatchError

    if isinstance(error, DamagedError):
        _fail(f"the database is damaged ({error.orig}): `pbem check` says what to do")
    if isinstance(error, OperationalError | ProgrammingError):
        _fail(f"the database failed ({error.orig}): check PBEM_DATABASE_URL and the disk")
    is_about_a_game = isinstance(error, MissingGameError | BrokenMatchError)
    if is_about_a_game or isinstance(error, RefusedError | click.ClickException | OSError):
        _fail(str(error))
    raise error


def _fail(message: str, status: int = 1) -> NoReturn:
    from pbem.text.plain import one_line

    click.echo(f"pbem: {one_line(message)}", err=True)
    sys.exit(status)
