"""The backup file: gzipped lines of JSON.

Tables are found by reflection and none is hard-coded, so this works for any revision on either
database.
"""

import base64
import errno
import gzip
import json
import os
import re
import tempfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Any

from sqlalchemy import Column, Connection, DateTime, LargeBinary, MetaData, Table, func, select

from pbem.db.schema import revision_of
from pbem.errors import RefusedError

FORMAT = 1
_BATCH = 500
_LONGEST_HEADING = 2**16
_CACHES = {"snapshot"}
Rest = Callable[[], None]
"""It is called after each batch of rows, and may leave the machine to others for a moment."""


@dataclass(frozen=True)
class Heading:
    revision: str
    secret: str
    at: str


def no_rest() -> None:
    pass


def write_archive(
    connection: Connection, secret: str, now: datetime, path: Path, rest: Rest = no_rest
) -> None:
    """Write a backup file. It appears once it has been read back. Only its owner can read it."""
    heading: dict[str, Any] = {
        "pbem_backup": FORMAT,
        "revision": revision_of(connection),
        "secret": secret,
        "at": now.isoformat(),
    }
    encoder = json.JSONEncoder(default=_to_json, check_circular=False, separators=(",", ":"))
    written = 0
    handle, draft = tempfile.mkstemp(prefix=".unfinished-", dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            with gzip.open(file, "wt", compresslevel=3, encoding="utf-8") as lines:
                for item in chain([heading], _contents(connection), [{"end": True}]):
                    written += len(item.get("rows", ()))
                    lines.write(encoder.encode(item) + "\n")
                    rest()
            file.flush()
            os.fsync(file.fileno())
        _require_readable(Path(draft), written, path, rest)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def read_archive(path: Path) -> tuple[Heading, Iterator[Any]]:
    items = _items(path)
    match next(items, None):
        case {"pbem_backup": int(version)} if version > FORMAT:
            raise RefusedError(f"{path} is from a newer pbem: upgrade pbem, and restore it then")
        case {"pbem_backup": 1, "revision": str(revision), "secret": str(secret), "at": str(at)}:
            if re.fullmatch(r"(?!0000)[0-9]{4}", revision):
                return Heading(revision, secret, at), items
    raise _damaged(path)


def rows_in(path: Path, rest: Rest = no_rest) -> Counter[str]:
    """Read a whole backup, and return how many rows each table has."""
    counts = Counter[str]()
    for item in read_archive(path)[1]:
        counts[item["table"]] += len(item["rows"])
        rest()
    return counts


def load_rows(connection: Connection, items: Iterator[Any]) -> None:
    """Insert an archive's rows. The tables must be empty, and at the archive's own revision."""
    tables = {table.name: table for table in tables_of(connection)}
    for item in items:
        table = tables[item["table"]]
        columns = [table.c[name] for name in item["columns"]]
        rows = [
            {
                column.name: _from_json(column, cell)
                for column, cell in zip(columns, row, strict=True)
            }
            for row in item["rows"]
        ]
        connection.execute(table.insert(), rows)
    if connection.dialect.name == "postgresql":
        for table in tables.values():
            _advance_id_sequence(connection, table)


def tables_of(connection: Connection) -> list[Table]:
    """Return the database's tables, each after those that it refers to."""
    found = MetaData()
    found.reflect(connection)
    return [table for table in found.sorted_tables if table.name != "alembic_version"]


def _advance_id_sequence(connection: Connection, table: Table) -> None:
    if "id" in table.c and table.c.id.autoincrement is True:
        sequence = func.pg_get_serial_sequence(f'"{table.name}"', "id")
        connection.execute(select(func.setval(sequence, func.max(table.c.id))))


def _require_readable(draft: Path, written: int, path: Path, rest: Rest) -> None:
    with suppress(RefusedError):
        if rows_in(draft, rest).total() == written:
            return
    raise OSError(errno.EIO, "it does not read back as it was written", str(path))


def _contents(connection: Connection) -> Iterator[dict[str, Any]]:
    for table in tables_of(connection):
        columns = [column for column in table.c if column.name not in _CACHES]
        every = select(*columns).order_by(*table.primary_key).execution_options(yield_per=_BATCH)
        for rows in connection.execute(every).partitions(_BATCH):
            yield {
                "table": table.name,
                "columns": [c.name for c in columns],
                "rows": list(map(tuple, rows)),
            }


def _items(path: Path) -> Iterator[Any]:
    try:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            item = None
            # Some other file is refused by its start. Reading to the end makes gzip check its sum.
            for item in map(json.loads, chain([lines.readline(_LONGEST_HEADING)], lines)):
                if item != {"end": True}:
                    yield item
            if item != {"end": True}:
                raise _damaged(path)
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, RecursionError):
        raise _damaged(path) from None


def _damaged(path: Path) -> RefusedError:
    return RefusedError(f"{path} is not a whole backup: give a file that `pbem backup` wrote")


def _to_json(value: datetime | bytes) -> str:
    if isinstance(value, datetime):
        # SQLite's times have no zone. There are millions, and this is the quick way to add it.
        return value.astimezone(UTC).isoformat() if value.tzinfo else value.isoformat() + "+00:00"
    return base64.b64encode(value).decode()


def _from_json(column: Column[Any], cell: Any) -> Any:
    if cell is None:
        return None
    if isinstance(column.type, DateTime):
        return datetime.fromisoformat(cell)
    return base64.b64decode(cell) if isinstance(column.type, LargeBinary) else cell
