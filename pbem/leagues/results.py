"""Each fixture's result, worked out from its rulings, its match, a walkover and absence."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, String, cast
from sqlmodel import Session, col, func, or_, select

from pbem.db.tables import (
    Fixture,
    Incident,
    IncidentKind,
    Match,
    RuledResult,
    RulingKind,
    Seat,
    Turn,
)
from pbem.gamekit.moves import places as ranked
from pbem.matches.attendance import Attendance, attendances
from pbem.matches.context import WAYS_OUT
from pbem.matches.ruled import Ruled, places_that_count, ruled_results

_NOT_PLAYED_OUT = (IncidentKind.FORFEITED, IncidentKind.WITHDRAWN)


class Status(StrEnum):
    WAITING = auto()
    RUNNING = auto()
    DONE = auto()
    VOID = auto()


class Forfeit(NamedTuple):
    """A seat that was lost on time."""

    match_id: str
    player_id: int
    at: datetime


@dataclass(slots=True)
class Result:
    """A fixture as it stands. Its lists are by seat, and its keys are the ids of entries."""

    id: int
    entries: list[int]
    division_id: int = 0
    slot: str = ""
    match_id: str | None = None
    decided_at: datetime | None = None
    status: Status = Status.WAITING
    places: list[int] | None = None
    """Those that count."""
    own_places: list[int] | None = None
    """Those of its match or its walkover, whatever has been ruled."""
    ruled: Ruled | None = None
    players: dict[int, int] = field(default_factory=dict)
    """Who played for each entry. Without a seat, it names only those who have been replaced."""
    unseated: tuple[int, ...] = ()
    """The entries that were out when its match began, and so had a bot in their seat."""
    gone: dict[int, str] = field(default_factory=dict)
    """The `IncidentKind` by which each entry left it."""
    absent: tuple[int, ...] = ()
    """The entries that stayed, but left their turns to the bot."""
    misses: list[int] | None = None
    forfeits: tuple[Forfeit, ...] = ()
    """Those that no ruling has overruled."""

    @property
    def is_open(self) -> bool:
        return self.status in (Status.WAITING, Status.RUNNING)

    @property
    def is_set(self) -> bool:
        """Whether a ruling has set its places."""
        return self.ruled is not None and self.ruled.kind == RulingKind.SET_RESULT

    @property
    def withdrawn(self) -> list[int]:
        """The entries that lost their seats by being out."""
        return [entry for entry, how in self.gone.items() if how == IncidentKind.WITHDRAWN]

    @property
    def is_walkover(self) -> bool:
        return len(self.withdrawn) >= len(self.entries) - 1

    @property
    def was_played(self) -> bool:
        """Whether it has a result that was set, or that someone turned up for."""
        has_result = self.places and (self.match_id or self.is_set)
        return bool(has_result) and not all(map(self.is_missed_by, self.entries))

    def is_given_up_by(self, entry: int) -> bool:
        """Return whether the entry lost it on time or by being out, and that is not overruled."""
        if self.gone.get(entry) not in _NOT_PLAYED_OUT:
            return False
        if not (self.is_set and self.places):
            return True
        places = dict(zip(self.entries, self.places, strict=True))
        return all(place < places[entry] for one, place in places.items() if one not in self.gone)

    def is_missed_by(self, entry: int) -> bool:
        """Return whether the entry gave it up or was absent. A set result is taken as played."""
        return not self.is_set and (entry in self.absent or self.is_given_up_by(entry))


class _SeatFacts(NamedTuple):
    player_id: int | None
    place: int | None
    misses: int
    left_by: str | None
    forfeit: Forfeit | None
    attendance: Attendance | None
    never_moved: bool
    """Set only if the season's last day has ended its match."""


def load_results(session: Session, *which: ColumnElement[bool]) -> list[Result]:
    """Return the results of the fixtures that meet the conditions, in the schedule's order."""
    ruled = defaultdict(list)
    wanted = col(RuledResult.fixture_id).in_(select(Fixture.id).where(*which))
    for one in ruled_results(session, wanted):
        ruled[one.fixture_id].append(one)
    replaced = [one.match_id for own in ruled.values() for one in own if _keeps_forfeits(one)]
    seats = _seats(session, select(Fixture.match_id).where(*which))
    if replaced:
        seats |= _seats(session, replaced)
    # A division can have thousands, so these are plain rows, and the rare columns come apart.
    is_rare = or_(
        cast(Fixture.given_away_by, String) != "[]", cast(Fixture.played_by, String) != "{}"
    )
    rare = {row.id: row for row in session.exec(select(Fixture).where(*which, is_rare))}
    rows = select(Fixture.id, Fixture.entries, Fixture.division_id, Fixture.slot).add_columns(
        col(Fixture.match_id), func.coalesce(Fixture.decided_at, Match.ended_at)
    )
    rows = rows.outerjoin(Match).where(*which).order_by(col(Fixture.id))
    results = [Result(*row) for row in session.connection().execute(rows).all()]
    for result in results:
        if result.match_id or result.decided_at or result.id in ruled:
            _work_out(result, rare.get(result.id), ruled.get(result.id, ()), seats)
    return results


def _work_out(
    result: Result,
    row: Fixture | None,
    rulings: Sequence[Ruled],
    seats: Mapping[str, list[_SeatFacts]],
) -> None:
    """Fill in a fixture's result. It needs its `row` if it was given away or has been handed on."""
    if row:
        result.players = {int(entry): player for entry, player in row.played_by.items()}
    if result.match_id:
        _add_match(result, seats[result.match_id])
    elif row and (out := row.given_away_by):
        result.gone = dict.fromkeys(out, IncidentKind.WITHDRAWN)
        result.own_places = list(ranked([entry not in out for entry in result.entries]))

    result.ruled = ruled = rulings[-1] if rulings else None
    if ruled and ruled.kind == RulingKind.REPLAY:
        ruled = None  # It speaks of the match that it has replaced, and not of the present one.
    result.places = places_that_count(result.own_places, ruled)
    if result.places:
        result.status = Status.DONE
    elif result.decided_at:
        result.status = Status.VOID
    elif result.match_id:
        result.status = Status.RUNNING

    if result.gone or rulings:
        own = zip(result.entries, seats.get(result.match_id or "", ()), strict=False)
        standing = [seat for entry, seat in own if result.is_given_up_by(entry)]
        for earlier in filter(_keeps_forfeits, rulings):
            standing += seats.get(earlier.match_id or "", ())
        result.forfeits = tuple(seat.forfeit for seat in standing if seat.forfeit)


def _add_match(result: Result, seats: list[_SeatFacts]) -> None:
    for entry, seat in zip(result.entries, seats, strict=True):
        if seat.player_id:
            result.players[entry] = seat.player_id
        else:
            result.unseated += (entry,)
        if seat.left_by:
            result.gone[entry] = seat.left_by
        # A forfeit or the last day can end a match before anyone has missed three turns.
        own = seat.attendance or Attendance(0, 1)
        missed_all = own.missed == own.turns and any(one.forfeit for one in seats)
        if own.is_absent or missed_all or (seat.never_moved and not seat.left_by):
            result.absent += (entry,)
    result.own_places = [seat.place for seat in seats if seat.place] or None
    result.misses = [seat.misses for seat in seats]


def _keeps_forfeits(ruled: Ruled) -> bool:
    """Return whether a match was replaced only as an undoing had left it without a result."""
    return ruled.kind == RulingKind.REPLAY and ruled.ruling_kind == RulingKind.UNDO


def _seats(session: Session, matches: Any) -> dict[str, list[_SeatFacts]]:
    """Return what became of each seat, by its match. `matches` is ids, or a query for them."""
    which = col(Seat.match_id).in_(matches)
    ends = select(Incident.match_id, Incident.seat, Incident.kind, Incident.at).where(
        col(Incident.match_id).in_(matches),
        col(Incident.kind).in_((*WAYS_OUT, IncidentKind.LAST_DAY)),
    )
    incidents = session.exec(ends.order_by(col(Incident.id))).all()
    last = {(match_id, number): (kind, at) for match_id, number, kind, at in incidents}
    is_any_cut_short = any(kind == IncidentKind.LAST_DAY for kind, _at in last.values())
    idle = _idle_until_the_last_day(session, which) if is_any_cut_short else set()
    rows = select(Seat.match_id, Seat.number, Seat.player_id, Seat.place).where(which)
    every = rows.add_columns(col(Seat.misses), col(Seat.leave_order)).order_by(col(Seat.number))
    counted, found = attendances(session, which), defaultdict(list)
    for match_id, number, player_id, place, misses, has_left in (
        session.connection().execute(every).all()
    ):
        key = match_id, number
        how, at = last.get(key, (None, None)) if has_left else (None, None)
        forfeit = Forfeit(match_id, player_id, at) if at and how == IncidentKind.FORFEITED else None
        found[match_id].append(
            _SeatFacts(player_id, place, misses, how, forfeit, counted.get(key), key in idle)
        )
    return found


def _idle_until_the_last_day(session: Session, which: ColumnElement[bool]) -> set[tuple[str, int]]:
    """Return the seats that had not moved when that ended their match, by match and number."""
    on_the_last_day = select(Incident.match_id).where(
        Incident.match_id == Seat.match_id, Incident.kind == IncidentKind.LAST_DAY
    )
    moves = select(Turn.id).where(Turn.seat_id == Seat.id, col(Turn.begun))
    seats = select(Seat.match_id, Seat.number).where(which, on_the_last_day.exists())
    return {(match_id, number) for match_id, number in session.exec(seats.where(~moves.exists()))}
