"""A league's own page, and its tables as a spreadsheet."""

from collections.abc import Iterable
from typing import NamedTuple

from flask import Blueprint, abort, render_template, url_for
from sqlmodel import col, select

from pbem.db.tables import Division, Match, Player, Season, Seat
from pbem.display.fixtures import Schedule, fixture_notes, fixture_text
from pbem.display.league_results import ruled_result_text, ruling_text
from pbem.display.league_tables import LeagueTable, title_remark
from pbem.games import all_games
from pbem.leagues import exports
from pbem.leagues.context import LeagueContext
from pbem.leagues.formats.divisions.words import division_title
from pbem.leagues.formats.ladder.rungs import Rungs
from pbem.leagues.members.joining import member_token
from pbem.leagues.results import Result, Status
from pbem.leagues.ruling_log import rulings_of
from pbem.web.cookies import current_player
from pbem.web.current import db, query_number, site
from pbem.web.leagues.pager import asked_division, asked_page, kept_fields, page_url
from pbem.web.matches.tiles import board_url, unfinished_tiles
from pbem.web.responses import Page, download, seat_url
from pbem.web.visibility import require_reader

blueprint = Blueprint("league_page", __name__)
blueprint.add_app_template_global(asked_page)
blueprint.add_app_template_global(division_title)
blueprint.add_app_template_global(fixture_notes)
blueprint.add_app_template_global(fixture_text)
blueprint.add_app_template_global(ruled_result_text)
blueprint.add_app_template_global(title_remark)
blueprint.add_app_template_global(Rungs)
blueprint.add_app_template_global(kept_fields)
blueprint.add_app_template_global(page_url)
# How much one page shows.
_MATCHES = 30
_BOARDS = 6
_CROSS_TABLE_CELLS = 1000
_CHAMPIONS = 5
_RULINGS = 10
_OWN_RESULTS = 5


class MatchLink(NamedTuple):
    url: str
    picture: str


@blueprint.get("/leagues/<league_id>")
def show(league_id: str) -> Page:
    require_reader()
    visitor = current_player()
    league = LeagueContext(site(), db(), league_id)
    number = query_number("season", len(league.seasons))
    season = next((season for season in league.seasons if season.number == number), None)
    if league.seasons and season is None:
        abort(404)
    member = visitor and league.member(visitor.id)
    ended = [past for past in reversed(league.seasons) if past.ended_at]
    return render_template(
        "pages/leagues/league.html",
        league=league,
        season=season,
        game=all_games()[season.terms["game"] if season else league.terms.game],
        ended_seasons=asked_page(ended, "champions", _CHAMPIONS, showing=season),
        rulings=rulings_of(league, query_number("rulings", 1), _RULINGS),
        ruling_text=lambda ruling: ruling_text(league, ruling),
        organises=visitor and league.is_run_by(visitor),
        token=visitor and member and member_token(site(), visitor, member),
        times_for=visitor or league.row.zone,
        **(_one_division(league, season, visitor) if season else {}),
    )


def _one_division(
    league: LeagueContext, season: Season, visitor: Player | None
) -> dict[str, object]:
    """Return what the page shows of the division asked for, else the reader's own, else the top.

    The reader is the query's `player`, as a link from a mail signs nobody in, or else the visitor.
    """
    session = league.session
    own = league.entry(season, query_number("player", visitor.id if visitor else 0))
    own_division = own and session.get_one(Division, own.division_id)
    division, divisions = asked_division(league, season, own_division.level if own_division else 1)
    table = LeagueTable.of(division)
    own_row = next((row for row in table.rows if row.line.entry is own), None)
    schedule = sorted(division.fixtures, key=lambda one: not (own and own.id in one.entries))
    matches = asked_page(schedule, "matches", _MATCHES)
    is_own_visit = bool(own and visitor and own.player_id == visitor.id)
    running = [fixture for fixture in schedule if fixture.status == Status.RUNNING]
    boards = asked_page(
        [f for f in running if not (own and own.id in f.entries)], "boards", _BOARDS
    )
    return {
        "own": own,
        "is_own_visit": is_own_visit,
        "own_tiles": unfinished_tiles(visitor, league.id) if visitor and is_own_visit else [],
        "schedule": Schedule(division, own.id) if own and own.id in division.entries else None,
        "most_results": _OWN_RESULTS,
        "divisions": divisions,
        "table": table,
        "own_row": own_row,
        "own_division": own_division,
        "own_name": own and league.name(own.player_id),
        "cross": asked_page(
            table.rows, "cross", _CROSS_TABLE_CELLS // max(1, len(table.rows)), own_row
        ),
        "matches": matches,
        "boards": boards,
    }


@blueprint.app_template_global()
def match_links(fixtures: Iterable[Result]) -> dict[str, MatchLink]:
    """Return these matches' links by their ids: to the visitor's own seat, or else to watch."""
    visitor, ids = current_player(), {fixture.match_id for fixture in fixtures}
    seats = {}
    if visitor:
        own = select(Seat).where(col(Seat.match_id).in_(ids), Seat.player_id == visitor.id)
        seats = {seat.match_id: seat_url(visitor, seat) for seat in db().exec(own)}
    found = select(Match.id, Match.spectator_key, Match.step, Match.fault).where(
        col(Match.id).in_(ids)
    )
    return {
        match_id: MatchLink(
            seats.get(match_id) or url_for("spectators.watch", key=key),
            "" if fault else board_url(key, step),
        )
        for match_id, key, step, fault in db().exec(found)
    }


@blueprint.get("/leagues/<league_id>/standings.csv")
def export(league_id: str) -> Page:
    require_reader()
    league = LeagueContext(site(), db(), league_id)
    return download(exports.standings_csv(league), f"league-{league.id}.csv", "text/csv")
