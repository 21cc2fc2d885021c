"""A player's settings. The page has a form for each part, and its button names the part."""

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
from pbem.web.actors import possible_host, signed_in_player
from pbem.web.cookies import Cookie, cookie_for, sign_browser_in
from pbem.web.current import db, site
from pbem.web.forms import AddressForm, Checkbox, Form, Number, OptionalNumber, ProfileForm, Text
from pbem.web.responses import Page, see_other

blueprint = Blueprint("settings", __name__, url_prefix="/settings")


class MailForm(Form):
    delivery = Text()
    hour = OptionalNumber()
    invitations = Checkbox()


class OpponentsForm(Form):
    listed = Checkbox()
    tables = Checkbox()


class QuietHoursForm(Form):
    quiet_from = Number()
    quiet_until = Number()


@blueprint.get("")
def show() -> str:
    player = signed_in_player()
    is_operator = site().settings.is_operator(player.address)
    return render_template(
        "pages/settings.html",
        player=player,
        is_operator=is_operator,
        operator_warning=operator_warning(player),
    )


@blueprint.post("")
def change() -> Page:
    return _PARTS.get(request.form.get("part", ""), _change_profile)()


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


@action(signed_in_player, page=show)
def _change_profile(player: Player) -> str:
    save_profile(player)
    return _("Saved.")


@action(signed_in_player, page=show)
def _change_mail(player: Player) -> str:
    form = MailForm.read()
    hour = player.digest_hour if form.hour.data is None else form.hour.data
    allow_invitations(player, form.invitations.data)
    delivery.choose_delivery(db(), player, form.delivery.data, hour, site().now())
    return _("Saved.")


@action(possible_host, page=show)
def _change_opponents(player: Player) -> str:
    form = OpponentsForm.read()
    player.unlisted = not form.listed.data
    set_new_table_mails(player, form.tables.data, site().now())
    return _("Saved.")


@action(signed_in_player, page=show)
def _change_quiet_hours(player: Player) -> str:
    if "quiet" in request.form:
        form = QuietHoursForm.read()
        hours = form.quiet_from.data, form.quiet_until.data
        absence.set_quiet_hours(db(), player, hours, site().now())
        return _("Saved.")
    if player.quiet_from is None:
        raise RefusedError(_("To keep these hours, please also tick “Keep quiet hours every day”."))
    absence.set_quiet_hours(db(), player, None, site().now())
    return _("You no longer have quiet hours.")


@action(signed_in_player, page=show)
def _try_address_again(player: Player) -> str:
    delivery.try_address_again(db(), player, site().now())
    if gets_mail(player):
        return _("We are mailing you again, starting with any waiting turns.")
    return _("Saved.")


def _say_link_sent(_outcome: None) -> Page:
    address = AddressForm.read().checked_address()
    flash(_("We sent a link to %(address)s. Open it to finish the change.", address=address))
    return see_other("settings.show")


@action(signed_in_player, page=show, then=_say_link_sent)
def _request_new_address(player: Player) -> None:
    links.request_new_address(site(), db(), player, AddressForm.read().checked_address())


def _stay_signed_in(outcome: tuple[Cookie, str]) -> Page:
    cookie, message = outcome
    sign_browser_in(cookie)
    flash(message)
    return see_other("settings.show")


@action(signed_in_player, page=show, then=_stay_signed_in)
def _void_links(player: Player) -> tuple[Cookie, str]:
    links.void_links(db(), player, site().now())
    message = _("Your old links no longer work.")
    if gets_mail(player):
        message = _("Your old links no longer work. Any waiting turns are being mailed again.")
    return cookie_for(player), message


_PARTS = {
    "profile": _change_profile,
    "mail": _change_mail,
    "opponents": _change_opponents,
    "quiet": _change_quiet_hours,
    "try-again": _try_address_again,
    "address": _request_new_address,
    "links": _void_links,
}
