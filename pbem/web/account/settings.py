"""A player's settings. The page has a form for each part, and its button names the part."""

from collections.abc import Callable

from flask import Blueprint, flash, render_template
from sqlmodel import Session

from pbem.accounts import absence, delivery, links
from pbem.language import _, speak
from pbem.matches.open_tables import hear_of_tables
from pbem.players.digests import plan_digest
from pbem.players.inviting import allow_invitations
from pbem.players.mailing import gets_mail
from pbem.store.addresses import clean_address
from pbem.store.errors import RefusedError
from pbem.store.tables import Player
from pbem.web.actions import write_as_player
from pbem.web.current import (
    Cookie,
    Page,
    cookie_for,
    refusal_status,
    see_other,
    set_cookie,
    signed_in_player,
    site,
)
from pbem.web.forms import AddressForm, Checkbox, Form, Number, OptionalNumber, ProfileForm, Text

blueprint = Blueprint("settings", __name__, url_prefix="/settings")


class PartForm(Form):
    part = Text()
    quiet = Checkbox()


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
def show(error: RefusedError | None = None) -> str:
    player = signed_in_player()
    is_operator = site().settings.is_operator(player.address)
    return render_template(
        "pages/settings.html",
        player=player,
        is_operator=is_operator,
        operator_warning=operator_warning(player),
        error=error,
    )


@blueprint.post("")
def change() -> Page:
    try:
        flash(_apply(PartForm.read().part.data))
    except RefusedError as error:
        return show(error), refusal_status(error)
    return see_other("settings.show")


def operator_warning(player: Player) -> str:
    """Return what an operator must know before changing their address. Others get nothing."""
    warning = _(
        "The operator’s page belongs to your present address. With a new one you lose it, "
        "until PBEM_OPERATOR names that one and the server is restarted."
    )
    return warning if site().settings.is_operator(player.address) else ""


def save_profile(_db: Session, player: Player) -> None:
    ProfileForm.read().apply_to(player)
    speak(player.language)
    plan_digest(player, site().now())


def _apply(part: str) -> str:
    """Save one part, and return what to tell the player."""
    if part == "address":
        address = clean_address(AddressForm.read().address.data)
        write_as_player(
            lambda db, player: links.request_new_address(site(), db, player, address),
        )
        return _("We sent a link to %(address)s. Open it to finish the change.", address=address)
    if part == "links":
        cookie, is_mailed = write_as_player(_void_links)
        set_cookie(cookie)
        if not is_mailed:
            return _("Your old links no longer work.")
        return _("Your old links no longer work. Any waiting turns are being mailed again.")
    if part == "try-again":
        if write_as_player(_try_address_again):
            return _("We are mailing you again, starting with any waiting turns.")
        return _("Saved.")
    write_as_player(_SAVERS.get(part, save_profile))
    return _("Saved.")


def _void_links(db: Session, player: Player) -> tuple[Cookie, bool]:
    links.void_links(db, player, site().now())
    return cookie_for(player), gets_mail(player)


def _try_address_again(db: Session, player: Player) -> bool:
    delivery.try_address_again(db, player, site().now())
    return gets_mail(player)


def _save_mail(db: Session, player: Player) -> None:
    form = MailForm.read()
    hour = player.digest_hour if form.hour.data is None else form.hour.data
    allow_invitations(player, form.invitations.data)
    delivery.choose_delivery(db, player, form.delivery.data, hour, site().now())


def _save_opponents(_db: Session, player: Player) -> None:
    form = OpponentsForm.read()
    player.unlisted = not form.listed.data
    hear_of_tables(player, form.tables.data, site().now())


def _save_quiet_hours(db: Session, player: Player) -> None:
    hours = None
    if PartForm.read().quiet.data:
        form = QuietHoursForm.read()
        hours = form.quiet_from.data, form.quiet_until.data
    absence.set_quiet_hours(db, player, hours, site().now())


_SAVERS: dict[str, Callable[[Session, Player], None]] = {
    "mail": _save_mail,
    "opponents": _save_opponents,
    "quiet": _save_quiet_hours,
}
