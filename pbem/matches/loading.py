"""Reading matches with their seats, players and open turns, in one statement."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Select, select
from sqlmodel import Session, and_, col, func, or_

from pbem.db.tables import ChatMessage, Incident, LogEntry, Match, Player, Seat, SitePause, Turn
from pbem.players.pauses import FOREVER

Query = Select[*tuple[Any, ...]]
_IS_OPEN_TURN = and_(
    Turn.match_id == Match.id, Turn.seat_id == Seat.id, col(Turn.ended_at).is_(None)
)
_HOLDS_FOR_MATCH = or_(col(SitePause.match_id).is_(None), SitePause.match_id == Match.id)
_LATEST = (
    select(func.max(Incident.step)).where(col(Incident.match_id) == Match.id),
    select(func.max(ChatMessage.id)).where(col(ChatMessage.match_id) == Match.id),
    select(func.max(func.coalesce(SitePause.ends_at, FOREVER))).where(_HOLDS_FOR_MATCH),
)
_EVERYTHING = (
    select(Seat, Player, Turn, Match, LogEntry, *(last.scalar_subquery() for last in _LATEST))
    .select_from(Match)
    .outerjoin(LogEntry, and_(LogEntry.match_id == Match.id, LogEntry.step == Match.step - 1))
    .outerjoin(Seat, col(Seat.match_id) == Match.id)
    .outerjoin(Player, col(Player.id) == Seat.player_id)
    .outerjoin(Turn, _IS_OPEN_TURN)
    .order_by(col(Seat.number))
)


@dataclass
class Loaded:
    """A match as it was loaded. While this refers to a row, the session finds it without SQL."""

    row: Match
    last_entry: LogEntry | None
    last_incident_step: int | None
    last_message_id: int | None
    last_pause_end: datetime | None
    """These three spare most pages and mails the queries that would find nothing."""
    seats: list[Seat] = field(default_factory=list)
    players: list[Player | None] = field(default_factory=list)
    turns: dict[int, Turn] = field(default_factory=dict)


def matches_where(*conditions: ColumnElement[bool] | bool) -> Query:
    """Return a query for `load_matches`. The conditions must not choose among a match's seats."""
    return _EVERYTHING.where(and_(*conditions))


def load_matches(session: Session, query: Query, **values: object) -> list[Loaded]:
    found: dict[str, Loaded] = {}
    for seat, player, turn, row, *latest in session.execute(query, values):
        loaded = found.setdefault(row.id, Loaded(row, *latest))
        if seat:
            loaded.seats.append(seat)
            loaded.players.append(player)
        if turn:
            loaded.turns[seat.number] = turn
    return list(found.values())
