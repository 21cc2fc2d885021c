"""A seat's page, its past, and moving: by a form, or by a link in a mail."""

from typing import TypedDict

from flask import Blueprint, Response, g, redirect, request, url_for

from pbem.db.tables import Seat, Via
from pbem.db.tokens import UNDONE, DeadLinkError, position_nonce
from pbem.display.perspective import Perspective
from pbem.gamekit.moves import Move, RuleError
from pbem.language import _
from pbem.matches.moving import OutdatedError, play_moves, was_played
from pbem.matches.seat_links import SeatAccess, seat_token
from pbem.web.actions import action
from pbem.web.actors import seat_holder
from pbem.web.current import db, query_number, site
from pbem.web.forms import Form, Number, Text, Texts
from pbem.web.matches.other_matches import may_open
from pbem.web.matches.pages import history_page, progress_of, record_download, seat_page, story_page
from pbem.web.responses import Page, keep_for_page, seat_url, see_other

blueprint = Blueprint("seats", __name__)


class MoveForm(Form):
    move = Texts()


class MovesForm(MoveForm):
    step = Number()
    position = Text()


class Played(TypedDict):
    step: int
    is_outdated: bool
    problem: str
    """Why the last of the moves were not played, though the first were."""


@blueprint.get("/s/<token>")
def show(token: str) -> Page:
    access = seat_holder(token)
    step = min(request.args.get("step", 0, int), access.match.step + 1)
    if _is_undone(access, max(0, step), request.args.get("position")):
        raise DeadLinkError(_(UNDONE))
    # Only a refusal shows this page for a POST, and here even a limit's is a 422.
    return seat_page(access), 422 if request.method == "POST" else 200


def _show_what_followed(played: Played, token: str) -> Page:
    if played["problem"]:
        keep_for_page(error=played["problem"])
        return seat_page(seat_holder(token), moved=played["step"]), 422
    # A receipt holds no link, so a repeat has to open the seat to get its own.
    access = g.get("mover") or seat_holder(token)
    query = {"outdated" if played["is_outdated"] else "moved": played["step"]}
    return see_other("seats.show", token=seat_token(site(), access.player, access.seat), **query)


@blueprint.post("/s/<token>")
@action(seat_holder, page=show, then=_show_what_followed, one_match=True)
def move_by_form(access: SeatAccess) -> Played:
    form = MovesForm.read()
    moves = [access.match.game.parse(text) for text in form.move.data if text.strip()]
    if _is_undone(access, form.step.data, form.position.data):
        raise RuleError(_("The match has moved on, so that move was not made."))
    return _play(access, form.step.data, moves, Via.FORM)


@blueprint.get("/m/<token>")
def confirm_move(token: str) -> Page:
    access = seat_holder(token)
    match, number, (step, move) = access.match, access.seat.number, _linked_move(access)
    if step == match.step and move in Perspective.of(match, number).legal:
        return seat_page(access, linked_move=move)
    is_made = was_played(match, number, step, [move])
    return seat_page(access, moved=step if is_made else None, outdated=step)


@blueprint.post("/m/<token>")
@action(seat_holder, page=show, then=_show_what_followed, one_match=True)
def move_by_link(access: SeatAccess) -> Played:
    step, move = _linked_move(access)
    if any(text != str(move) for text in MoveForm.read().move.data):
        raise RuleError(_("This link is for a different move."))
    return _play(access, step, [move], Via.LINK)


@blueprint.get("/s/<token>/progress")
def progress(token: str) -> Page:
    return Response(progress_of(seat_holder(token).match), mimetype="text/plain")


@blueprint.get("/s/<token>/other")
def other_seat(token: str) -> Page:
    """Lead on to another of the player's seats. A browser that may not open it stays at this."""
    access, other = seat_holder(token), db().get(Seat, query_number("seat", 0))
    seat = other if other and may_open(access.player, other) else access.seat
    return redirect(seat_url(access.player, seat), 303)


@blueprint.get("/s/<token>/record")
def record(token: str) -> Page:
    return record_download(seat_holder(token).match)


@blueprint.get("/s/<token>/history")
def history(token: str) -> Page:
    access = seat_holder(token)
    return history_page(access.match, access.seat.number, url_for("seats.show", token=token))


@blueprint.get("/s/<token>/story")
def story(token: str) -> Page:
    access = seat_holder(token)
    return story_page(access.match, access.seat.number, url_for("seats.show", token=token))


def _play(access: SeatAccess, step: int, moves: list[Move], via: Via) -> Played:
    match, number, g.mover = access.match, access.seat.number, access
    if was_played(match, number, step, moves):
        return Played(step=step, is_outdated=False, problem="")
    try:
        count, why_not = play_moves(match, number, step, moves, via)
    except OutdatedError:
        return Played(step=step, is_outdated=True, problem="")
    problem = why_not and _(
        "“%(move)s” and what followed was not played. %(why)s", move=moves[count], why=why_not
    )
    return Played(step=step, is_outdated=False, problem=problem or "")


def _linked_move(access: SeatAccess) -> tuple[int, Move]:
    assert access.step is not None
    assert access.move is not None
    return access.step, access.move


def _is_undone(access: SeatAccess, step: int, position: str | None) -> bool:
    """Return whether a restore has put another position at that step since the page was shown."""
    return bool(position) and position != position_nonce(db(), access.match.id, step)
