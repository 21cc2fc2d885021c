"""A guest's answer to an invitation to a match, without signing in."""

from contextlib import suppress

from flask import Blueprint, redirect, render_template

from pbem.db.tables import InvitationAnswer, MatchStatus
from pbem.db.tokens import Claim
from pbem.display.invitations import all_terms, brief_terms, note_for
from pbem.errors import RefusedError
from pbem.language import _
from pbem.matches import invitations
from pbem.matches.seat_links import SeatAccess
from pbem.web.account.unsubscribing import ask_to_stop_invitations, stop_invitations
from pbem.web.actions import action, on_its_own_page
from pbem.web.actors import link_holder, seat_holder
from pbem.web.forms import ProfileForm
from pbem.web.responses import Page, seat_url

blueprint = Blueprint("guests", __name__, url_prefix="/i/<token>")


@blueprint.get("")
def show(token: str) -> Page:
    access = seat_holder(token)
    match = access.match
    if access.seat.answer == InvitationAnswer.ACCEPTED or match.row.status != MatchStatus.OPEN:
        return redirect(seat_url(access.player, access.seat), 303)
    return render_template(
        "pages/invitation.html",
        match=match,
        seat=access.seat,
        player=access.player,
        note=note_for(match, access.player),
        brief_terms=brief_terms(match, access.seat),
        terms=all_terms(match),
        token=token,
    )


def _to_seat(_outcome: None, token: str) -> Page:
    return show(token)


@blueprint.post("")
@action(seat_holder, page=show, then=_to_seat)
def accept(access: SeatAccess) -> None:
    # The link opens a seat and not the account, so it cannot rename anyone who has one.
    if not access.player.introduced:
        ProfileForm.read().apply_to(access.player)
    invitations.accept(access.match, access.seat, access.player)


@blueprint.post("/decline")
@action(seat_holder, then=on_its_own_page, one_match=True)
def decline(access: SeatAccess) -> tuple[str, str]:
    invitations.decline(access.match, access.seat)
    return _("Another time, then"), _("You have no seat in this match now.")


@blueprint.get("/refuse")
def confirm_refusal(token: str) -> Page:
    link_holder(token)
    return ask_to_stop_invitations()


@blueprint.post("/refuse")
@action(link_holder, then=on_its_own_page)
def refuse(link: Claim, token: str) -> tuple[str, str]:
    with suppress(RefusedError):  # The host may have given the seat to someone else.
        access = seat_holder(token)
        if access.seat.answer == InvitationAnswer.INVITED:
            invitations.decline(access.match, access.seat)
    return stop_invitations(link.holder)
