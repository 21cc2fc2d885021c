"""The home page: what waits for a player and where they stand, or else the club's front page."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from flask import Blueprint, render_template, url_for

from pbem.club import club_text
from pbem.db.tables import Player
from pbem.display.league_results import played_remarks
from pbem.display.scoreboard import verdict_of
from pbem.display.times import moment_text
from pbem.games import all_games
from pbem.language import _, listed
from pbem.leagues.careers import Played, leagues_of, results_without_a_match
from pbem.leagues.context import LeagueContext
from pbem.matches.listing import FINISHED_A_PAGE, arranged_matches, finished_seats
from pbem.matches.open_tables import open_tables
from pbem.players.time_off import back_at, vacations
from pbem.web.actors import may_host
from pbem.web.cookies import current_player
from pbem.web.current import db, query_number, site
from pbem.web.leagues.tiles import league_tile, question_tiles
from pbem.web.matches.tiles import Tile, arranged_tile, seat_tile, unfinished_tiles
from pbem.web.responses import Page

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def show() -> Page:
    player = current_player()
    club = {"games": all_games().values(), "welcome": club_text(db(), "welcome")}
    if player is None:
        return render_template("pages/welcome.html", **club)
    page, now = query_number("page", 0), site().now()
    # These come first and are kept, as the tile of each league's match would load its league again.
    joined = [LeagueContext(site(), db(), row.id) for row in leagues_of(db(), player.id)]
    own = [*unfinished_tiles(player), *question_tiles(player)]
    hosted = arranged_matches(db(), player.id, now)
    arranged = [arranged_tile(player, match) for match in hosted if not match.row.ended_at]
    leagues = list(filter(None, (league_tile(league, player) for league in joined)))
    results = _results(player, page, has_leagues=bool(leagues))
    also_ended = [tile for tile, is_over in leagues if is_over]
    also_ended += [arranged_tile(player, match) for match in hosted if match.row.ended_at]
    return render_template(
        "pages/home.html",
        **club,
        vacation=_vacation_text(player, now),
        waiting=[tile for tile in (*own, *arranged) if tile.is_urgent],
        under_way=[tile for tile in own if not tile.is_urgent],
        arranged=[tile for tile in arranged if not tile.is_urgent],
        leagues=[tile for tile, is_over in leagues if not is_over],
        has_leagues=bool(leagues),
        ended=results if page else [*results, *also_ended],
        older=page + 1 if len(results) == FINISHED_A_PAGE else None,
        tables=len(open_tables(db(), player.id, now)),
        may_host=may_host(player),
    )


def _vacation_text(player: Player, now: datetime) -> str:
    if end := back_at(db(), player, now):
        return _("You are away until %(end)s.", end=moment_text(end, player))
    for coming in vacations(db(), player, now):
        start, until = (moment_text(one, player) for one in (coming.starts_at, coming.ends_at))
        return _("You will be away from %(start)s until %(end)s.", start=start, end=until)
    return ""


def _results(player: Player, page: int, has_leagues: bool) -> list[Tile]:
    """Return a page of the player's results, newest first, with those that had no match."""
    now, start = site().now(), page * FINISHED_A_PAGE
    seats = finished_seats(db(), player.id, now, start + FINISHED_A_PAGE)
    unplayed = results_without_a_match(db(), player.id) if has_leagues else []
    every: list[tuple[datetime, Callable[[], Tile]]] = [
        *((m.row.ended_at or now, partial(seat_tile, player, m, seat)) for m, seat in seats),
        *((one.at, partial(_unplayed_tile, player, one)) for one in unplayed),
    ]
    every.sort(key=lambda one: one[0], reverse=True)
    return [tile() for _at, tile in every[start : start + FINISHED_A_PAGE]]


def _unplayed_tile(player: Player, played: Played) -> Tile:
    game, others = all_games()[played.game].title, listed(played.opponents)
    return Tile(
        _("%(game)s with %(players)s", game=game, players=others) + f" ({played.league.name})",
        verdict_of(played.names, played.places, played.number),
        url_for(
            "league_page.show", league_id=played.league.id, season=played.season, player=player.id
        ),
        remark=" ".join(played_remarks(played)),
    )
