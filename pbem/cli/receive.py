"""`pbem receive`"""

import json
import sys

import click
from sqlalchemy.exc import SQLAlchemyError

from pbem.cli.startup import command_site, start_logging
from pbem.errors import RefusedError
from pbem.mail.incoming import receiving
from pbem.text.plain import one_line
from pbem.text.raw_mail import LARGEST_MAIL

_TRY_AGAIN = 75


@click.command()
@click.option("--dry-run", is_flag=True, help="Only read it, and change nothing.")
def receive(dry_run: bool) -> int:
    """Handle one raw mail from standard input."""
    start_logging()
    raw = sys.stdin.buffer.read(LARGEST_MAIL + 1)
    try:
        reading = receiving.receive(command_site(), raw, dry_run)
    except (RefusedError, SQLAlchemyError, OSError) as error:
        click.echo(f"pbem: try this mail again later: {one_line(str(error))[:300]}", err=True)
        return _TRY_AGAIN
    moves = [str(move) for part in reading.reply.parts for move in part.moves]
    guesses = [list(map(str, one)) for part in reading.reply.parts for one in part.suggestions]
    suggested = {"suggested": guesses[0]} if len(guesses) == 1 else {}
    click.echo(json.dumps({"kind": reading.kind, "moves": moves, **suggested}))
    return 0
