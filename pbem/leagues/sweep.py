"""The leagues' sweep. Like that of the matches, it is safe to run twice, and side by side."""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from sqlmodel import col, or_, select

from pbem.db import mails
from pbem.db.engine import PASSING_FAULTS
from pbem.db.tables import Division, Fixture, League, Match, Season
from pbem.leagues.context import LeagueContext, edit_league
from pbem.leagues.division import WEEK
from pbem.leagues.fixtures import advance
from pbem.leagues.members.news import tell
from pbem.leagues.seasons import TooFewPlayersError, advance_season, start_season
from pbem.matches.faults import fault_text
from pbem.players.operator_alerts import alert_operator
from pbem.site import Site

log = logging.getLogger(__name__)
SET_ASIDE_FOR = timedelta(hours=1)
_DIVISIONS_IF_BRIEF = 5


def sweep_leagues(site: Site, only: str | None = None, briefly: bool = False) -> None:
    """Do what is due. `briefly` leaves all but a few divisions to the next sweep."""
    now = site.now()
    to_sync = (
        select(League.id, Fixture.division_id)
        .join(Match, col(Match.league_id) == League.id)
        .join(Fixture)
        .where(col(Match.league_sync_due_at).is_not(None))
        .order_by(col(Match.league_sync_due_at))
    )
    seasons = select(League.id, Season.id).join(Season).where(col(Season.due_at) <= now)
    starting = select(League.id, League.id).where(col(League.starts_at) <= now)
    divisions = select(League.id, Division.id).select_from(Division).join(Season).join(League)
    _for_each(site, only, to_sync, _advance)
    while _for_each(site, only, seasons, _advance_season):
        pass
    _for_each(site, only, starting, _start)
    due = divisions.where(col(Division.due_at) <= now).order_by(col(Division.id))
    while (
        _for_each(site, only, due.limit(_DIVISIONS_IF_BRIEF) if briefly else due, _advance)
        and not briefly
    ):
        pass


def _for_each(
    site: Site, only: str | None, due: Any, job: Callable[[LeagueContext, Any], None]
) -> bool:
    """Run the job on each due row, in a transaction of its own.

    Return whether any was due. A league whose job fails is set aside for an hour.
    """
    aside = col(League.set_aside_until)
    due = due.where(or_(aside.is_(None), aside <= site.now()))
    with site.db.reading() as session:
        rows = dict.fromkeys(session.exec(due.where(League.id == only) if only else due))
    for league_id, what in rows:
        try:
            with edit_league(site, league_id) as league:
                job(league, what)
        except PASSING_FAULTS:
            raise  # The database is in trouble, and not this league.
        except (Exception, SystemExit) as error:
            log.exception("league %s is set aside for an hour", league_id)
            with edit_league(site, league_id) as league:
                league.row.set_aside_until = league.now + SET_ASIDE_FOR
            alert_operator(site, "league", league_id, fault_text(league.row.terms["game"], error))
    return bool(rows)


def _advance(league: LeagueContext, division_id: int) -> None:
    advance(league.division(division_id))


def _advance_season(league: LeagueContext, season_id: int) -> None:
    season = league.session.get_one(Season, season_id)
    if season.due_at:
        advance_season(league, season)


def _start(league: LeagueContext, _league_id: str) -> None:
    """Start the season that is due. With too few players, say so once, and wait a week."""
    row = league.row
    if row.starts_at and row.starts_at <= league.now:
        try:
            start_season(league)
        except TooFewPlayersError:
            row.starts_at = league.now + WEEK
            willing = [member.player_id for member in league.coming_members()]
            played, changes = len(league.seasons), row.start_changes
            occasion = (played, changes) if changes else played
            tell(league, mails.TooFew(league=league.id), willing, occasion=occasion)
