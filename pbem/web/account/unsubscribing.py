"""One-click unsubscribe (RFC 8058): a POST without cookies, which must not be redirected."""

from flask import Blueprint, render_template
from sqlmodel import Session

from pbem.accounts import delivery
from pbem.language import _
from pbem.store.tokens import Purpose
from pbem.web.actions import write
from pbem.web.actors import claim_of
from pbem.web.current import Page, message_page, site
from pbem.web.guards import signed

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
    def act(db: Session) -> str:
        claim = claim_of(db, Purpose.UNSUBSCRIBE, token)
        delivery.unsubscribe(db, claim.holder, claim.text, site().now())
        return claim.text

    stream = write(act)
    return message_page(_("Done."), _effect(stream))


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
