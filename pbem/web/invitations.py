"""Answering an invitation, without signing in."""

from contextlib import suppress

from flask import Blueprint, redirect, render_template, request

from pbem.display.times import likely_length
from pbem.language import _
from pbem.matches import invitations
from pbem.players.profiles import introduce
from pbem.store.errors import RefusedError
from pbem.store.tables import InvitationAnswer, MatchStatus, Player
from pbem.store.tokens import BadLinkError, Purpose
from pbem.web.context import Page, message_page, refusal_status, seat_url, site
from pbem.web.signed import claim_of, edit_seat, read_seat

blueprint = Blueprint("invitations", __name__, url_prefix="/i/<token>")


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
    try:
        with edit_seat(Purpose.INVITATION, token) as access:
            player = access.player
            # The link opens a seat and not the account, so it cannot rename anyone who has one.
            if not player.introduced:
                introduce(
                    player,
                    request.form.get("name", ""),
                    request.form.get("zone", player.zone),
                    request.form.get("language"),
                )
            invitations.accept(access.match, access.seat, player)
    except BadLinkError:
        raise
    except RefusedError as error:
        return show(token, error)
    return redirect(seat_url(player, access.seat), 303)


@blueprint.post("/decline")
def decline(token: str) -> Page:
    with edit_seat(Purpose.INVITATION, token) as access:
        invitations.decline(access.match, access.seat)
    return message_page(_("Another time, then"), _("You have no seat in this match now."))


@blueprint.get("/refuse")
def confirm_refusal(token: str) -> Page:
    with site().db.reading() as db:
        claim_of(db, Purpose.INVITATION, token)
    return refusal_confirmation()


@blueprint.post("/refuse")
def refuse(token: str) -> Page:
    # This works even if the host has since given the seat to someone else.
    with site().db.writing() as db:
        claim_of(db, Purpose.INVITATION, token).holder.refuses_invitations = True
    with suppress(RefusedError), edit_seat(Purpose.INVITATION, token) as access:
        if access.seat.answer == InvitationAnswer.INVITED:
            invitations.decline(access.match, access.seat)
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
