"""The little of a Session that a move needs, at a third of its cost.

SQLAlchemy still writes the SQL and converts the values, but only once for each statement. Rows are
plain objects, and a commit writes the attributes that have changed. It selects only whole rows of
one table, and is quick only for statements that are built once, with `bindparam`.

It does not notice a JSON value that is changed in place: assign a new one. `get` needs an `id`.
"""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import Any

from sqlalchemy import JSON, Boolean, DateTime, Dialect, Table, bindparam, select
from sqlalchemy.engine.interfaces import DBAPICursor
from sqlalchemy.types import TypeEngine

from pbem.store.tables import Row

Values = dict[str, Any]
Converter = Callable[[Any], Any]


class Rows(list[Any]):
    def first(self) -> Any:
        return self[0] if self else None


class LightSession:
    def __init__(self, cursor: DBAPICursor, dialect: Dialect) -> None:
        self._cursor = cursor
        self._dialect = dialect
        self._new: list[Any] = []
        self._known: dict[tuple[Table, tuple[Any, ...]], tuple[Any, Values]] = {}
        """Each row by its key, with its values as the database has them."""

    def get(
        self,
        model: Any,
        key: object,
        with_for_update: bool | None = None,
        populate_existing: bool = False,
    ) -> Any:
        known = self._known.get((model.__table__, (key,)))
        if known and not with_for_update:
            return known[0]
        return self.exec(_by_id(model.__table__, bool(with_for_update)), params={"id": key}).first()

    def exec(self, statement: Any, params: Mapping[str, Any] | None = None) -> Rows:
        table = _table_of(statement)
        self.flush(table)
        self._run(statement, params or {})
        names, converters = _reading(table, self._dialect)
        rows = Rows()
        for fetched in self._cursor.fetchall():
            values = dict(zip(names, fetched, strict=True))
            for name, convert in converters:
                values[name] = None if values[name] is None else convert(values[name])
            rows.append(self._remember(table, SimpleNamespace(**values), values))
        return rows

    def add(self, row: Any) -> None:
        self._new.append(row)

    def flush(self, only: Table | None = None) -> None:
        """New rows go in the order of their adding, so each finds those that it refers to."""
        if only is None or any(row.__table__ is only for row in self._new):
            while self._new:
                self._insert(self._new.pop(0))
        for (table, _key), (row, stored) in self._known.items():
            if only is None or table is only:
                now = vars(row)
                changed = {name: now[name] for name, value in stored.items() if now[name] != value}
                if changed:
                    self._run(_update(table, tuple(changed)), {**changed, "own_id": stored["id"]})
                    stored.update(changed)

    def _insert(self, row: Any) -> None:
        table, values = row.__table__, vars(row)
        self._run(_insertion(table, values.get("id", "") is None), values)
        if values.get("id", "") is None:
            values["id"] = self._cursor.fetchall()[0][0]
        self._remember(
            table, row, {name: values[name] for name in _reading(table, self._dialect)[0]}
        )

    def _remember(self, table: Table, row: Any, values: Values) -> Any:
        key = tuple(values[name] for name in _key_names(table))
        return self._known.setdefault((table, key), (row, values))[0]

    def _run(self, statement: Any, given: Mapping[str, Any]) -> None:
        sql, parameters, by_position = _compiled(statement, self._dialect)
        values = [convert(given.get(name, default)) for name, default, convert in parameters]
        names = (name for name, _default, _convert in parameters)
        self._cursor.execute(sql, values if by_position else dict(zip(names, values, strict=True)))


@lru_cache(maxsize=500)
def _compiled(
    statement: Any, dialect: Dialect
) -> tuple[str, list[tuple[str, Any, Converter]], bool]:
    compiled = statement.compile(dialect=dialect)
    binds = (
        (name, compiled.binds[name])
        for name in compiled.positiontup or compiled.bind_names.values()
    )
    parameters = [
        (name, bind.value, bind.type.dialect_impl(dialect).bind_processor(dialect) or _unchanged)
        for name, bind in binds
    ]
    return str(compiled), parameters, dialect.positional


@lru_cache(maxsize=500)
def _table_of(statement: Any) -> Any:
    return Row.metadata.tables[statement.selected_columns[0].table.name]


@lru_cache(maxsize=100)
def _reading(table: Table, dialect: Dialect) -> tuple[list[str], list[tuple[str, Converter]]]:
    def converter(kind: TypeEngine[Any]) -> Converter | None:
        needs_one = isinstance(getattr(kind, "impl_instance", kind), DateTime | JSON | Boolean)
        return kind.dialect_impl(dialect).result_processor(dialect, None) if needs_one else None

    converters = [(str(c.name), convert) for c in table.c if (convert := converter(c.type))]
    return [str(column.name) for column in table.c], converters


@cache
def _key_names(table: Table) -> list[str]:
    return [str(column.name) for column in table.primary_key]


@cache
def _by_id(table: Table, locking: bool) -> Any:
    one = select(table).where(table.c.id == bindparam("id"))
    return one.with_for_update() if locking else one


@cache
def _insertion(table: Table, numbered: bool) -> Any:
    values: Values = {
        c.name: bindparam(c.name) for c in table.c if not (numbered and c.name == "id")
    }
    insertion = table.insert().values(values)
    return insertion.returning(table.c.id) if numbered else insertion


@cache
def _update(table: Table, names: tuple[str, ...]) -> Any:
    own = table.update().where(table.c.id == bindparam("own_id"))
    return own.values({name: bindparam(name) for name in names})


def _unchanged(value: Any) -> Any:
    return value
