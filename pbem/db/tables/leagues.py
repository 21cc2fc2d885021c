"""The tables of leagues: their members, seasons, rulings and ratings."""

from datetime import datetime
from enum import StrEnum, auto
from typing import Any

from sqlmodel import JSON, Field, Index, UniqueConstraint

from pbem.db.tables.base import NumberedRow, Row, SignedRow


class League(Row, table=True):
    id: str = Field(primary_key=True)
    name: str
    zone: str
    """The time zone in which the league's days end at midnight."""
    signup_key: str = Field(unique=True)
    terms: dict[str, Any] = Field(sa_type=JSON)
    """The `SeasonTerms` for the next season."""
    created_at: datetime
    starts_at: datetime | None = Field(default=None, index=True)
    """When the next season starts by itself."""
    start_changes: int = 0
    """How often an organiser has moved a start. Each new day that fails is news again."""
    closed: bool = False
    set_aside_until: datetime | None = None
    division_names: list[str] = Field(default=[], sa_type=JSON)
    """The divisions that a roster has set, top first. They keep their names and sizes."""


class Organiser(Row, table=True):
    league_id: str = Field(foreign_key="league.id", primary_key=True)
    player_id: int = Field(foreign_key="player.id", primary_key=True, index=True)
    accepted: bool = True
    """False while they have only been asked, which gives them no power."""
    leads: bool = True
    """Whether they may remove the other organiser."""
    note: str = ""
    """Their own words on the invitations that they send."""
    typed_address: str | None = None


class Membership(StrEnum):
    INVITED = auto()
    DECLINED = auto()
    ACTIVE = auto()
    WITHDRAWN = auto()
    DROPPED = auto()
    """The state of a member who is out for forfeits on time."""
    REMOVED = auto()
    """The state of a member whom an organiser has removed. Only an organiser can change it."""


NEVER_IN = (Membership.INVITED, Membership.DECLINED)


class Member(NumberedRow, SignedRow, table=True):
    """A player's membership of a league. Ids follow the order of the roster."""

    __table_args__ = (UniqueConstraint("league_id", "player_id"),)

    league_id: str = Field(foreign_key="league.id")
    player_id: int = Field(foreign_key="player.id", index=True)
    state: str
    typed_name: str | None = None
    typed_address: str | None = None
    """The address as an organiser typed it. It is the only one that organisers are shown."""
    sits_out: bool = False
    wants_standings: bool = True
    offer: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    """Another's place in the running season, which this member has been asked to take over."""
    wants_pairing: bool = False
    """Whether to find them opponents, where players would otherwise challenge each other."""
    next_level: int | None = None
    """The division of the coming season, if a roster or an organiser has chosen it."""
    invited_at: datetime | None = None
    answered_at: datetime | None = None
    """When they last said yes, no or something unclear, or chose whether to sit out."""


class Season(NumberedRow, table=True):
    __table_args__ = (UniqueConstraint("league_id", "number"),)

    league_id: str = Field(foreign_key="league.id")
    number: int
    terms: dict[str, Any] = Field(sa_type=JSON)
    started_at: datetime
    ends_at: datetime | None = None
    """The end of its last day, if it has one."""
    warned: bool = False
    credited_until: datetime | None = None
    """The time up to which site pauses have been added to `ends_at`."""
    standings_at: datetime
    due_at: datetime | None = Field(default=None, index=True)
    ended_at: datetime | None = None
    places_absent_last: bool = True
    """False for a season that began before there was that rule."""


class Division(NumberedRow, table=True):
    season_id: int = Field(foreign_key="season.id", index=True)
    level: int
    """The division's rank in its season, where 1 is the top."""
    due_at: datetime | None = Field(default=None, index=True)
    finished: bool = False
    name: str = ""
    at_risk: int = 0
    """How many its final table marked as in danger."""
    ended_under_old_rules: bool = False
    """If so, who was out and who won stay as they were told, until there is a ruling."""


class Entry(NumberedRow, table=True):
    """A place in a division. A substitute takes it over, with its points."""

    division_id: int = Field(foreign_key="division.id", index=True)
    player_id: int = Field(foreign_key="player.id", index=True)
    lot: int
    """A number drawn at the start, for the last tie-break. The lowest wins."""
    arrival: str | None = None
    """The `Arrival` that says why its player is in this division."""
    left_as: str | None = None
    """The `Membership` with which its player left in this season: withdrawn, or removed."""
    excused: list[str] = Field(default=[], sa_type=JSON)
    """The matches whose forfeit no longer counts against it."""
    returned_by: int | None = Field(default=None, foreign_key="ruling.id")
    """The set result that last put it back in. If that is undone, so are the matches it gave."""
    joined_at: list[str] = Field(default=[], sa_type=JSON)
    """Each time that its player has joined the season while it ran."""
    notes: dict[str, Any] = Field(default={}, sa_type=JSON)
    """What its format keeps about it."""
    told: dict[str, Any] = Field(default={}, sa_type=JSON)
    """How it stood when people were last told, so that each change is told once."""
    earlier_players: list[int] = Field(default=[], sa_type=JSON)


class Fixture(NumberedRow, table=True):
    """A match in the schedule. It holds no result: `leagues.results` works that out."""

    division_id: int = Field(foreign_key="division.id", index=True)
    entries: list[int] = Field(sa_type=JSON)
    """By seat."""
    slot: str = ""
    """Its format's own label."""
    match_id: str | None = Field(default=None, foreign_key="match.id", index=True)
    decided_at: datetime | None = None
    """When it was given away, ruled on or left unplayed, if no match's end says so."""
    given_away_by: list[int] = Field(default=[], sa_type=JSON)
    """The entries that were out, if too few were left to begin its match."""
    played_by: dict[str, int] = Field(default={}, sa_type=JSON)
    """Who held each entry that had no seat, if a substitute has it now. The key is its id."""


class RulingKind(StrEnum):
    EXTEND = auto()
    REPLACE = auto()
    RESTORE = auto()
    SET_RESULT = auto()
    UNDO = auto()
    REPLAY = auto()
    VOID = auto()
    TAKE_BACK = auto()
    MOVE = auto()


class Ruling(NumberedRow, table=True):
    league_id: str = Field(foreign_key="league.id", index=True)
    organiser_id: int = Field(foreign_key="player.id")
    kind: str
    reason: str
    details: dict[str, Any] = Field(sa_type=JSON)
    at: datetime


class RuledResult(NumberedRow, table=True):
    """What a ruling did to a fixture's result. The newest for a match or a fixture holds."""

    __tablename__ = "ruled_result"

    fixture_id: int | None = Field(foreign_key="fixture.id", index=True)
    match_id: str | None = Field(foreign_key="match.id", index=True)
    kind: str
    """The `RulingKind`: a set result, its undoing, a replay, or a match that is void."""
    ruling_id: int | None = Field(default=None, foreign_key="ruling.id")
    """The ruling that caused it, which has the reason and any places."""
    successor_id: str | None = Field(default=None, foreign_key="match.id")
    """The match that is played in this one's place, once it has begun."""


class Rating(NumberedRow, table=True):
    """A player's rating after one result, as a cache. The newest is the present one."""

    __table_args__ = (
        Index(None, "player_id", "game"),
        Index(None, "game", "newest"),
        Index("ix_rating_game_at", "game", "at"),
    )

    game: str
    player_id: int = Field(foreign_key="player.id")
    fixture_id: int = Field(foreign_key="fixture.id", index=True)
    place: int = 0
    """The place that it was worked out from."""
    mu: float
    sigma: float
    matches: int
    at: datetime
    newest: bool = True
