"""Ratings for each game, by openskill's Plackett-Luce model, from league matches."""

from collections.abc import Sequence
from itertools import permutations
from statistics import fmean
from typing import NamedTuple

from openskill.models import PlackettLuce
from sqlmodel import Session, col, func, or_, select

from pbem.db.tables import Fixture, Match, Player, Rating, Seat

_MODEL = PlackettLuce()
UNRATED = 1000


class Skill(NamedTuple):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma


def skills_after(before: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
    """Return each player's skill after a match.

    Those who are level get the mean over every order that they could have finished in. The model's
    own way with a tie gives joint winners less than third place.
    """
    teams = [[_MODEL.rating(*skill)] for skill in before]
    seats = range(len(places))
    orders = (o for o in permutations(seats) if [places[seat] for seat in o] == sorted(places))
    outcomes = [_MODEL.rate(teams, ranks=[order.index(seat) for seat in seats]) for order in orders]
    return [
        Skill(fmean(new.mu for (new,) in own), fmean(new.sigma for (new,) in own))
        for own in zip(*outcomes, strict=True)
    ]


def shown(rating: Rating | Skill) -> int:
    """Return the rating to display: a cautious estimate of skill, on a scale starting at 1000."""
    return round(UNRATED + 40 * (rating.mu - 3 * rating.sigma))


def leaderboard(
    session: Session, game: str, most: int | None = None
) -> list[tuple[Player, Rating]]:
    """Return the game's players with their present ratings, best first."""
    order = (col(Rating.mu) - 3 * col(Rating.sigma)).desc(), col(Rating.player_id)
    best = select(Rating.id).where(Rating.game == game, col(Rating.newest)).order_by(*order)
    rated = select(Player, Rating).join(Rating).where(col(Rating.id).in_(best.limit(most)))
    return list(session.exec(rated.order_by(*order)))


def rate(session: Session, game: str, fixture: Fixture) -> None:
    """Update the ratings from the fixture's result. If it was rated before, redo all later ones."""
    first = session.exec(select(func.min(Rating.id)).where(Rating.fixture_id == fixture.id)).one()
    redone = _delete_ratings_from(session, game, first) if first else [fixture.id]
    for fixture_id in redone:
        _add(session, game, session.get_one(Fixture, fixture_id))


def rerate_from_match_end(session: Session, game: str, fixture: Fixture) -> None:
    """Like `rate`, for a fixture that has got an earlier match back. It goes before later ones."""
    ended_at = select(Match.ended_at).where(Match.id == fixture.match_id).scalar_subquery()
    since = or_(col(Rating.at) > ended_at, col(Rating.fixture_id) == fixture.id)
    first = session.exec(select(func.min(Rating.id)).where(Rating.game == game, since)).one()
    later = _delete_ratings_from(session, game, first) if first else []
    for fixture_id in dict.fromkeys([fixture.id, *later]):
        _add(session, game, session.get_one(Fixture, fixture_id))


def _delete_ratings_from(session: Session, game: str, first: int) -> list[int]:
    """Delete the game's ratings from the id `first` on. Return their fixtures' ids, in order."""
    later = select(Rating).where(Rating.game == game, Rating.id >= first).order_by(col(Rating.id))
    ratings = list(session.exec(later))
    for rating in ratings:
        session.delete(rating)
    for player_id in {rating.player_id for rating in ratings}:
        if earlier := _latest(session, game, player_id):
            earlier.newest = True
    return list(dict.fromkeys(rating.fixture_id for rating in ratings))


def _add(session: Session, game: str, fixture: Fixture) -> None:
    if fixture.match_id is None or fixture.result is None:
        return
    seats = select(Seat.player_id).where(Seat.match_id == fixture.match_id)
    seated = zip(session.exec(seats.order_by(col(Seat.number))), fixture.result, strict=True)
    places = {player_id: place for player_id, place in seated if player_id}
    if len(places) < 2:
        return
    before = [_latest(session, game, player_id) for player_id in places]
    skills = [Skill(old.mu, old.sigma) if old else Skill() for old in before]
    after = skills_after(skills, list(places.values()))
    match = session.get_one(Match, fixture.match_id)
    for player_id, old, new in zip(places, before, after, strict=True):
        if old:
            old.newest = False
        session.add(
            Rating(
                game=game,
                player_id=player_id,
                fixture_id=fixture.id,
                mu=new.mu,
                sigma=new.sigma,
                matches=old.matches + 1 if old else 1,
                at=match.ended_at or match.created_at,
            )
        )


def _latest(session: Session, game: str, player_id: int) -> Rating | None:
    own = select(Rating).where(Rating.player_id == player_id, Rating.game == game)
    return session.exec(own.order_by(col(Rating.id).desc()).limit(1)).first()
