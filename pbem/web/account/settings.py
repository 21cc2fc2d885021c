"""A player's settings.

The page is one form, marked `whole`, and each of its buttons saves all of it. Any other post
changes only the `part` that it names.
"""

from typing import TypedDict

from flask import Blueprint, flash, render_template, request

from pbem.accounts import absence, delivery, links
from pbem.db.tables import Player
from pbem.errors import RefusedError
from pbem.language import _, speak
from pbem.matches.open_tables import set_new_table_mails
from pbem.players.digests import plan_digest
from pbem.players.invitation_limits import allow_invitations
from pbem.players.profiles import gets_mail
from pbem.web.actions import action
from pbem.web.actors import may_host, possible_host, signed_in_player
from pbem.web.cookies import Cookie, cookie_for, sign_browser_in
from pbem.web.current import db, site
from pbem.web.forms import (
    AddressForm,
    Checkbox,
    Choice,
    Form,
    OptionalNumber,
    ProfileForm,
    Text,
)
from pbem.web.responses import Page, see_other

blueprint = Blueprint("settings", __name__, url_prefix="/settings")
_USUAL_QUIET_HOURS = 22, 7


class PartForm(Form):
    part = Choice(
        "profile", "mail", "quiet", "opponents", "address", "try-again", "links", default="profile"
    )


class MailForm(Form):
    delivery = Text()
    hour = OptionalNumber()
    invitations = Checkbox()


class OpponentsForm(Form):
    listed = Checkbox()
    tables = Checkbox()


class QuietHoursForm(Form):
    quiet = Checkbox()
    quiet_from = OptionalNumber(default=_USUAL_QUIET_HOURS[0])
    quiet_until = OptionalNumber(default=_USUAL_QUIET_HOURS[1])


class Outcome(TypedDict):
    message: str
    cookie: Cookie | None
    """Set if the old one has been voided."""
    has_mailed_a_link: bool


@blueprint.get("")
def show() -> str:
    player = signed_in_player()
    return render_template(
        "pages/settings.html",
        player=player,
        may_host=may_host(player),
        quiet_hours=_quiet_hours(player) or _USUAL_QUIET_HOURS,
        is_operator=site().settings.is_operator(player.address),
        operator_warning=operator_warning(player),
    )


def _report(outcome: Outcome) -> Page:
    if outcome["cookie"]:
        sign_browser_in(outcome["cookie"])
    flash(outcome["message"])
    if outcome["has_mailed_a_link"]:
        address = _typed_address()
        flash(_("We sent a link to %(address)s. Open it to finish the change.", address=address))
    return see_other("settings.show")


@blueprint.post("")
@action(signed_in_player, page=show, then=_report)
def change(player: Player) -> Outcome:
    part, is_whole, now = PartForm.read().part.data, "whole" in request.form, site().now()
    if is_whole or part == "profile":
        save_profile(player)
    if is_whole or part == "mail":
        _save_mail(player)
    if is_whole or part == "quiet":
        _save_quiet_hours(player)
    if (is_whole and may_host(player)) or part == "opponents":
        _save_opponents(possible_host())
    message = _("Saved.")
    if part == "try-again":
        delivery.try_address_again(db(), player, now)
        if gets_mail(player):
            message = _("We are mailing you again, starting with any waiting turns.")
    if part == "links":
        links.void_links(db(), player, now)
        message = _("Your old links no longer work.")
        if gets_mail(player):
            message = _("Your old links no longer work. Any waiting turns are being mailed again.")
    has_other_address = AddressForm.read().address.data.strip() not in ("", player.address)
    is_moving = part == "address" or (is_whole and has_other_address)
    if is_moving:
        links.request_new_address(site(), db(), player, _typed_address())
    cookie = cookie_for(player) if part == "links" else None
    return Outcome(message=message, cookie=cookie, has_mailed_a_link=is_moving)


def operator_warning(player: Player) -> str:
    """Return what an operator must know before changing their address. Others get nothing."""
    warning = _(
        "The operator’s page belongs to your present address. With a new one you lose it, "
        "until PBEM_OPERATOR names that one and the server is restarted."
    )
    return warning if site().settings.is_operator(player.address) else ""


def save_profile(player: Player) -> None:
    ProfileForm.read().apply_to(player)
    speak(player.language)
    plan_digest(player, site().now())


def _save_mail(player: Player) -> None:
    form = MailForm.read()
    hour = player.digest_hour if form.hour.data is None else form.hour.data
    allow_invitations(player, form.invitations.data)
    delivery.choose_delivery(db(), player, form.delivery.data, hour, site().now())


def _save_opponents(player: Player) -> None:
    form = OpponentsForm.read()
    player.unlisted = not form.listed.data
    set_new_table_mails(player, form.tables.data, site().now())


def _save_quiet_hours(player: Player) -> None:
    form, before = QuietHoursForm.read(), _quiet_hours(player)
    typed = form.quiet_from.data or 0, form.quiet_until.data or 0
    if not (form.quiet.data or before or "whole" in request.form):  # The page hides unticked hours.
        raise RefusedError(_("To keep these hours, please also tick “Keep quiet hours every day”."))
    if (hours := typed if form.quiet.data else None) != before:
        absence.set_quiet_hours(db(), player, hours, site().now())


def _quiet_hours(player: Player) -> tuple[int, int] | None:
    start, end = player.quiet_from, player.quiet_until
    return None if start is None or end is None else (start, end)


def _typed_address() -> str:
    return AddressForm.read().checked_address()
