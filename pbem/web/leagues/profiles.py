"""A player's profile, and each game's leaderboard."""

import hmac

from flask import Blueprint, abort, redirect, render_template, request, url_for
from sqlmodel import col, select

from pbem.db.tables import Entry, Match, Player, Seat
from pbem.display.league_results import played_remarks
from pbem.display.rating_chart import rating_chart
from pbem.games import all_games
from pbem.leagues import ratings
from pbem.leagues.careers import Career, titles_of
from pbem.players.namesakes import names_in_list
from pbem.web.cookies import current_player
from pbem.web.current import db, query_number, site
from pbem.web.responses import Page
from pbem.web.visibility import require_reader

blueprint = Blueprint("profiles", __name__)

_NUMBERED = "/players/<int(max=2147483647):player_id>"
_LEADERS = 200


@blueprint.app_template_global()
def profile_url(player: Player) -> str:
    return url_for("profiles.show", player_id=player.id, proof=_proof(player))


@blueprint.get(_NUMBERED)
def by_number(player_id: int) -> Page:
    require_reader(is_guessable=True)
    query = f"?{request.query_string.decode('latin-1')}".removesuffix("?")
    return redirect(profile_url(_with_profile(player_id)) + query)


@blueprint.get(f"{_NUMBERED}-<proof>")
def show(player_id: int, proof: str) -> Page:
    require_reader()
    player = _with_profile(player_id)
    if not hmac.compare_digest(proof.encode(), _proof(player).encode()):
        abort(404)
    return render_template(
        "pages/leagues/profile.html",
        player=player,
        career=Career.of(db(), player_id, query_number("results", 1), site().now()),
        titles=titles_of(site(), db(), player_id),
        remarks=played_remarks,
        games=all_games(),
        chart=rating_chart,
        shown=ratings.shown,
    )


@blueprint.get("/ratings/<name>")
def leaderboard(name: str) -> Page:
    game = all_games().get(name) or abort(404)
    require_reader(is_guessable=True)
    leaders = ratings.leaderboard(db(), game.key, _LEADERS)
    return render_template(
        "pages/leagues/leaderboard.html",
        game=game,
        games=all_games(),
        leaders=leaders,
        names=names_in_list([player for player, _rating in leaders]),
        shown=ratings.shown,
    )


def _with_profile(player_id: int) -> Player:
    """Only playing in a league gives someone a profile that others can see."""
    entered = select(Entry.id).where(Entry.player_id == player_id)
    seated = (
        select(Seat.id)
        .join(Match)
        .where(Seat.player_id == player_id, col(Match.league_id).is_not(None))
    )
    is_own = (visitor := current_player()) and visitor.id == player_id
    if not (is_own or any(db().exec(found.limit(1)).first() for found in (entered, seated))):
        abort(404)
    return db().get_one(Player, player_id)


def _proof(player: Player) -> str:
    """Return the part of a profile's address that nobody can guess, and that is never reused."""
    return site().signer.derive(f"profile/{player.id}/{player.nonce}")[:16]
