"""All that a seat link or a move link can do."""

from collections.abc import Callable

from flask import Blueprint, flash, redirect, render_template, request, url_for
from sqlmodel import Session

from pbem.display.perspective import Perspective, match_title
from pbem.display.promises import turn_promise
from pbem.gamekit.moves import Move, RuleError
from pbem.language import _
from pbem.matches import invitations, resignation
from pbem.matches.access import SeatAccess, open_seat, seat_token
from pbem.matches.moving import OutdatedError, play_moves, was_played
from pbem.store.tables import Via
from pbem.store.tokens import UNDONE, DeadLinkError, Purpose, position_nonce
from pbem.web.actions import edit_seat, write
from pbem.web.actors import claim_of, read_seat
from pbem.web.current import (
    Page,
    current_player,
    see_other,
    site,
)
from pbem.web.forms import (
    Form,
    Number,
    Text,
    Texts,
)
from pbem.web.guards import signed
from pbem.web.matches.other_matches import rematch_state
from pbem.web.matches.pages import history_page, record_download, seat_page, story_page

blueprint = Blueprint("seats", __name__)
signed(blueprint)


class MoveForm(Form):
    move = Texts()


class MovesForm(MoveForm):
    step = Number()
    position = Text()


@blueprint.get("/s/<token>")
def show(token: str) -> Page:
    with read_seat(Purpose.SEAT, token) as access:
        step = min(request.args.get("step", 0, int), access.match.step + 1)
        if _is_undone(access, max(0, step), request.args.get("position")):
            raise DeadLinkError(_(UNDONE))
        return seat_page(access)


def _is_undone(access: SeatAccess, step: int, position: str | None) -> bool:
    """After a restore, the same step may be another position."""
    match = access.match
    return bool(position) and position != position_nonce(match.session, match.id, step)


@blueprint.post("/s/<token>")
def move_by_form(token: str) -> Page:
    def chosen(access: SeatAccess) -> tuple[int, list[Move]]:
        form = MovesForm.read()
        moves = [access.match.game.parse(text) for text in form.move.data if text.strip()]
        if _is_undone(access, form.step.data, form.position.data):
            raise RuleError(_("The match has moved on, so that move was not made."))
        return form.step.data, moves

    return _move(Purpose.SEAT, token, Via.FORM, chosen)


@blueprint.get("/m/<token>")
def confirm_move(token: str) -> Page:
    with read_seat(Purpose.MOVE, token) as access:
        match, number = access.match, access.seat.number
        assert access.step is not None
        assert access.move is not None
        if access.step != match.step or access.move not in Perspective.of(match, number).legal:
            made = was_played(match, number, access.step, [access.move])
            return seat_page(access, moved=access.step if made else None, outdated=access.step)
        return seat_page(access)


@blueprint.post("/m/<token>")
def move_by_link(token: str) -> Page:
    def signed(access: SeatAccess) -> tuple[int, list[Move]]:
        assert access.step is not None
        assert access.move is not None
        if any(text != str(access.move) for text in MoveForm.read().move.data):
            raise RuleError(_("This link is for a different move."))
        return access.step, [access.move]

    return _move(Purpose.MOVE, token, Via.LINK, signed)


def _move(
    purpose: Purpose, token: str, via: Via, read: Callable[[SeatAccess], tuple[int, list[Move]]]
) -> Page:
    try:
        query, problem = edit_seat(purpose, token, lambda access: _play(access, *read(access), via))
    except RuleError as error:
        query, problem = {}, str(error)
    if purpose is Purpose.SEAT and problem is None:
        return see_other("seats.show", token=token, **query)
    with read_seat(purpose, token) as access:
        if problem:
            return seat_page(access, moved=query.get("moved"), error=problem), 422
        return see_other(
            "seats.show", token=seat_token(site(), access.player, access.seat), **query
        )


def _play(
    access: SeatAccess, step: int, moves: list[Move], via: Via
) -> tuple[dict[str, int], str | None]:
    """Play the moves. Return the query for the page that follows, and why some were not played."""
    match, number = access.match, access.seat.number
    if was_played(match, number, step, moves):
        return {"moved": step}, None
    try:
        played, why_not = play_moves(match, number, step, moves, via)
    except OutdatedError:
        return {"outdated": step}, None
    problem = why_not and _(
        "“%(move)s” and what followed was not played. %(why)s", move=moves[played], why=why_not
    )
    return {"moved": step}, problem


@blueprint.get("/s/<token>/resign")
def confirm_resignation(token: str) -> Page:
    with read_seat(Purpose.SEAT, token) as access:
        if not access.match.running or access.seat.leave_order:
            return see_other("seats.show", token=token)
        return render_template(
            "pages/confirm.html",
            heading=_(
                "Resign from %(match)s?", match=match_title(access.match, access.seat.number)
            ),
            text=_(
                "You will be placed last, and you can’t take it back. "
                "If others play on, a bot takes your seat."
            ),
            button=_("Yes, resign"),
            back=url_for("seats.show", token=token),
        )


@blueprint.post("/s/<token>/resign")
def resign(token: str) -> Page:
    def act(access: SeatAccess) -> None:
        if not access.seat.leave_order:
            resignation.resign(access.match, access.seat)

    edit_seat(Purpose.SEAT, token, act)
    return see_other("seats.show", token=token)


@blueprint.post("/s/<token>/rematch")
def rematch(token: str) -> Page:
    def act(db: Session) -> None:
        claim_of(db, Purpose.SEAT, token)
        access = open_seat(site(), db, Purpose.SEAT, token)
        invitations.offer_rematch(site(), access.match, access.seat)

    write(act)
    with read_seat(Purpose.SEAT, token) as access:
        state, promise = rematch_state(access), turn_promise(access.player)
        # A link opens one seat only, so the new one is reached by mail or by signing in.
        if (player := current_player()) and player.id == access.player.id and state.url:
            return redirect(state.url, 303)
    flash(f"{state.text} {promise}")
    return see_other("seats.show", token=token)


@blueprint.get("/s/<token>/record")
def record(token: str) -> Page:
    with read_seat(Purpose.SEAT, token) as access:
        return record_download(access.match)


@blueprint.get("/s/<token>/history")
def history(token: str) -> Page:
    with read_seat(Purpose.SEAT, token) as access:
        return history_page(access.match, access.seat.number, url_for("seats.show", token=token))


@blueprint.get("/s/<token>/story")
def story(token: str) -> Page:
    with read_seat(Purpose.SEAT, token) as access:
        return story_page(access.match, access.seat.number, url_for("seats.show", token=token))
