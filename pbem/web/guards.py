"""What protects every request: CSRF checks, limits of size, and the headers of each answer."""

import hmac
import secrets
from datetime import timedelta
from typing import TypeVar

from flask import Blueprint, Response, abort, current_app, request, session

from pbem.language import _
from pbem.store.site import Site
from pbem.web.context import Page, message_page

blueprint = Blueprint("guards", __name__)
LARGEST_REQUEST = 256 * 2**10
LARGEST_UPLOAD = 6 * 2**20
CONTENT_POLICY = (
    "default-src 'none'; style-src 'self'; img-src 'self'; font-src 'self'; script-src 'self'; "
    "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
# Their addresses carry the credential, and they grant nothing to a cookie.
_SIGNED_BLUEPRINTS = {"seats", "invitations"}
_SIGNED_VIEWS: set[object] = set()
_VIEWS_WITH_A_FILE: set[object] = set()
View = TypeVar("View")


def signed(view: View) -> View:
    _SIGNED_VIEWS.add(view)
    return view


def takes_a_file(view: View) -> View:
    _VIEWS_WITH_A_FILE.add(view)
    return view


def config(site: Site) -> dict[str, object]:
    return {
        "SECRET_KEY": site.signer.derive("session"),
        "SESSION_COOKIE_NAME": "pbem",
        "SESSION_COOKIE_SAMESITE": "Lax",
        "SESSION_COOKIE_SECURE": (site.base_url() or "").startswith("https:"),
        "PERMANENT_SESSION_LIFETIME": timedelta(days=365),
        "MAX_CONTENT_LENGTH": LARGEST_REQUEST,
        "SEND_FILE_MAX_AGE_DEFAULT": timedelta(hours=1),
    }


def csrf_token() -> str:
    """It lasts as long as the session, so a page that was left open overnight still works."""
    return str(session.setdefault("csrf", secrets.token_urlsafe(24)))


@blueprint.before_app_request
def check_csrf() -> Page | None:
    if "\0" in request.path:
        abort(404)  # PostgreSQL cannot even look for such a text.
    if request.method != "POST" or request.endpoint is None:
        return None
    view = current_app.view_functions[request.endpoint]
    if view in _VIEWS_WITH_A_FILE:
        request.max_content_length = request.max_form_memory_size = LARGEST_UPLOAD
    if request.blueprint == "api":
        return None
    sent = request.form.get("csrf", "")  # Reading the form also refuses one that is too large.
    if request.blueprint in _SIGNED_BLUEPRINTS or view in _SIGNED_VIEWS:
        return None
    if "csrf" in session and hmac.compare_digest(sent.encode(), session["csrf"].encode()):
        return None
    advice = _("Nothing was changed. Go back, reload the page and try again. Cookies must be on.")
    return message_page(_("That form has gone stale"), advice, 400)


@blueprint.after_app_request
def add_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", CONTENT_POLICY)
    response.headers["Referrer-Policy"] = "no-referrer"
    response.headers["X-Content-Type-Options"] = "nosniff"
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"
    if request.view_args and request.view_args.keys() & {"token", "key"}:
        response.headers["X-Robots-Tag"] = "noindex"
    return response
