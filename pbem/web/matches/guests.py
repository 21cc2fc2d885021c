"""Answering an invitation, without signing in."""

from contextlib import suppress

from flask import Blueprint, redirect, render_template
from sqlmodel import Session

from pbem.display.times import likely_length
from pbem.language import _
from pbem.matches import invitations
from pbem.matches.access import SeatAccess, open_seat
from pbem.players.inviting import allow_invitations
from pbem.store.errors import RefusedError
from pbem.store.tables import InvitationAnswer, MatchStatus, Player
from pbem.store.tokens import Purpose
from pbem.web.actions import edit_seat, write_as_holder
from pbem.web.actors import claim_of, read_seat
from pbem.web.current import Page, message_page, refusal_status, seat_url, site
from pbem.web.forms import (
    ProfileForm,
)
from pbem.web.guards import signed

blueprint = Blueprint("guests", __name__, url_prefix="/i/<token>")
signed(blueprint)


@blueprint.get("")
def show(token: str, error: RefusedError | None = None) -> Page:
    with read_seat(Purpose.INVITATION, token) as access:
        match = access.match
        if access.seat.answer == InvitationAnswer.ACCEPTED or match.row.status != MatchStatus.OPEN:
            return redirect(seat_url(access.player, access.seat), 303)
        page = render_template(
            "pages/invitation.html",
            match=match,
            guest_name=invitations.guest_name(match, access.seat),
            player=access.player,
            host=match.session.get_one(Player, match.row.host_id),
            length=likely_length(match),
            token=token,
            error=error,
        )
    return page, refusal_status(error) if error else 200


@blueprint.post("")
def accept(token: str) -> Page:
    def act(access: SeatAccess) -> None:
        # The link opens a seat and not the account, so it cannot rename anyone who has one.
        if not access.player.introduced:
            ProfileForm.read().apply_to(access.player)
        invitations.accept(access.match, access.seat, access.player)

    try:
        edit_seat(Purpose.INVITATION, token, act)
    except RefusedError as error:
        return show(token, error)
    return show(token)


@blueprint.post("/decline")
def decline(token: str) -> Page:
    edit_seat(
        Purpose.INVITATION, token, lambda access: invitations.decline(access.match, access.seat)
    )
    return message_page(_("Another time, then"), _("You have no seat in this match now."))


@blueprint.get("/refuse")
def confirm_refusal(token: str) -> Page:
    with site().db.reading() as db:
        claim_of(db, Purpose.INVITATION, token)
    return refusal_confirmation()


@blueprint.post("/refuse")
def refuse(token: str) -> Page:
    def act(db: Session, player: Player) -> None:
        allow_invitations(player, False)
        # That stands even if the host has since given the seat to someone else.
        with suppress(RefusedError):
            access = open_seat(site(), db, Purpose.INVITATION, token)
            if access.seat.answer == InvitationAnswer.INVITED:
                invitations.decline(access.match, access.seat)

    write_as_holder(Purpose.INVITATION, token, act)
    return refusal_done()


def refusal_confirmation() -> Page:
    return render_template(
        "pages/confirm.html",
        heading=_("No more invitations?"),
        text=_("Nobody will be able to invite you from this site again."),
        button=_("Stop all invitations"),
    )


def refusal_done() -> Page:
    undo = _("If you ever change your mind, sign in and look in your settings.")
    return message_page(_("You will get no more invitations"), undo)
