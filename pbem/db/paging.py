"""A long list, one page at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sqlmodel import Session, func, select
from sqlmodel.sql.expression import Select, SelectOfScalar

Item = TypeVar("Item")


@dataclass(frozen=True)
class Paged(Generic[Item]):
    items: Sequence[Item]
    number: int
    """The page's number, from 1."""
    last: int

    @property
    def nearby(self) -> list[int]:
        """The pages to link to: all of a few, or else the first, the last and the neighbours."""
        if self.last <= 6:
            return list(range(1, self.last + 1))
        middle = min(max(self.number, 3), self.last - 2)
        return [1, middle - 1, middle, middle + 1, self.last]


def page_of(items: Sequence[Item], number: int, size: int) -> Paged[Item]:
    """Return that page of the items, or the nearest that there is."""
    number, last = _nearest_and_last(number, len(items), size)
    return Paged(items[(number - 1) * size : number * size], number, last)


def page_of_rows(
    session: Session, query: Select[*tuple[Any, ...]] | SelectOfScalar[Any], number: int, size: int
) -> Paged[Any]:
    """Like `page_of`, for an ordered query. Only that page is loaded."""
    count = session.exec(select(func.count()).select_from(query.order_by(None).subquery())).one()
    number, last = _nearest_and_last(number, count, size)
    rows = session.exec(query.offset((number - 1) * size).limit(size)).all() if count else []
    return Paged(rows, number, last)


def _nearest_and_last(number: int, count: int, size: int) -> tuple[int, int]:
    last = max(1, math.ceil(count / size))
    return min(max(number, 1), last), last
