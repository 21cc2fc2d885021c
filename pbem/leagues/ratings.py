"""Ratings for each game, by openskill's Plackett-Luce model. They are a cache of the results."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import permutations
from statistics import fmean
from typing import NamedTuple

from openskill.models import PlackettLuce
from sqlalchemy import ColumnElement
from sqlmodel import Session, and_, col, delete, func, insert, or_, select

from pbem.db.tables import Fixture, League, Member, Player, Rating
from pbem.leagues.context import LeagueContext
from pbem.leagues.division import DivisionContext
from pbem.site import Site

_MODEL = PlackettLuce()
UNRATED = 1000

_Rated = dict[tuple[datetime, int], dict[int, int]]
"""Each player's place in some results, by the result's time and fixture, which give the order."""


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


def of_members(league: LeagueContext) -> dict[int, int]:
    """Return the present rating of each member who has one in the league's game, by player."""
    members = select(Member.player_id).where(Member.league_id == league.id)
    rows = select(Rating.player_id, Rating.mu, Rating.sigma).where(
        Rating.game == league.terms.game, col(Rating.newest), col(Rating.player_id).in_(members)
    )
    return {player: shown(Skill(mu, sigma)) for player, mu, sigma in league.session.exec(rows)}


def update(division: DivisionContext) -> None:
    """Rate the division's results that are new or have changed, and all of its game after them."""
    session, game = division.league.session, division.terms.game
    own = col(Rating.fixture_id).in_(
        select(Fixture.id).where(Fixture.division_id == division.row.id)
    )
    wanted, cached = _to_rate(division), _cached(session, own)
    if changed := [key for key in wanted | cached if wanted.get(key) != cached.get(key)]:
        at, fixture_id = first = min(changed)
        later = and_(
            Rating.game == game,
            Rating.at >= at,
            or_(Rating.at > at, Rating.fixture_id >= fixture_id),
        )
        others = _cached(session, and_(later, ~own))
        session.exec(delete(Rating).where(later))
        again = others | {key: places for key, places in wanted.items() if key >= first}
        _add(session, game, again, [player for key in changed for player in cached.get(key, ())])


def rebuild(site: Site) -> None:
    """Throw all ratings away, and work them out from the results of every league."""
    by_game: dict[str, _Rated] = defaultdict(dict)
    with site.db.writing() as session:
        for league_id in session.exec(select(League.id)).all():
            league = LeagueContext(site, session, league_id)
            for division in (one for season in league.seasons for one in league.divisions(season)):
                by_game[division.terms.game] |= _to_rate(division)
        session.exec(delete(Rating))
        for game, results in by_game.items():
            _add(session, game, results)


def _to_rate(division: DivisionContext) -> _Rated:
    """Return the results that were played or set, without bots and those who are struck."""
    found = {}
    for result in division.fixtures:
        if not (result.was_played and result.places and result.decided_at):
            continue
        seats = zip(result.entries, division.seated(result), result.places, strict=True)
        rated = [s for s in seats if s[0] not in division.struck and s[0] not in result.unseated]
        if len(rated) > 1 and not all(result.is_missed_by(seat[0]) for seat in rated):
            found[result.decided_at, result.id] = {player: place for _entry, player, place in rated}
    return found


def _cached(session: Session, which: ColumnElement[bool]) -> _Rated:
    found: _Rated = defaultdict(dict)
    rows = select(Rating.at, Rating.fixture_id, Rating.player_id, Rating.place).where(which)
    for at, fixture_id, player_id, place in session.exec(rows.order_by(col(Rating.id))).all():
        found[at, fixture_id][player_id] = place
    return dict(found)


def _add(session: Session, game: str, results: _Rated, unrated: Iterable[int] = ()) -> None:
    """Rate results that follow all stored ones. The players in `unrated` have just lost some."""
    players = {*unrated, *(player for places in results.values() for player in places)}
    last = select(func.max(Rating.id)).where(
        Rating.game == game, col(Rating.player_id).in_(players)
    )
    stored = select(Rating).where(col(Rating.id).in_(last.group_by(col(Rating.player_id))))
    before = session.exec(stored).all()
    latest, rows = {rating.player_id: rating.model_dump() for rating in before}, []
    for (at, fixture_id), places in sorted(results.items()):
        olds = [latest.get(player, {**Skill()._asdict(), "matches": 0}) for player in places]
        after = skills_after([Skill(old["mu"], old["sigma"]) for old in olds], [*places.values()])
        for (player, place), old, skill in zip(places.items(), olds, after, strict=True):
            old["newest"] = False
            own = {"player_id": player, "place": place, "matches": old["matches"] + 1}
            shared = {"game": game, "fixture_id": fixture_id, "at": at, "newest": True}
            latest[player] = own | shared | skill._asdict()
            rows.append(latest[player])
    for rating in before:
        rating.newest = "id" in latest[rating.player_id]
    if rows:
        session.connection().execute(insert(Rating), rows)
