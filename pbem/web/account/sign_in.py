"""Signing in and out, and confirming a new address."""

from typing import TypedDict

from flask import Blueprint, flash, redirect, render_template, request, session, url_for

from pbem.accounts import links
from pbem.db.tables import Notice, Player
from pbem.db.tokens import Purpose
from pbem.errors import RefusedError
from pbem.language import _, speak
from pbem.players import signing_in
from pbem.web.account.settings import operator_warning, save_profile
from pbem.web.actions import action
from pbem.web.actors import anyone, signed_in_player
from pbem.web.cookies import Cookie, cookie_for, sign_browser_in, sign_browser_out
from pbem.web.current import db, site
from pbem.web.forms import AddressForm, Text
from pbem.web.languages import speak_for
from pbem.web.responses import Page, see_other

blueprint = Blueprint("sign_in", __name__)


class CodeForm(AddressForm):
    code = Text()


class Admission(TypedDict):
    cookie: Cookie
    is_new: bool
    """Whether they have yet to give their name."""


@blueprint.get("/sign-in")
def sign_in_form() -> str:
    return render_template("pages/sign_in.html")


def _code_form(_outcome: None = None) -> str:
    address = request.form.get("address", "")
    return render_template("pages/link_sent.html", address=address, settings=site().settings)


@blueprint.post("/sign-in")
@action(anyone, page=sign_in_form, then=_code_form)
def request_link(_visitor: Player | None) -> None:
    address = AddressForm.read().checked_address()
    signing_in.request_sign_in(site(), db(), address, request.remote_addr or "")


@blueprint.get("/in/<token>")
def confirm_sign_in(token: str) -> Page:
    """Scanners open every link, so only the button uses it up."""
    player, notice_id = signing_in.read_one_time_token(
        site(), db(), Purpose.SIGN_IN, token, browser=_browser_secret()
    )
    speak(signing_in.language_of_mail(player, db().get(Notice, notice_id)))
    return _confirmation(_("Welcome"), _("One more tap, and you are in."), _("Sign in"))


def _let_in(admission: Admission | None) -> Page:
    if admission is None:
        raise RefusedError(_("That code is wrong, too old or already used."))
    sign_browser_in(admission["cookie"])
    return see_other(".welcome") if admission["is_new"] else _to_wanted_page()


@blueprint.post("/in/<token>")
@action(anyone, then=_let_in)
def sign_in(_visitor: Player | None, token: str) -> Admission:
    return _admission_of(signing_in.sign_in(site(), db(), token, _browser_secret()))


@blueprint.post("/sign-in/code")
@action(anyone, page=_code_form, then=_let_in)
def sign_in_by_code(_visitor: Player | None) -> Admission | None:
    """A wrong code is refused only after the commit, so that the guess stays counted."""
    form, sender = CodeForm.read(), request.remote_addr or ""
    address = form.checked_address()
    player = signing_in.sign_in_by_code(site(), db(), address, form.code.data, sender)
    return _admission_of(player) if player else None


def _let_out(_outcome: None) -> Page:
    sign_browser_out()
    return see_other("home.show")


@blueprint.post("/sign-out")
@action(anyone, then=_let_out)
def sign_out(_visitor: Player | None) -> None:
    """Leave only a receipt, which lets a second tap through once the cookie is gone."""


@blueprint.get("/welcome")
def welcome() -> str:
    return render_template("pages/introduce.html", player=signed_in_player())


def _to_wanted_page(_outcome: None = None) -> Page:
    """Go to the page that asked for the sign-in, or else to the home page."""
    return redirect(session.pop("next", None) or url_for("home.show"), 303)


@blueprint.post("/welcome")
@action(signed_in_player, page=welcome, then=_to_wanted_page)
def introduce_self(player: Player) -> None:
    save_profile(player)


@blueprint.get("/address/<token>")
def confirm_address(token: str) -> Page:
    player, address = links.proposed_address(site(), db(), token)
    speak_for(player)
    text = _(
        "Your mail will go to %(address)s, and the links in older mails will stop working.",
        address=address,
    )
    return _confirmation(
        _("Your new address"), text, _("Use this address"), operator_warning(player)
    )


def _to_settings(cookie: Cookie) -> Page:
    sign_browser_in(cookie)
    flash(_("Your address has been changed."))
    return see_other("settings.show")


@blueprint.post("/address/<token>")
@action(anyone, then=_to_settings)
def change_address(_visitor: Player | None, token: str) -> Cookie:
    return cookie_for(speak_for(links.confirm_new_address(site(), db(), token)))


def _admission_of(player: Player) -> Admission:
    return Admission(cookie=cookie_for(player), is_new=not player.introduced)


def _browser_secret() -> str:
    """Return what marks this browser until an answer that signs it in has arrived."""
    return str(session.get("csrf", ""))


def _confirmation(heading: str, text: str, button: str, warning: str = "") -> str:
    return render_template(
        "pages/confirm.html",
        heading=heading,
        text=text,
        button=button,
        warning=warning,
        needs_cookie=True,
    )
