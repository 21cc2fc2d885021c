"""Who may see the pages that name people, and what search engines are asked."""

from contextlib import suppress
from typing import NoReturn
from urllib.parse import quote, urlencode

from flask import Blueprint, Response, abort, g, redirect, request, session

from pbem.store.club import Visibility
from pbem.store.tables import Player
from pbem.store.tokens import BadLinkError, Purpose
from pbem.web.current import (
    cookie_for,
    current_club,
    current_player,
    is_cookie_for,
    signed_in_player,
    site,
)

blueprint = Blueprint("visibility", __name__)


def require_reader(is_guessable: bool = False) -> None:
    """Send a stranger to sign in, if the site keeps this page from them."""
    if token := request.args.get("reader"):
        _let_in(token)
    visibility = current_club().visibility
    is_open = visibility is Visibility.UNLISTED and not is_guessable
    if not (visibility is Visibility.PUBLIC or is_open or current_player() or _came_by_own_mail()):
        signed_in_player()


def remember_reader(player: Player) -> None:
    """Let this browser see what members see, as it has opened a link from one's own mail."""
    if player.member and tuple(session.get("reader", ())) != cookie_for(player):
        session["reader"] = cookie_for(player)


@blueprint.get("/robots.txt")
def robots() -> Response:
    kept_out = "" if current_club().visibility is Visibility.PUBLIC else " /"
    return Response(f"User-agent: *\nDisallow:{kept_out}\n", mimetype="text/plain")


@blueprint.after_app_request
def keep_search_engines_out(response: Response) -> Response:
    # An answer that needed no club, such as a health check, must need no database either.
    is_public = "club" in g and current_club().visibility is Visibility.PUBLIC
    if not is_public or (request.view_args or {}).keys() & {"token", "key"}:
        response.headers["X-Robots-Tag"] = "noindex"
    return response


def _let_in(token: str) -> NoReturn:
    """Move the proof from the address to the cookie, so that the address is safe to share."""
    with site().db.reading() as db, suppress(BadLinkError):
        remember_reader(site().signer.read(db, Purpose.READER, token).holder)
    query = urlencode([pair for pair in request.args.items() if pair[0] != "reader"])
    abort(redirect(f"{request.script_root}{quote(request.path)}?{query}".removesuffix("?")))


def _came_by_own_mail() -> bool:
    cookie = session.get("reader", (0, 0))
    with site().db.reading() as db:
        player = db.get(Player, cookie[0])
        return player is not None and is_cookie_for(player, cookie)
