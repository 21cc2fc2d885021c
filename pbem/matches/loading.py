"""Reading matches with their seats, players and open turns, in one statement."""

from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, Select, select
from sqlmodel import Session, and_, col, func

from pbem.db.tables import ChatMessage, Incident, LogEntry, Match, Player, Seat, Turn

Query = Select[*tuple[Any, ...]]
_IS_OPEN_TURN = and_(
    Turn.match_id == Match.id, Turn.seat_id == Seat.id, col(Turn.ended_at).is_(None)
)
_EVERYTHING = (
    select(
        Match,
        LogEntry,
        select(func.max(Incident.step)).where(col(Incident.match_id) == Match.id).label("incident"),
        select(func.max(ChatMessage.id)).where(col(ChatMessage.match_id) == Match.id).label("talk"),
        Seat,
        Player,
        Turn,
    )
    .select_from(Match)
    .outerjoin(LogEntry, and_(LogEntry.match_id == Match.id, LogEntry.step == Match.step - 1))
    .outerjoin(Seat, col(Seat.match_id) == Match.id)
    .outerjoin(Player, col(Player.id) == Seat.player_id)
    .outerjoin(Turn, _IS_OPEN_TURN)
    .order_by(col(Seat.number))
)


@dataclass
class Loaded:
    """A session forgets the rows that nothing refers to. It finds these without a query."""

    row: Match
    last_entry: LogEntry | None
    last_incident_step: int | None
    last_message_id: int | None
    seats: list[Seat] = field(default_factory=list)
    players: list[Player | None] = field(default_factory=list)
    turns: dict[int, Turn] = field(default_factory=dict)


def matches_where(*conditions: ColumnElement[bool] | bool) -> Query:
    """Return a query for `load_matches`. The conditions must not choose among a match's seats."""
    return _EVERYTHING.where(and_(*conditions))


def load_matches(session: Session, query: Query, **values: object) -> list[Loaded]:
    found: dict[str, Loaded] = {}
    for row, entry, incident, message, seat, player, turn in session.execute(query, values):
        loaded = found.setdefault(row.id, Loaded(row, entry, incident, message))
        if seat:
            loaded.seats.append(seat)
            loaded.players.append(player)
        if turn:
            loaded.turns[seat.number] = turn
    return list(found.values())
