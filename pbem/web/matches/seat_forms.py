"""What a seat link can do besides moving: plan, chat, keep notes, give time, and ask for mail."""

from collections.abc import Callable
from functools import partial
from typing import NoReturn

from flask import Blueprint, abort, flash, redirect, request, url_for

from pbem.display.perspective import Perspective
from pbem.display.typed_moves import parse_moves
from pbem.gamekit.moves import RuleError
from pbem.language import _
from pbem.matches import chat, timing
from pbem.matches.access import SeatAccess
from pbem.matches.moving import leave_plan
from pbem.matches.notes import keep_notes
from pbem.matches.plans import Plan, played_by_plan
from pbem.players.digests import ask_for_digest
from pbem.players.signing_in import request_sign_in
from pbem.store.errors import RefusedError
from pbem.store.tokens import Purpose
from pbem.web.actions import edit_seat, is_repeat
from pbem.web.actors import read_seat
from pbem.web.current import Page, message_page, site
from pbem.web.forms import (
    Form,
    Number,
    OptionalNumber,
    Text,
    Texts,
)
from pbem.web.guards import signed
from pbem.web.matches.pages import seat_page

blueprint = Blueprint("seat_forms", __name__, url_prefix="/s/<token>")
signed(blueprint)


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


@blueprint.post("/plan")
def plan(token: str) -> Page:
    try:
        with read_seat(Purpose.SEAT, token) as reader:
            form, seen = PlanForm.read(), Perspective.of(reader.match, reader.seat.number)
            moves = parse_moves("\n".join(form.plan.data), seen)
    except (RefusedError, RuleError) as error:
        # A repeat must still get its first answer, though its words may mean nothing by now.
        return _act(token, partial(_refuse, error)) if is_repeat() else _refusal(token, error)

    def save(access: SeatAccess) -> str:
        match, seat, step = access.match, access.seat, min(form.step.data, access.match.step)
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

    return _act(token, save)


@blueprint.post("/say")
def say(token: str) -> Page:
    def save(access: SeatAccess) -> str:
        chat.say(access.match, access.seat, ChatForm.read().text.data)
        return _("The others will get your message with their next turn.")

    return _act(token, save)


@blueprint.post("/notes")
def notes(token: str) -> Page:
    def save(access: SeatAccess) -> str:
        keep_notes(access.seat, NotesForm.read().notes.data)
        return _("Saved.")

    return _act(token, save)


@blueprint.post("/waiting")
def mail_waiting_turns(token: str) -> Page:
    def ask(access: SeatAccess) -> str:
        if access.player.mail_trouble:
            raise RefusedError(_("We have stopped mailing you."))
        ask_for_digest(access.match.session, access.player, access.match.now, site().random_id(12))
        # Whoever holds this link must not learn of the player's other matches.
        return _("If another match is waiting for you, its mail is on its way.")

    return _act(token, ask)


@blueprint.post("/mute")
def mute(token: str) -> Page:
    def save(access: SeatAccess) -> str:
        form = MuteForm.read()
        muted, number = form.mute.data is not None, form.mute.data or form.unmute.data
        seats = (seat for seat in access.match.seats if seat.number == number)
        other = next(map(access.match.player, seats), None) or abort(400)
        chat.set_muted(access.player, other, muted)
        return _("Saved.")

    return _act(token, save)


@blueprint.post("/gift")
def give_a_day(token: str) -> Page:
    def give(access: SeatAccess) -> str:
        timing.give_a_day(access.match, access.seat, GiftForm.read().turn.data)
        return _("You have given a day.")

    return _act(token, give)


@blueprint.post("/sign-in")
def sign_in(token: str) -> Page:
    def ask(access: SeatAccess) -> None:
        sender = request.remote_addr or ""
        request_sign_in(site(), access.match.session, access.player.address, sender)

    edit_seat(Purpose.SEAT, token, ask)
    return message_page(_("Look in your mail"), _("A link to sign in is on its way to you."))


def _has_moved_since(access: SeatAccess, step: int, card: str) -> bool:
    match, seat = access.match, access.seat
    if not card:
        return seat.seen_step > step
    if step == match.step:
        return seat.number in match.turns and match.turns[seat.number].sealed_move != card
    revealed = (entry.body for entry in match.log(step, step + len(match.seats)))
    return seat.seen_step > step or {"seat": seat.number, "move": card} not in revealed


def _act(token: str, act: Callable[[SeatAccess], str]) -> Page:
    try:
        done = edit_seat(Purpose.SEAT, token, act)
    except (RefusedError, RuleError) as error:
        return _refusal(token, error)
    flash(done)
    return redirect(url_for("seats.show", token=token), 303)


def _refusal(token: str, error: Exception) -> Page:
    with read_seat(Purpose.SEAT, token) as access:
        return seat_page(access, error=str(error)), 422


def _refuse(error: Exception, _access: SeatAccess) -> NoReturn:
    raise error
