"""One-click unsubscribe (RFC 8058): a POST without cookies, which must not be redirected."""

from flask import Blueprint, render_template
from sqlmodel import select

from pbem.accounts.delivery import choose_delivery
from pbem.language import _
from pbem.store.tables import Delivery, Member
from pbem.store.tokens import Purpose
from pbem.web.context import Page, message_page, site
from pbem.web.guards import signed
from pbem.web.signed import claim_of

blueprint = Blueprint("unsubscribing", __name__, url_prefix="/u/<token>")


@blueprint.get("")
def confirm(token: str) -> Page:
    with site().db.reading() as db:
        stream = claim_of(db, Purpose.UNSUBSCRIBE, token).text
    heading = _("Stop this mail?")
    return render_template(
        "pages/confirm.html", heading=heading, text=_effect(stream), button=_("Yes, stop")
    )


@blueprint.post("")
@signed
def unsubscribe(token: str) -> Page:
    with site().db.writing() as db:
        claim = claim_of(db, Purpose.UNSUBSCRIBE, token)
        player = claim.holder
        if claim.text == "invitations":
            player.refuses_invitations = True
        elif claim.text == "standings":
            for member in db.exec(select(Member).where(Member.player_id == player.id)):
                member.wants_standings = False
        else:
            choose_delivery(db, player, Delivery.NONE, player.digest_hour, site().now())
    return message_page(_("Done."), _effect(claim.text))


def _effect(stream: str) -> str:
    if stream == "invitations":
        return _("Nobody will be able to invite you from this site again.")
    if stream == "standings":
        return _("You will get no more weekly tables.")
    return _(
        "You will get no more mail about your matches. They go on, and so do your clocks. "
        "Sign in to play, or to turn your mail on again."
    )
