"""Who may see the pages that name people, and what search engines are asked."""

from contextlib import suppress
from typing import NoReturn
from urllib.parse import quote, urlencode

from flask import Blueprint, Response, abort, g, redirect, request

from pbem.club import Visibility
from pbem.db.tokens import BadLinkError, Purpose
from pbem.players.membership import is_member
from pbem.web.actors import only_for_members, signed_in_player
from pbem.web.cookies import current_player, current_reader, remember_reader
from pbem.web.current import current_club, db, site

blueprint = Blueprint("visibility", __name__)


def require_reader(is_guessable: bool = False) -> None:
    """Turn away anyone but a member, if the site keeps this page from them."""
    if token := request.args.get("reader"):
        _let_in(token)
    visibility = current_club().visibility
    is_open = visibility is Visibility.UNLISTED and not is_guessable
    if visibility is Visibility.PUBLIC or is_open:
        return
    visitors = filter(None, (current_player(), current_reader()))
    if not any(is_member(site(), db(), visitor) for visitor in visitors):
        signed_in_player()
        only_for_members()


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
    with suppress(BadLinkError):
        remember_reader(site().signer.read(db(), Purpose.READER, token).holder)
    query = urlencode([pair for pair in request.args.items() if pair[0] != "reader"])
    abort(redirect(f"{request.script_root}{quote(request.path)}?{query}".removesuffix("?")))
