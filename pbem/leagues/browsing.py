"""Looking at one division, without loading the others or its whole schedule."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlmodel import Session, col, func, select

from pbem.db.tables import Division, Entry, Fixture, Match, Season
from pbem.leagues.context import LeagueContext


class Slot(NamedTuple):
    """Enough of a fixture to decide whether a page shows it."""

    id: int
    entries: list[int]
    status: str


def lowest_level(session: Session, season: Season) -> int:
    levels = select(func.max(Division.level)).where(Division.season_id == season.id)
    return session.exec(levels).one()


def schedule_of(session: Session, division: Division, first: Entry | None = None) -> list[Slot]:
    """Return the division's fixtures in their order, but with those of `first` in front."""
    own = select(Fixture.id, Fixture.entries, Fixture.status)
    own = own.where(Fixture.division_id == division.id).order_by(col(Fixture.id))
    slots, wanted = map(Slot._make, session.exec(own).all()), first and first.id
    return sorted(slots, key=lambda slot: wanted not in slot.entries)


def with_spectator_keys(
    session: Session, slots: Iterable[Slot]
) -> dict[int, tuple[Fixture, str | None]]:
    """Return these fixtures by id, each with its match's spectator key if it has begun."""
    wanted = col(Fixture.id).in_({slot.id for slot in slots})
    rows = session.exec(select(Fixture, Match.spectator_key).outerjoin(Match).where(wanted))
    return {fixture.id: (fixture, key) for fixture, key in rows}


def champions(league: LeagueContext, season: Season) -> dict[int, str]:
    """Return the names of an ended season's champions, by the player's id."""
    (top,) = league.results(season, Division.level == 1)
    return {entry.player_id: top.name(entry) for entry in top.champions()}
