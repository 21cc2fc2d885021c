"""Stopping mail by a link. A mail program's one click (RFC 8058) must not be redirected."""

from flask import Blueprint, render_template

from pbem.accounts import delivery
from pbem.db.tables import Player
from pbem.db.tokens import Claim
from pbem.language import _
from pbem.players.invitation_limits import allow_invitations
from pbem.web.actions import action, on_its_own_page
from pbem.web.actors import link_holder
from pbem.web.current import db, site
from pbem.web.responses import Page

blueprint = Blueprint("unsubscribing", __name__, url_prefix="/u/<token>")


@blueprint.get("")
def confirm(token: str) -> Page:
    stream = link_holder(token).text
    heading = _("Stop this mail?")
    return render_template(
        "pages/confirm.html", heading=heading, text=_effect(stream), button=_("Yes, stop")
    )


@blueprint.post("")
@action(link_holder, then=on_its_own_page)
def unsubscribe(link: Claim) -> tuple[str, str]:
    delivery.unsubscribe(db(), link.holder, link.text, site().now())
    return _("Done."), _effect(link.text)


def ask_to_stop_invitations() -> Page:
    return render_template(
        "pages/confirm.html",
        heading=_("No more invitations?"),
        text=_effect("invitations"),
        button=_("Stop all invitations"),
    )


def stop_invitations(player: Player) -> tuple[str, str]:
    """Refuse all invitations from now on. Return the heading and the text that say so."""
    allow_invitations(player, False)
    undo = _("If you ever change your mind, sign in and look in your settings.")
    return _("You will get no more invitations"), undo


def _effect(stream: str) -> str:
    if stream == "invitations":
        return _("Nobody will be able to invite you from this site again.")
    if stream == "tables":
        return _("You will get no more mail about open tables.")
    if stream == "standings":
        return _("You will get no more weekly tables.")
    return _(
        "You will get no more mail about your matches. They go on, and so do your clocks. "
        "Sign in to play, or to turn your mail on again."
    )
