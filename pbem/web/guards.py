"""What protects every request: CSRF checks, limits of size, and the headers of each answer."""

import re
from datetime import timedelta
from typing import TypeVar
from urllib.parse import urlsplit

from flask import Blueprint, Flask, Response, abort, current_app, request
from flask.sessions import SecureCookieSessionInterface, SessionMixin
from flask_wtf.csrf import validate_csrf
from wtforms import ValidationError

from pbem.site import Site
from pbem.web import static_files

blueprint = Blueprint("guards", __name__)
LARGEST_REQUEST = 256 * 2**10
LARGEST_UPLOAD = 6 * 2**20
MOST_FIELDS = 1000
MOST_ESCAPES = 500_000
LONGEST_PART_HEADERS = 1500
_END_OF_HEADERS = re.compile(rb"\n\r?\n")
CONTENT_POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self'; font-src 'self'; script-src 'self'; "
    "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
_VIEWS_WITH_A_FILE: set[object] = set()
View = TypeVar("View")


class UncachedCookies(SecureCookieSessionInterface):
    """Keeps the cookie off what may be cached, or a shared cache could hand it to a stranger."""

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        if not _may_be_cached(response):
            super().save_session(app, session, response)


def takes_a_file(view: View) -> View:
    """Raise the limit on the size of a request, for this view."""
    _VIEWS_WITH_A_FILE.add(view)
    return view


def flask_config(site: Site) -> dict[str, object]:
    base_url = site.read_base_url() or ""
    return {
        "SECRET_KEY": site.signer.derive("session"),
        "SESSION_COOKIE_NAME": "pbem",
        "SESSION_COOKIE_PATH": urlsplit(base_url).path or "/",
        "SESSION_COOKIE_SAMESITE": "Lax",
        "SESSION_COOKIE_SECURE": base_url.startswith("https:"),
        "PERMANENT_SESSION_LIFETIME": timedelta(days=365),
        "MAX_CONTENT_LENGTH": LARGEST_REQUEST,
        "SEND_FILE_MAX_AGE_DEFAULT": static_files.KEPT_FOR,
        "WTF_CSRF_FIELD_NAME": "csrf",
        "WTF_CSRF_TIME_LIMIT": None,  # A page that was left open overnight still works.
    }


@blueprint.before_app_request
def check_request() -> None:
    if "\0" in request.path:
        abort(404)  # PostgreSQL cannot even look for such a text.
    if request.method != "POST" or request.endpoint is None or request.blueprint == "api":
        return
    if current_app.view_functions[request.endpoint] in _VIEWS_WITH_A_FILE:
        request.max_content_length = request.max_form_memory_size = LARGEST_UPLOAD
    if _is_slow_to_parse():
        abort(413)


def is_from_own_page() -> bool:
    """Return whether the posted form's CSRF value was made for this browser's cookie."""
    try:
        validate_csrf(request.form.get("csrf"))
    except ValidationError:
        return False
    return True


def _may_be_cached(response: Response) -> bool:
    is_lasting = request.endpoint == "static" or bool(response.cache_control.private)
    return is_lasting and response.status_code < 400


def _is_slow_to_parse() -> bool:
    """Return whether the form has too much of something that Werkzeug does not bound."""
    body = request.get_data()
    if request.mimetype == "application/x-www-form-urlencoded":
        return body.count(b"&") >= MOST_FIELDS or body.count(b"%") > MOST_ESCAPES
    if boundary := request.mimetype_params.get("boundary"):
        parts = body.split(f"--{boundary}".encode(), MOST_FIELDS + 1)[1:-1]
        return not all(_END_OF_HEADERS.search(part, 0, LONGEST_PART_HEADERS) for part in parts)
    return False


@blueprint.after_app_request
def add_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", CONTENT_POLICY)
    response.headers["Referrer-Policy"] = "no-referrer"
    response.headers["X-Content-Type-Options"] = "nosniff"
    if not _may_be_cached(response):
        response.headers["Cache-Control"] = "no-store"
    elif request.endpoint == "static":
        response.cache_control.immutable = True
    return response
