"""A clear page for everything that can go wrong."""

import logging

from flask import Blueprint, make_response, request, url_for
from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError
from werkzeug.exceptions import HTTPException, InternalServerError

from pbem.db.engine import PASSING_FAULTS
from pbem.db.site_values import RESTORED_TO, site_value
from pbem.db.tokens import BadLinkError, DeadLinkError
from pbem.errors import NotFoundError, RefusedError
from pbem.gamekit.registry import MissingGameError
from pbem.language import _
from pbem.matches.context import BrokenMatchError
from pbem.matches.faults import set_aside
from pbem.web.current import current_match_id, db, do_without_database, end_reading, site
from pbem.web.guards import LARGEST_UPLOAD
from pbem.web.responses import Page, message_page, refusal_status

blueprint = Blueprint("errors", __name__)
log = logging.getLogger(__name__)


@blueprint.app_errorhandler(BadLinkError)
def bad_link(error: BadLinkError) -> Page:
    status = 410 if isinstance(error, DeadLinkError) else 404
    return message_page(_("This link doesn’t work"), str(error), status)


@blueprint.app_errorhandler(RefusedError)
def refused(error: RefusedError) -> Page:
    end_reading()  # If the database itself has refused, that session can read no more.
    status = 404 if isinstance(error, NotFoundError) else refusal_status(error)
    return message_page(_("That didn’t work"), str(error), status)


@blueprint.app_errorhandler(MissingGameError)
def missing_game(error: MissingGameError) -> Page:
    if match_id := current_match_id():
        return _set_aside(match_id, error)
    advice = _("Your matches of it wait, and their clocks stand. Whoever runs this site knows.")
    return message_page(_("This game is not available just now"), advice, 503)


@blueprint.app_errorhandler(BrokenMatchError)
def broken_match(error: BrokenMatchError) -> Page:
    return _set_aside(error.match_id, error)


def _set_aside(match_id: str, error: BaseException) -> Page:
    end_reading()
    set_aside(site(), match_id, error, by_a_move=request.method == "POST")
    why = _("Its game doesn’t work just now. The clocks stand.")
    advice = _("Whoever runs this site knows. Once it is mended, the match goes on by itself.")
    return message_page(_("This match has to wait"), f"{why} {advice}", 503)


@blueprint.app_errorhandler(HTTPException)
def http_error(error: HTTPException) -> Page:
    status = error.code or 400
    if request.path.startswith("/api/") and status in (404, 405):
        why = f"there is no {request.method} here: see {url_for('api.description')}"
        return make_response({"error": why}, status)
    if status == 404:
        advice = _(
            "If you came from a mail, the link may have been cut off. Try it again from there."
        )
        if site_value(db(), RESTORED_TO):
            advice += " " + _("Or it was undone when this site went back to a backup.")
        return message_page(_("There is no such page"), advice, status)
    if status == 413:
        most = (request.max_content_length or 0) // 2**10
        advice = _(
            "We take up to %(most)d KB here. Nothing was changed: go back and shorten it.",
            most=most,
        )
        if request.max_content_length == LARGEST_UPLOAD:
            advice = _("The list is larger than 5 MB. Please keep only names and addresses.")
        return message_page(_("That was too much at once"), advice, status)
    advice = _("Nothing was changed. Go back, reload the page and try again.")
    return message_page(_("We couldn’t read that request"), advice, status)


@blueprint.app_errorhandler(OperationalError)
@blueprint.app_errorhandler(InterfaceError)
def unavailable(error: DBAPIError) -> Page:
    log.error("the database failed: %s", error.orig)
    do_without_database()
    advice = _("We can’t reach our records just now. Please try again in a minute.")
    response = make_response(message_page(_("Back in a moment"), advice, 503))
    response.headers["Retry-After"] = "30"
    return response


@blueprint.app_errorhandler(InternalServerError)
def failed_to_explain(error: InternalServerError) -> Page:
    """Answer for a fault that came while the page for another error was being made."""
    cause = error.original_exception or error
    return unavailable(cause) if isinstance(cause, PASSING_FAULTS) else _apology(cause)


@blueprint.app_errorhandler(Exception)
def fault(error: Exception) -> Page:
    match_id = current_match_id()
    return _set_aside(match_id, error) if match_id else _apology(error)


def _apology(error: BaseException) -> Page:
    # Log the route's pattern, since the path itself may hold a token.
    log.error("%s %s failed", request.method, request.url_rule, exc_info=error)
    do_without_database()
    advice = _("That is our fault. Please try again in a little while.")
    return message_page(_("Something went wrong"), advice, 500)
