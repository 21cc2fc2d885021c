"""A match's pages for spectators."""

from flask import Blueprint, Response, abort, url_for
from sqlmodel import select

from pbem.db.tables import Match
from pbem.display.perspective import Perspective
from pbem.display.pictures import small_board
from pbem.drawing.png import to_png
from pbem.matches.context import MatchContext
from pbem.web.current import db, end_reading, site, working_on
from pbem.web.matches.pages import (
    history_page,
    progress_of,
    record_download,
    spectator_page,
    story_page,
)
from pbem.web.responses import Page, picture_response
from pbem.web.visibility import require_reader

blueprint = Blueprint("spectators", __name__)


@blueprint.get("/watch/<key>")
def watch(key: str) -> Page:
    return spectator_page(_spectated_match(key))


@blueprint.get("/watch/<key>/progress")
def progress(key: str) -> Page:
    return Response(progress_of(_spectated_match(key)), mimetype="text/plain")


@blueprint.get("/watch/<key>/record")
def record(key: str) -> Page:
    return record_download(_spectated_match(key))


@blueprint.get("/watch/<key>/board.png")
def picture(key: str) -> Page:
    scene = Perspective.of(_spectated_match(key), None).scene
    end_reading()  # A picture may have to wait for others.
    return Response(to_png(scene), mimetype="image/png")


@blueprint.get("/watch/<key>/small.png")
def small_picture(key: str) -> Page:
    """Whoever links to it adds the match's step as a query, since a browser keeps it."""
    scene = Perspective.of(_spectated_match(key), None).scene
    end_reading()
    return picture_response(small_board(scene))


@blueprint.get("/watch/<key>/history")
def history(key: str) -> Page:
    return history_page(_spectated_match(key), None, url_for("spectators.watch", key=key))


@blueprint.get("/watch/<key>/story")
def story(key: str) -> Page:
    return story_page(_spectated_match(key), None, url_for("spectators.watch", key=key))


def _spectated_match(key: str) -> MatchContext:
    require_reader()
    row = db().exec(select(Match).where(Match.spectator_key == key)).first()
    if row is None or row.started_at is None:
        abort(404)
    return working_on(MatchContext(db(), row, site().now()))
