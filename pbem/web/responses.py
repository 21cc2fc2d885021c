"""The ways in which views answer."""

from flask import g, make_response, redirect, render_template, request, url_for
from werkzeug import Response

from pbem.db.tables import Player, Seat
from pbem.errors import TooOftenError
from pbem.matches.seat_links import seat_token
from pbem.web.current import site

Page = str | tuple[str, int] | Response


def see_other(endpoint: str, **values: object) -> Response:
    return redirect(url_for(endpoint, **values), 303)  # type: ignore[arg-type]


def seat_url(player: Player, seat: Seat) -> str:
    return url_for("seats.show", token=seat_token(site(), player, seat))


def message_page(heading: str, text: str, status: int = 200) -> Page:
    if request.path.startswith("/api/"):
        return make_response({"error": f"{heading}. {text}"}, status)
    return render_template("pages/message.html", heading=heading, text=text, error=None), status


def download(content: str | bytes, name: str, mimetype: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, mimetype=mimetype, headers=headers)


def picture_response(png: bytes) -> Response:
    """Return a picture that the browser may keep for an hour, and nobody else."""
    return Response(png, mimetype="image/png", headers={"Cache-Control": "private, max-age=3600"})


def refusal_status(error: Exception) -> int:
    return 429 if isinstance(error, TooOftenError) else 422


def keep_for_page(**values: object) -> None:
    """Give these values to the template of whichever page answers this request."""
    g.kept_for_page = kept_for_page() | values


def kept_for_page() -> dict[str, object]:
    return dict(g.get("kept_for_page", {}))
