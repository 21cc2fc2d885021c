"""A match as a list shows it: a small board, its score, and how it stands."""

from collections.abc import Sequence
from dataclasses import dataclass

from flask import url_for

from pbem.db.tables import InvitationAnswer, MatchStatus, Player, Seat
from pbem.db.tokens import Purpose
from pbem.display.invitations import lobby_status
from pbem.display.league_results import result_remarks
from pbem.display.match_names import awaited_names, match_title, title_parts
from pbem.display.scoreboard import ScoreboardRow, scores, verdict
from pbem.display.times import deadline_text
from pbem.language import _, current_language
from pbem.matches.context import MatchContext, is_playing
from pbem.matches.listing import seats_by_urgency, set_aside_seats
from pbem.matches.seat_links import seat_token
from pbem.web.club.learning import cover_url
from pbem.web.current import db, site
from pbem.web.responses import seat_url


@dataclass(frozen=True)
class Tile:
    title: str
    status: str
    url: str
    remark: str = ""
    picture: str = ""
    scores: Sequence[ScoreboardRow] = ()
    is_urgent: bool = False
    """Whether it waits for its reader."""


def unfinished_tiles(player: Player, league_id: str | None = None) -> list[Tile]:
    """Return the player's unfinished matches, or those in one league, the most urgent first."""
    return [
        tile(player, match, seat)
        for tile, find in ((seat_tile, seats_by_urgency), (_set_aside_tile, set_aside_seats))
        for match, seat in find(db(), player.id, site().now())
        if league_id in (None, match.row.league_id)
    ]


def seat_tile(player: Player, match: MatchContext, seat: Seat) -> Tile:
    if match.row.status == MatchStatus.OPEN:
        is_asked = seat.answer == InvitationAnswer.INVITED
        return _invitation_tile(player, match, seat) if is_asked else _lobby_tile(player, match)
    url = seat_url(player, seat)
    if not match.running:
        title, remark = match_title(match, seat.number), " ".join(result_remarks(match))
        return Tile(title, verdict(match, seat.number), url, remark)
    if (turn := match.pending_turn(seat)) and turn.deadline:
        by = deadline_text(turn.deadline, player, match.now)
        status = _("Your turn, by %(deadline)s", deadline=by)
    elif turn:
        status = _("It’s your turn")
    else:
        status = _waiting_text(match) if is_playing(seat) else _("You have left this match")
    return _board_tile(match, seat.number, status, url, is_urgent=turn is not None)


def arranged_tile(host: Player, match: MatchContext) -> Tile:
    if match.row.status == MatchStatus.OPEN:
        return _lobby_tile(host, match)
    url = url_for("spectators.watch", key=match.row.spectator_key)
    if match.running and match.row.fault is None:
        return _board_tile(match, None, _waiting_text(match), url)
    status = _("This match has to wait") if match.running else verdict(match, None)
    return Tile(match_title(match, None), status, url)


def board_url(spectator_key: str, step: int) -> str:
    return url_for(
        "spectators.small_picture", key=spectator_key, step=step, lang=current_language()
    )


def _board_tile(
    match: MatchContext, number: int | None, status: str, url: str, is_urgent: bool = False
) -> Tile:
    title, names = title_parts(match, number)
    picture = board_url(match.row.spectator_key, match.step)
    return Tile(title, status, url, names, picture, scores(match, number), is_urgent)


def _waiting_text(match: MatchContext) -> str:
    return _("Waiting for %(names)s", names=awaited_names(match))


def _invitation_tile(player: Player, match: MatchContext, seat: Seat) -> Tile:
    return Tile(
        _("%(host)s invites you to play %(game)s", host=match.host.name, game=match.game_title),
        _("Will you play?"),
        url_for("guests.show", token=seat_token(site(), player, seat, Purpose.INVITATION)),
        picture=cover_url(match.row.game),
        is_urgent=True,
    )


def _lobby_tile(player: Player, match: MatchContext) -> Tile:
    status, needs_reader = lobby_status(match, player)
    url, picture = url_for("hosting.lobby", match_id=match.id), cover_url(match.row.game)
    return Tile(match.game_title, status, url, picture=picture, is_urgent=needs_reader)


def _set_aside_tile(player: Player, match: MatchContext, seat: Seat) -> Tile:
    title = match_title(match, seat.number) if match.running else match.game_title
    why = _("Its game doesn’t work just now. The clocks stand.")
    return Tile(title, _("This match has to wait"), seat_url(player, seat), why)
