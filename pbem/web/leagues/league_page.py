"""A league's own page, and its tables as a spreadsheet."""

from flask import Blueprint, abort, render_template
from sqlmodel import col, select

from pbem.db.paging import page_of
from pbem.db.tables import Division, Match, Player, Season
from pbem.display.league_results import ruled_result_text, ruling_text
from pbem.display.league_tables import LeagueTable, title_remark
from pbem.games import all_games
from pbem.leagues import exports
from pbem.leagues.context import LeagueContext
from pbem.leagues.formats.divisions.words import division_title
from pbem.leagues.formats.ladder.rungs import Rungs
from pbem.leagues.members.joining import member_token
from pbem.leagues.results import Status
from pbem.leagues.ruling_log import rulings_of
from pbem.web.cookies import current_player
from pbem.web.current import db, query_number, site
from pbem.web.leagues.pager import asked_page, kept_fields, page_url
from pbem.web.responses import Page, download
from pbem.web.visibility import require_reader

blueprint = Blueprint("league_page", __name__)
blueprint.add_app_template_global(asked_page)
blueprint.add_app_template_global(division_title)
blueprint.add_app_template_global(ruled_result_text)
blueprint.add_app_template_global(title_remark)
blueprint.add_app_template_global(Rungs)
blueprint.add_app_template_global(kept_fields)
blueprint.add_app_template_global(page_url)
# How much one page shows.
_MATCHES = 30
_BOARDS = 15
_CROSS_TABLE_CELLS = 1000
_CHAMPIONS = 5
_RULINGS = 10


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
    levels = range(1, league.lowest_level(season) + 1)
    divisions = page_of(
        levels, query_number("division", own_division.level if own_division else 1), 1
    )
    (division,) = league.divisions(season, Division.level == divisions.number)
    table = LeagueTable.of(division)
    own_row = next((row for row in table.rows if row.line.entry is own), None)
    schedule = sorted(division.fixtures, key=lambda one: not (own and own.id in one.entries))
    matches = asked_page(schedule, "matches", _MATCHES)
    running = [fixture for fixture in schedule if fixture.status == Status.RUNNING]
    boards = asked_page(running, "boards", _BOARDS)
    shown = col(Match.id).in_({fixture.match_id for fixture in (*matches.items, *boards.items)})
    return {
        "own": own,
        "is_own_visit": own and visitor and own.player_id == visitor.id,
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
        "keys": dict(session.exec(select(Match.id, Match.spectator_key).where(shown)).all()),
    }


@blueprint.get("/leagues/<league_id>/standings.csv")
def export(league_id: str) -> Page:
    require_reader()
    league = LeagueContext(site(), db(), league_id)
    return download(exports.standings_csv(league), f"league-{league.id}.csv", "text/csv")
