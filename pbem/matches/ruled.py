"""What a league's rulings have done to a result, and which places count after that."""

from typing import NamedTuple

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from pbem.db.tables import RuledResult, Ruling, RulingKind


class Ruled(NamedTuple):
    """A `RuledResult`, with what its ruling says."""

    kind: str
    fixture_id: int | None
    match_id: str | None
    successor_id: str | None
    ruling_kind: str | None
    reason: str
    places: list[int] | None


def ruled_results(session: Session, which: ColumnElement[bool] | bool) -> list[Ruled]:
    """Return those that meet the condition, oldest first."""
    rows = select(RuledResult, Ruling).outerjoin(Ruling).where(which)
    return [
        Ruled(
            row.kind,
            row.fixture_id,
            row.match_id,
            row.successor_id,
            ruling.kind if ruling else None,
            ruling.reason if ruling else "",
            ruling.details["places"] if row.kind == RulingKind.SET_RESULT else None,
        )
        for row, ruling in session.exec(rows.order_by(col(RuledResult.id)))
    ]


def places_that_count(own: list[int] | None, ruled: Ruled | None) -> list[int] | None:
    """Return a result's `own` places, unless its newest ruling has set others, or struck it."""
    return own if ruled is None or ruled.kind == RulingKind.UNDO else ruled.places
