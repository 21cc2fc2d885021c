"""One player's leagues, and their record in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, col, exists, func, or_, select

from pbem.db.paging import Paged, page_of
from pbem.db.tables import (
    Division,
    Entry,
    Fixture,
    League,
    Match,
    Member,
    Membership,
    Organiser,
    Player,
    Rating,
    RuledResult,
    Ruling,
    RulingKind,
    Season,
    Seat,
    Turn,
    TurnOutcome,
)
from pbem.games import all_games
from pbem.leagues.context import LeagueContext
from pbem.leagues.results import Result, load_results
from pbem.matches.context import MatchContext, game_is_installed
from pbem.players.namesakes import names_in_league
from pbem.site import Site

RESULTS_A_PAGE = 30
_ORGANISED = select(Organiser.league_id).where(col(Organiser.accepted))


@dataclass(frozen=True)
class Played:
    """One of a player's league results."""

    league: League
    game: str
    at: datetime
    names: Sequence[str]
    number: int
    """The player's own seat."""
    places: list[int] | None
    match: MatchContext | None = None
    """None if it was given away or ruled on before a match began. It then has `result`."""
    result: Result | None = None
    struck: Sequence[str] = ()
    season: int | None = None

    @property
    def opponents(self) -> list[str]:
        return [name for number, name in enumerate(self.names, 1) if number != self.number]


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
        return cls(
            ratings, _results(session, player_id, page, now), _on_time_share(session, player_id)
        )


def results_without_a_match(session: Session, player_id: int) -> list[Played]:
    """Return the player's results that were given away, or set, before a match began."""
    own = select(Entry.division_id).where(Entry.player_id == player_id)
    joined = select(Member.league_id).where(Member.player_id == player_id)
    replaced = select(Ruling.league_id).where(
        col(Ruling.league_id).in_(joined),
        Ruling.kind == RulingKind.REPLACE,
        col(Ruling.details)["player"].as_integer() == player_id,
    )
    earlier = select(Division.id).join(Season).where(col(Season.league_id).in_(replaced))
    # Asked for those with no match, SQLite would go through every waiting fixture of the site.
    unplayed = (
        col(Fixture.division_id).in_(own.union(earlier)),
        col(Fixture.decided_at).is_not(None),
    )
    if not (division_ids := session.exec(select(Fixture.division_id).where(*unplayed)).all()):
        return []
    placed = select(Entry, Season).select_from(Entry).join(Division).join(Season)
    rows = session.exec(placed.where(col(Division.id).in_({*division_ids}))).all()
    entries, seasons = {e.id: e for e, _season in rows}, {e.division_id: s for e, s in rows}
    found = []
    for result in (one for one in load_results(session, *unplayed) if not one.match_id):
        season, seats = seasons[result.division_id], [entries[one] for one in result.entries]
        seated = [result.players.get(entry.id, entry.player_id) for entry in seats]
        game, at, places = season.terms["game"], result.decided_at, result.places
        if player_id in seated and places and at and game in all_games():
            league, number = session.get_one(League, season.league_id), seated.index(player_id) + 1
            people = [session.get_one(Player, one) for one in seated]
            names = [*map(names_in_league(session, league.id, people).__getitem__, seated)]
            struck = [name for name, e in zip(names, seats, strict=True) if e.told.get("struck")]
            found.append(
                Played(league, game, at, names, number, places, None, result, struck, season.number)
            )
    return found


def titles_of(site: Site, session: Session, player_id: int) -> list[tuple[LeagueContext, Season]]:
    """Return the seasons that the player has won, the newest first."""
    at_the_top = select(Season).join(Division).join(Entry).where(Division.level == 1)
    ended = at_the_top.where(Entry.player_id == player_id, col(Season.ended_at).is_not(None))
    seasons = session.exec(ended.order_by(col(Season.ended_at).desc())).all()
    leagues = ((LeagueContext(site, session, season.league_id), season) for season in seasons)
    return [(league, season) for league, season in leagues if league.champion(season) == player_id]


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


def _results(session: Session, player_id: int, page: int, now: datetime) -> Paged[Played]:
    def played(match_id: str, number: int) -> Played:
        match = MatchContext.load(session, match_id, now)
        league, at = session.get_one(League, match.row.league_id), match.row.ended_at or now
        return Played(league, match.row.game, at, match.names, number, match.places, match)

    is_void = exists().where(
        col(RuledResult.match_id) == Match.id, col(RuledResult.kind) == RulingKind.VOID
    )
    own = select(Match.ended_at, Match.id, Seat.number).select_from(Match).join(Seat).join(Fixture)
    own = own.where(Seat.player_id == player_id, game_is_installed(), ~is_void)
    # Only the matches on the page are loaded.
    every: list[tuple[datetime, Played | tuple[str, int]]] = [
        *(
            (at, (match_id, n))
            for at, match_id, n in session.exec(own.order_by(col(Match.id)))
            if at
        ),
        *((one.at, one) for one in results_without_a_match(session, player_id)),
    ]
    shown = page_of(sorted(every, key=lambda one: one[0], reverse=True), page, RESULTS_A_PAGE)
    items = [one if isinstance(one, Played) else played(*one) for _at, one in shown.items]
    return Paged(items, shown.number, shown.last)


def _on_time_share(session: Session, player_id: int) -> float | None:
    own = Seat.player_id == player_id
    missed = session.exec(select(func.sum(Seat.misses)).where(own)).one() or 0
    made = select(func.count()).select_from(Turn).join(Seat)
    kept = session.exec(made.where(own, col(Turn.begun), Turn.outcome == TurnOutcome.PLAYED)).one()
    return kept / (kept + missed) if kept + missed else None
