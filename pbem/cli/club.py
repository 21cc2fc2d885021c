"""`pbem site`"""

import sys

import click

from pbem.cli.startup import command_site
from pbem.club import KEYS, LONGEST_TEXT, set_club_value
from pbem.errors import RefusedError
from pbem.text.plain import decoded

_MOST_BYTES = 4 * LONGEST_TEXT + 4


@click.group("site")
def site_commands() -> None:
    """Set the site's name, its texts, and who may see it."""


@site_commands.command("set", context_settings={"ignore_unknown_options": True})
@click.argument("key", type=click.Choice(KEYS, case_sensitive=False))
@click.argument("value")
def set_value(key: str, value: str) -> None:
    """Set one value. "-" reads it from standard input, and "" removes it.

    The texts are Markdown. The visibility is public, unlisted or members.
    """
    if value == "-":
        content = sys.stdin.buffer.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise RefusedError(f"that is more than {LONGEST_TEXT:,} characters: shorten it")
        if not (value := decoded(content)).strip():
            raise RefusedError(
                f'standard input is empty: to remove the {key}, give "" as the value'
            )
    with command_site().db.writing() as session:
        set_club_value(session, key, value)
