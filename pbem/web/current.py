"""What every view needs: the site, the person signed in, and a few ways to answer."""

from collections.abc import Sequence
from typing import Any

from flask import (
    abort,
    current_app,
    g,
    make_response,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from sqlmodel import Session
from werkzeug import Response

from pbem.matches.access import seat_token
from pbem.players.profiles import all_zones
from pbem.store.club import Club
from pbem.store.errors import RefusedError, TooOftenError
from pbem.store.site import Site
from pbem.store.tables import Player, Seat

SITE = "pbem"
Cookie = tuple[int, int, str]
Page = str | tuple[str, int] | Response
_AREAS = (
    "Africa",
    "America",
    "Antarctica",
    "Asia",
    "Atlantic",
    "Australia",
    "Europe",
    "Indian",
    "Pacific",
)


def site() -> Site:
    found: Site = current_app.extensions[SITE]
    return found


def current_club() -> Club:
    if "club" not in g and "without_database" not in g:
        with site().db.reading() as db:
            g.club = Club.load(db)
    club: Club = g.get("club", Club())
    return club


def player_of_cookie(db: Session) -> Player | None:
    """Return whoever is signed in."""
    if "player" not in session:
        return None
    player = db.get(Player, session["player"][0])
    return player if player and is_cookie_for(player, session["player"]) else None


def current_player() -> Player | None:
    """Return whoever is signed in, for showing a page. An act uses `write_as_player`."""
    if "player" not in g:
        g.player = None
        if "player" in session:
            with site().db.reading() as db:
                g.player = player_of_cookie(db)
    found: Player | None = g.player
    return found


def signed_in_player() -> Player:
    """Sends anyone else to sign in, and back here afterwards."""
    player = current_player()
    if player is None:
        if request.method == "GET":
            session["next"] = request.script_root + request.full_path.rstrip("?")
        abort(see_other("sign_in.sign_in_form"))
    return player


def cookie_for(player: Player) -> Cookie:
    """Return what a cookie says of a player. So voiding links also signs out other devices."""
    return player.id, player.link_generation, player.nonce


def is_cookie_for(player: Player, cookie: Sequence[Any]) -> bool:
    return tuple(cookie) == cookie_for(player) and not player.banned


def set_cookie(signed_in: Cookie | None) -> None:
    """Sign this browser in, or with None out.

    A repeat without the first post's cookie changes nothing. Either the first answer has arrived
    and done it already, or this is another browser.
    """
    if "only_a_repeat" in g:
        return
    if signed_in is None:
        session.clear()
    else:
        session["player"], session.permanent = signed_in, True
        session.pop("csrf", None)
    g.pop("player", None)


def see_other(endpoint: str, **values: object) -> Response:
    return redirect(url_for(endpoint, **values), 303)  # type: ignore[arg-type]


def refusal_status(error: RefusedError) -> int:
    return 429 if isinstance(error, TooOftenError) else 422


def message_page(heading: str, text: str, status: int = 200) -> Page:
    if request.path.startswith("/api/"):
        return make_response({"error": f"{heading}. {text}"}, status)
    return render_template("pages/message.html", heading=heading, text=text), status


def seat_url(player: Player, seat: Seat) -> str:
    return url_for("seats.show", token=seat_token(site(), player, seat))


def zone_options(chosen: str) -> list[str]:
    usual = {zone for zone in all_zones() if zone.partition("/")[0] in _AREAS}
    return sorted(usual | ({"UTC", chosen} & all_zones()))


def query_number(name: str, default: int) -> int:
    """Return a whole number from the address's query, or else the default."""
    number = request.args.get(name, default, type=int)
    return number if 0 <= number < 10**9 else default
