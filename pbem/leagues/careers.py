"""One player's leagues, and their record in them."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, col, func, or_, select

from pbem.db.paging import Paged, page_of_rows
from pbem.db.tables import (
    Division,
    Entry,
    Fixture,
    FixtureStatus,
    League,
    Match,
    Member,
    Membership,
    Organiser,
    Rating,
    Season,
    Seat,
    Turn,
    TurnOutcome,
)
from pbem.games import all_games
from pbem.leagues.browsing import champions
from pbem.leagues.context import LeagueContext
from pbem.matches.context import MatchContext, game_is_installed
from pbem.site import Site

RESULTS_A_PAGE = 30
_ORGANISED = select(Organiser.league_id).where(col(Organiser.accepted))


@dataclass(frozen=True)
class Played:
    """One finished league match of a player's."""

    match: MatchContext
    seat: Seat
    league: League

    @property
    def opponents(self) -> list[str]:
        return [name for n, name in enumerate(self.match.names, 1) if n != self.seat.number]


@dataclass(frozen=True)
class Career:
    ratings: dict[str, list[Rating]]
    """The player's ratings for each game, oldest first."""
    results: Paged[Played]
    """Newest first."""
    on_time: float | None
    """The share of turns that were played in time, or None if there were no turns."""

    @classmethod
    def of(cls, session: Session, player_id: int, page: int, now: datetime) -> "Career":
        ratings: dict[str, list[Rating]] = {}
        own = (
            select(Rating)
            .where(Rating.player_id == player_id, col(Rating.game).in_(all_games()))
            .order_by(col(Rating.id))
        )
        for rating in session.exec(own):
            ratings.setdefault(rating.game, []).append(rating)
        played = (
            select(Match, Seat, League).select_from(Match).join(Seat).join(Fixture).join(League)
        )
        played = played.where(
            Seat.player_id == player_id, Fixture.status == FixtureStatus.DONE, game_is_installed()
        )
        played = played.order_by(col(Match.ended_at).desc(), col(Match.id))
        rows = page_of_rows(session, played, page, RESULTS_A_PAGE)
        shown = [Played(MatchContext(session, row, now), *rest) for row, *rest in rows.items]
        results = Paged(shown, rows.number, rows.last)
        return cls(ratings, results, _on_time_share(session, player_id))


def titles_of(site: Site, session: Session, player_id: int) -> list[tuple[LeagueContext, Season]]:
    """Return the seasons that the player has won, the newest first."""
    at_the_top = select(Season).join(Division).join(Entry).where(Division.level == 1)
    ended = at_the_top.where(Entry.player_id == player_id, col(Season.ended_at).is_not(None))
    seasons = session.exec(ended.order_by(col(Season.ended_at).desc())).all()
    leagues = ((LeagueContext(site, session, season.league_id), season) for season in seasons)
    return [
        (league, season) for league, season in leagues if player_id in champions(league, season)
    ]


def leagues_of(session: Session, player_id: int) -> list[League]:
    joined = select(Member.league_id).where(
        Member.player_id == player_id, Member.state != Membership.DECLINED
    )
    organised = _ORGANISED.where(Organiser.player_id == player_id)
    own = select(League).where(or_(col(League.id).in_(joined), col(League.id).in_(organised)))
    return list(session.exec(own.order_by(col(League.closed), col(League.created_at))))


def leagues_organised_only_by(session: Session, player_id: int) -> list[League]:
    """Return the open leagues whose only organiser is this player."""
    own = _ORGANISED.where(Organiser.player_id == player_id)
    shared = _ORGANISED.where(Organiser.player_id != player_id)
    alone = select(League).where(col(League.id).in_(own), col(League.id).not_in(shared))
    return list(session.exec(alone.where(col(League.closed).is_(False))))


def _on_time_share(session: Session, player_id: int) -> float | None:
    own = Seat.player_id == player_id
    missed = session.exec(select(func.sum(Seat.misses)).where(own)).one() or 0
    made = select(func.count()).select_from(Turn).join(Seat)
    kept = session.exec(made.where(own, col(Turn.begun), Turn.outcome == TurnOutcome.PLAYED)).one()
    return kept / (kept + missed) if kept + missed else None
