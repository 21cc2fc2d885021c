"""The forms on a seat's page that make no move, from a plan to a rematch."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for

from pbem.display.match_names import match_title
from pbem.display.match_terms import turn_promise
from pbem.display.perspective import Perspective
from pbem.errors import RefusedError
from pbem.gamekit.moves import Move
from pbem.language import _
from pbem.matches import chat, clocks, incidents
from pbem.matches.chat import keep_notes
from pbem.matches.listing import is_awaited
from pbem.matches.moving import leave_plan
from pbem.matches.plans import Plan, played_by_plan
from pbem.matches.rematches import ask_for_rematch
from pbem.matches.seat_links import SeatAccess
from pbem.players.digests import ask_for_digest
from pbem.players.muting import set_muted
from pbem.players.signing_in import request_sign_in
from pbem.replies.moves import parse_moves
from pbem.web.actions import action, on_its_own_page
from pbem.web.actors import seat_holder
from pbem.web.cookies import is_signed_in
from pbem.web.current import db, site
from pbem.web.forms import Form, Number, OptionalNumber, Text, Texts
from pbem.web.matches.other_matches import rematch_state
from pbem.web.matches.seats import show
from pbem.web.responses import Page, see_other

blueprint = Blueprint("seat_forms", __name__, url_prefix="/s/<token>")


class PlanForm(Form):
    plan = Texts()
    step = Number()
    card = Text()


class ChatForm(Form):
    text = Text()


class NotesForm(Form):
    notes = Text()


class MuteForm(Form):
    mute = OptionalNumber()
    unmute = OptionalNumber()


class GiftForm(Form):
    turn = Number()


def _read_plan(access: SeatAccess) -> list[Move]:
    seen = Perspective.of(access.match, access.seat.number)
    return parse_moves("\n".join(PlanForm.read().plan.data), seen)


@blueprint.post("/plan")
@action(seat_holder, page=show, prepare=_read_plan, one_match=True)
def plan(access: SeatAccess, moves: list[Move]) -> str:
    form, match, seat = PlanForm.read(), access.match, access.seat
    step = min(form.step.data, match.step)
    # The plan that this one goes on from may have begun to play.
    begun = played_by_plan(match, seat, step)
    goes_on_from_it = not moves or moves[: len(begun)] == begun
    if _has_moved_since(access, step, form.card.data) or not goes_on_from_it:
        raise RefusedError(
            _("You have moved since that page was shown, so your plan was not saved.")
        )
    leave_plan(match, seat, moves[len(begun) :], match.step if begun else step)
    if Plan.of(seat).waiting:
        return _("Your plan is saved.")
    return _("Your turn had come already.") if moves else _("Your plan is cleared.")


@blueprint.post("/say")
@action(seat_holder, page=show, one_match=True)
def say(access: SeatAccess) -> str:
    return chat.say(access.match, access.seat, ChatForm.read().text.data)


@blueprint.post("/notes")
@action(seat_holder, page=show, one_match=True)
def save_notes(access: SeatAccess) -> str:
    keep_notes(access.seat, NotesForm.read().notes.data)
    return _("Saved.")


@blueprint.post("/waiting")
@action(seat_holder, page=show, one_match=True)
def mail_waiting_turns(access: SeatAccess) -> str:
    if access.player.mail_trouble:
        raise RefusedError(_("We have stopped mailing you."))
    if not is_awaited(db(), access.player.id):
        return _("No other match is waiting for you.")
    ask_for_digest(db(), access.player, access.match.now, site().random_id(12))
    return _("A mail with all that waits for you is on its way.")


@blueprint.post("/mute")
@action(seat_holder, page=show)
def mute(access: SeatAccess) -> str:
    form = MuteForm.read()
    muted, number = form.mute.data is not None, form.mute.data or form.unmute.data
    seat = next((seat for seat in access.match.seats if seat.number == number), None)
    other = access.match.player(seat) if seat else None
    if other is None or other is access.player:
        abort(400)
    set_muted(access.player, other, muted)
    return _("Saved.")


@blueprint.post("/gift")
@action(seat_holder, page=show, one_match=True)
def give_a_day(access: SeatAccess) -> str:
    if not clocks.give_a_day(access.match, access.seat, GiftForm.read().turn.data):
        raise RefusedError(
            _("No time was given. You can give one day for each turn, as long as you are playing.")
        )
    return _("You have given a day.")


@blueprint.post("/sign-in")
@action(seat_holder, then=on_its_own_page)
def mail_sign_in_link(access: SeatAccess) -> tuple[str, str]:
    request_sign_in(site(), db(), access.player.address, request.remote_addr or "")
    return _("Look in your mail"), _("A link to sign in is on its way to you.")


@blueprint.get("/resign")
def confirm_resignation(token: str) -> Page:
    access = seat_holder(token)
    if not access.match.running or access.seat.leave_order:
        return see_other("seats.show", token=token)
    return render_template(
        "pages/confirm.html",
        heading=_("Resign from %(match)s?", match=match_title(access.match, access.seat.number)),
        text=_(
            "You will be placed last, and you can’t take it back. "
            "If others play on, a bot takes your seat."
        ),
        button=_("Yes, resign"),
        back=url_for("seats.show", token=token),
    )


@blueprint.post("/resign")
@action(seat_holder, page=show, one_match=True)
def resign(access: SeatAccess) -> None:
    if not access.seat.leave_order:
        incidents.resign(access.match, access.seat)


def _to_rematch(_outcome: None, token: str) -> Page:
    access = seat_holder(token)
    state = rematch_state(access)
    # A link opens one seat only, so the new one is reached by mail or by signing in.
    if is_signed_in(access.player) and state.url:
        return redirect(state.url, 303)
    flash(f"{state.text} {turn_promise(access.player)}")
    return see_other("seats.show", token=token)


@blueprint.post("/rematch")
@action(seat_holder, then=_to_rematch)
def rematch(access: SeatAccess) -> None:
    ask_for_rematch(site(), access.match, access.seat)


def _has_moved_since(access: SeatAccess, step: int, card: str) -> bool:
    match, seat = access.match, access.seat
    if not card:
        return seat.seen_step > step
    if step == match.step:
        return seat.number in match.turns and match.turns[seat.number].sealed_move != card
    revealed = (entry.body for entry in match.log(step, step + len(match.seats)))
    return seat.seen_step > step or {"seat": seat.number, "move": card} not in revealed
