"""What every view needs: the site, the person signed in, and a few ways to answer."""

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
from werkzeug import Response

from pbem.matches.access import seat_token
from pbem.players.profiles import all_zones
from pbem.store.errors import RefusedError, TooOftenError
from pbem.store.site import Site
from pbem.store.tables import Player, Seat

SITE = "pbem"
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


def current_player() -> Player | None:
    if "player" not in g:
        g.player = None
        if "player" in session:
            player_id, generation = session["player"]
            with site().db.reading() as db:
                player = db.get(Player, player_id)
            g.player = player if player and player.link_generation == generation else None
    found: Player | None = g.player
    return found


def signed_in_player() -> Player:
    """Sends anyone else to sign in, and back here afterwards."""
    player = current_player()
    if player is None:
        if request.method == "GET":
            session["next"] = request.script_root + request.full_path.rstrip("?")
        abort(see_other("account.sign_in_form"))
    return player


def sign_in_as(player: Player) -> None:
    """The cookie names the link generation, so voiding links also signs out other devices."""
    session["player"] = (player.id, player.link_generation)
    session.pop("csrf", None)
    session.permanent = True
    g.player = player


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


def number_in(name: str, default: int | None = None) -> int:
    """A whole number from the form or the query. Without a default, it must be there."""
    text = request.values.get(name, "").strip()
    if text.isascii() and text.isdigit() and len(text) < 10:
        return int(text)
    if default is None:
        abort(400)
    return default
