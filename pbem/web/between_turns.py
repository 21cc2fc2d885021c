"""What a seat link can do besides moving: plan, talk, give time, and ask for a way to sign in."""

from collections.abc import Callable

from flask import Blueprint, abort, flash, redirect, request, url_for

from pbem.display.perspective import Perspective
from pbem.display.typed_moves import parse_moves
from pbem.gamekit.moves import RuleError
from pbem.language import _
from pbem.matches import chat, timing
from pbem.matches.access import SeatAccess
from pbem.matches.moving import leave_plan
from pbem.players.signing_in import request_sign_in
from pbem.store.errors import RefusedError
from pbem.store.tokens import BadLinkError, Purpose
from pbem.web.context import Page, message_page, number_in, site
from pbem.web.guards import signed
from pbem.web.match_page import seat_page
from pbem.web.signed import edit_seat, read_seat

blueprint = Blueprint("between_turns", __name__, url_prefix="/s/<token>")


@blueprint.post("/plan")
@signed
def plan(token: str) -> Page:
    def save(access: SeatAccess) -> str:
        match, seat = access.match, access.seat
        moves = parse_moves(
            "\n".join(request.form.getlist("plan")), Perspective.of(match, seat.number)
        )
        if _has_moved_since(access, step := number_in("step")):
            raise RefusedError(
                _("You have moved since that page was shown, so your plan was not saved.")
            )
        leave_plan(match, seat, moves, min(step, match.step))
        return _("Your plan is saved.") if moves else _("Your plan is cleared.")

    return _act(token, save)


@blueprint.post("/say")
@signed
def say(token: str) -> Page:
    def save(access: SeatAccess) -> str:
        chat.say(access.match, access.seat, request.form.get("text", ""))
        return _("The others will get your message with their next turn.")

    return _act(token, save)


@blueprint.post("/mute")
@signed
def mute(token: str) -> Page:
    def save(access: SeatAccess) -> str:
        muted = "mute" in request.form
        number = number_in("mute" if muted else "unmute")
        seats = (seat for seat in access.match.seats if seat.number == number)
        other = next(map(access.match.player, seats), None) or abort(400)
        chat.set_muted(access.player, other, muted)
        return _("Saved.")

    return _act(token, save)


@blueprint.post("/gift")
@signed
def give_a_day(token: str) -> Page:
    def give(access: SeatAccess) -> str:
        timing.give_a_day(access.match, access.seat, number_in("turn"))
        return _("You have given a day.")

    return _act(token, give)


@blueprint.post("/sign-in")
@signed
def sign_in(token: str) -> Page:
    with read_seat(Purpose.SEAT, token) as access:
        address = access.player.address
    request_sign_in(site(), address, request.remote_addr or "")
    return message_page(_("Look in your mail"), _("A link to sign in is on its way to you."))


def _has_moved_since(access: SeatAccess, step: int) -> bool:
    match, seat, card = access.match, access.seat, request.form.get("card")
    if not card:
        return seat.seen_step > step
    if step == match.step:
        return seat.number in match.turns and match.turns[seat.number].sealed_move != card
    revealed = (entry.body for entry in match.log()[step : step + len(match.seats)])
    return seat.seen_step > step or {"seat": seat.number, "move": card} not in revealed


def _act(token: str, act: Callable[[SeatAccess], str]) -> Page:
    try:
        with edit_seat(Purpose.SEAT, token) as access:
            done = act(access)
    except BadLinkError:
        raise
    except (RefusedError, RuleError) as error:
        with read_seat(Purpose.SEAT, token) as access:
            return seat_page(access, error=str(error)), 422
    flash(done)
    return redirect(url_for("seats.show", token=token), 303)
