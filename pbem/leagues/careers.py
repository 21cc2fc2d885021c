"""One player's leagues, and their record in them."""

from dataclasses import dataclass

from sqlmodel import Session, col, func, or_, select

from pbem.leagues.paging import Paged, page_of_rows
from pbem.store.tables import (
    Fixture,
    FixtureStatus,
    League,
    Match,
    Member,
    Membership,
    Organiser,
    Rating,
    Seat,
    Turn,
    TurnOutcome,
)

RESULTS_A_PAGE = 30


@dataclass(frozen=True)
class Career:
    ratings: dict[str, list[Rating]]
    """The player's ratings for each game, oldest first."""
    results: Paged[tuple[Match, int, Fixture]]
    """Each finished match with the number of the player's seat, newest first."""
    on_time: float | None
    """The share of turns that were played in time, or None if there were no turns."""

    @classmethod
    def of(cls, session: Session, player_id: int, page: int) -> "Career":
        ratings: dict[str, list[Rating]] = {}
        own = select(Rating).where(Rating.player_id == player_id).order_by(col(Rating.id))
        for rating in session.exec(own):
            ratings.setdefault(rating.game, []).append(rating)
        played = select(Match, Seat.number, Fixture).join(Seat).join(Fixture)
        played = played.where(Seat.player_id == player_id, Fixture.status == FixtureStatus.DONE)
        played = played.order_by(col(Match.ended_at).desc(), col(Match.id))
        results = page_of_rows(session, played, page, RESULTS_A_PAGE)
        return cls(ratings, results, _on_time_share(session, player_id))


def _on_time_share(session: Session, player_id: int) -> float | None:
    own = Seat.player_id == player_id
    missed = session.exec(select(func.sum(Seat.misses)).where(own)).one() or 0
    made = select(func.count()).select_from(Turn).join(Seat)
    kept = session.exec(made.where(own, col(Turn.begun), Turn.outcome == TurnOutcome.PLAYED)).one()
    return kept / (kept + missed) if kept + missed else None


def leagues_of(session: Session, player_id: int) -> list[League]:
    joined = select(Member.league_id).where(
        Member.player_id == player_id, Member.state != Membership.DECLINED
    )
    organised = select(Organiser.league_id).where(Organiser.player_id == player_id)
    own = select(League).where(or_(col(League.id).in_(joined), col(League.id).in_(organised)))
    return list(session.exec(own.order_by(col(League.closed), col(League.created_at))))


def leagues_organised_only_by(session: Session, player_id: int) -> list[League]:
    """Return the open leagues whose only organiser is this player."""
    own = select(Organiser.league_id).where(Organiser.player_id == player_id)
    shared = select(Organiser.league_id).where(Organiser.player_id != player_id)
    alone = select(League).where(col(League.id).in_(own), col(League.id).not_in(shared))
    return list(session.exec(alone.where(col(League.closed).is_(False))))
