"""The home page: my matches, or a welcome."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from flask import Blueprint, render_template, url_for

from pbem.club import club_text
from pbem.db.tables import InvitationAnswer, League, MatchStatus, Player, Seat
from pbem.db.tokens import Purpose
from pbem.display.league_results import played_remarks, result_remarks
from pbem.display.match_names import awaited_names, match_title
from pbem.display.scoreboard import verdict, verdict_of
from pbem.display.times import moment_text
from pbem.games import all_games
from pbem.language import _, listed
from pbem.leagues.careers import Played, leagues_of, results_without_a_match
from pbem.leagues.formats import FORMATS, format_of_league
from pbem.leagues.formats.contract import Format
from pbem.matches.context import MatchContext, is_playing
from pbem.matches.listing import (
    FINISHED_A_PAGE,
    arranged_matches,
    finished_seats,
    seats_by_urgency,
    set_aside_seats,
)
from pbem.matches.open_tables import open_tables
from pbem.matches.seat_links import seat_token
from pbem.web.actors import may_host
from pbem.web.cookies import current_player
from pbem.web.current import db, query_number, site
from pbem.web.responses import Page, seat_url

blueprint = Blueprint("home", __name__)


@dataclass(frozen=True)
class MatchLine:
    """A match as the home page lists it."""

    title: str
    status: str
    url: str
    urgent: bool = False
    remark: str = ""


@blueprint.get("/")
def show() -> Page:
    player = current_player()
    welcome = club_text(db(), "welcome")
    if player is None:
        return render_template("pages/welcome.html", games=all_games().values(), welcome=welcome)
    page, now = query_number("page", 0), site().now()
    current = [_seat_line(player, *pair) for pair in seats_by_urgency(db(), player.id, now)]
    leagues, tables = leagues_of(db(), player.id), len(open_tables(db(), player.id, now))
    finished = _finished_lines(player, page, has_leagues=bool(leagues))
    current += [_set_aside_line(player, *pair) for pair in set_aside_seats(db(), player.id, now)]
    arranged = list(map(_arranged_line, arranged_matches(db(), player.id, now)))
    older = page + 1 if len(finished) == FINISHED_A_PAGE else None
    return render_template(
        "pages/home.html",
        games=all_games().values(),
        current=current,
        finished=finished,
        older=older,
        leagues=_by_format(leagues),
        welcome=welcome,
        tables=tables,
        arranged=arranged,
        may_host=may_host(player),
    )


def _by_format(leagues: list[League]) -> dict[Format, list[League]]:
    groups: dict[Format, list[League]] = {one: [] for one in FORMATS.values()}
    for league in leagues:
        groups[format_of_league(league)].append(league)
    return {one: own for one, own in groups.items() if own}


def _finished_lines(player: Player, page: int, has_leagues: bool) -> list[MatchLine]:
    """Return a page of the player's results, newest first, with those that had no match."""
    now, start = site().now(), page * FINISHED_A_PAGE
    seats = finished_seats(db(), player.id, now, start + FINISHED_A_PAGE)
    unplayed = results_without_a_match(db(), player.id) if has_leagues else []
    every: list[tuple[datetime, Callable[[], MatchLine]]] = [
        *((m.row.ended_at or now, partial(_seat_line, player, m, seat)) for m, seat in seats),
        *((one.at, partial(_unplayed_line, player, one)) for one in unplayed),
    ]
    every.sort(key=lambda one: one[0], reverse=True)
    return [line() for _at, line in every[start : start + FINISHED_A_PAGE]]


def _unplayed_line(player: Player, played: Played) -> MatchLine:
    game, others = all_games()[played.game].title, listed(played.opponents)
    return MatchLine(
        _("%(game)s with %(players)s", game=game, players=others) + f" ({played.league.name})",
        verdict_of(played.names, played.places, played.number),
        url_for(
            "league_page.show", league_id=played.league.id, season=played.season, player=player.id
        ),
        remark=" ".join(played_remarks(played)),
    )


def _seat_line(player: Player, match: MatchContext, seat: Seat) -> MatchLine:
    if match.row.status == MatchStatus.OPEN:
        return _open_match_line(player, match, seat)
    title, url = match_title(match, seat.number), seat_url(player, seat)
    if turn := match.pending_turn(seat):
        if turn.deadline is None:
            return MatchLine(title, _("It’s your turn"), url, urgent=True)
        deadline = moment_text(turn.deadline, player)
        return MatchLine(
            title, _("Your turn, until %(deadline)s", deadline=deadline), url, urgent=True
        )
    if not match.running:
        return MatchLine(
            title, verdict(match, seat.number), url, remark=" ".join(result_remarks(match))
        )
    if not is_playing(seat):
        return MatchLine(title, _("You have left this match"), url)
    return MatchLine(title, _("Waiting for %(names)s", names=awaited_names(match)), url)


def _set_aside_line(player: Player, match: MatchContext, seat: Seat) -> MatchLine:
    title = match_title(match, seat.number) if match.running else match.game_title
    why = _("Its game doesn’t work just now. The clocks stand.")
    return MatchLine(title, _("This match has to wait"), seat_url(player, seat), remark=why)


def _open_match_line(player: Player, match: MatchContext, seat: Seat) -> MatchLine:
    if seat.answer == InvitationAnswer.INVITED:
        url = url_for("guests.show", token=seat_token(site(), player, seat, Purpose.INVITATION))
        return MatchLine(match.game.title, _("You are invited"), url, urgent=True)
    return _lobby_line(match)


def _lobby_line(match: MatchContext) -> MatchLine:
    has_room = match.row.lapses_at is not None
    status = _("Waiting for more players") if has_room else _("Waiting for everyone to accept")
    return MatchLine(match.game.title, status, url_for("hosting.lobby", match_id=match.id))


def _arranged_line(match: MatchContext) -> MatchLine:
    if match.row.status == MatchStatus.OPEN:
        return _lobby_line(match)
    waiting = _("Waiting for %(names)s", names=awaited_names(match))
    url = url_for("spectators.watch", key=match.row.spectator_key)
    return MatchLine(
        match_title(match, None), waiting if match.running else verdict(match, None), url
    )
