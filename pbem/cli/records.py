"""`pbem replay` and `pbem verify`, which need no site."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from typing import BinaryIO

import click

from pbem.errors import RefusedError
from pbem.matches import records
from pbem.matches.records import RecordError
from pbem.text.plain import decoded

LARGEST_FILE = 100 * 2**20
_MOST_UNREADABLE = 100
_BLANK = re.compile(r"[\s\ufeff]*")
_NEXT_RECORD = re.compile(r"\n(?=\{)")


@click.command()
@click.argument("file", type=click.File("rb"))
def replay(file: BinaryIO) -> int:
    """Play one record, or one a line, through the rules."""
    faults = 0
    for number, record in enumerate(_read(file), 1):
        try:
            result = records.replay(_raise_if_unreadable(record))
        except RecordError as error:
            click.echo(json.dumps({"error": str(error), "entry": error.entry}))
            faults += 1
            continue
        click.echo(json.dumps(asdict(result)))
        if isinstance(record, dict) and (disagreement := result.disagreement(record)):
            click.echo(f"record {number}: {disagreement}", err=True)
            faults += 1
    return 1 if faults else 0


@click.command()
@click.argument("file", type=click.File("rb"))
def verify(file: BinaryIO) -> None:
    """Check that a finished match's dice and shuffles came from its promised seed."""
    for number, record in enumerate(_read(file), 1):
        try:
            count = records.verify(_raise_if_unreadable(record))
        except RecordError as error:
            raise RefusedError(f"record {number} fails: {error}") from None
        click.echo(f"The seed fits its hash, and gives all {count} chance entries.")


def _raise_if_unreadable(record: object) -> object:
    if isinstance(record, RecordError):
        raise record
    return record


def _read(file: BinaryIO) -> Iterator[object]:
    """Yield each record in the file, in any layout, or a `RecordError` for an unreadable one."""
    content = file.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise RefusedError(f"the file is over {LARGEST_FILE >> 20} MB: split it between records")
    text = decoded(content)
    position = _after_blanks(text, 0)
    if position == len(text):
        raise RefusedError(
            "the file is empty: give it a record, such as `pbem match export` prints"
        )
    unreadable = 0
    while position < len(text):
        try:
            value, position = json.JSONDecoder().raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            # Each error is slow, as it counts the lines from the start of the file.
            if (unreadable := unreadable + 1) > _MOST_UNREADABLE:
                raise RefusedError(
                    f"over {_MOST_UNREADABLE} lines are not JSON: is this a file of records?"
                ) from None
            value = RecordError(f"this is not JSON: {error}")
            following = _NEXT_RECORD.search(text, position)
            position = following.end() if following else len(text)
        yield from value if isinstance(value, list) and value else [value]
        position = _after_blanks(text, position)


def _after_blanks(text: str, position: int) -> int:
    blanks = _BLANK.match(text, position)
    return blanks.end() if blanks else position
