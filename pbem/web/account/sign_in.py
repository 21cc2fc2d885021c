"""Signing in and out, and confirming a new address."""

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from sqlmodel import Session

from pbem.accounts import links
from pbem.language import _
from pbem.players import signing_in
from pbem.store.addresses import clean_address
from pbem.store.errors import RefusedError
from pbem.store.tables import Player
from pbem.store.tokens import Purpose
from pbem.web.account.settings import operator_warning, save_profile
from pbem.web.actions import write, write_as_player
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
from pbem.web.forms import AddressForm, Text
from pbem.web.languages import speak_for

blueprint = Blueprint("sign_in", __name__)


class CodeForm(AddressForm):
    code = Text()


@blueprint.get("/sign-in")
def sign_in_form(error: RefusedError | None = None) -> str:
    return render_template("pages/sign_in.html", error=error)


@blueprint.post("/sign-in")
def request_link() -> Page:
    typed, sender = AddressForm.read().address.data, request.remote_addr or ""
    try:
        address = clean_address(typed)
        write(lambda db: signing_in.request_sign_in(site(), db, address, sender))
    except RefusedError as error:
        return sign_in_form(error), refusal_status(error)
    return _link_sent(typed)


@blueprint.get("/in/<token>")
def confirm_sign_in(token: str) -> Page:
    """Scanners open every link, so only the button uses it up."""
    with site().db.reading() as db:
        player, _notice_id = signing_in.read_one_time_token(
            site(), db, Purpose.SIGN_IN, token, browser=_browser()
        )
        speak_for(player)
    return _confirmation(_("Welcome"), _("One more tap, and you are in."), _("Sign in"))


@blueprint.post("/in/<token>")
def sign_in(token: str) -> Page:
    def act(db: Session) -> tuple[Cookie, str]:
        player = signing_in.sign_in(site(), db, token, _browser())
        return _entry_of(player)

    cookie, destination = write(act)
    set_cookie(cookie)
    return _go_to(destination)


@blueprint.post("/sign-in/code")
def sign_in_by_code() -> Page:
    def act(db: Session) -> tuple[Cookie, str] | None:
        player = signing_in.sign_in_by_code(site(), db, address, form.code.data, sender)
        return _entry_of(player) if player else None

    form, sender = CodeForm.read(), request.remote_addr or ""
    try:
        address = clean_address(form.address.data)
        entry = write(act)
        if entry is None:
            raise RefusedError(_("That code is wrong, too old or already used."))
    except RefusedError as error:
        return _link_sent(form.address.data, error), refusal_status(error)
    set_cookie(entry[0])
    return _go_to(entry[1])


@blueprint.post("/sign-out")
def sign_out() -> Page:
    write(lambda _db: None)  # The receipt lets a second tap through, once the cookie is gone.
    set_cookie(None)
    return see_other("home.show")


@blueprint.get("/welcome")
def welcome(error: RefusedError | None = None) -> str:
    return render_template("pages/introduce.html", player=signed_in_player(), error=error)


@blueprint.post("/welcome")
def introduce_self() -> Page:
    def act(db: Session, player: Player) -> str:
        save_profile(db, player)
        return _destination()

    try:
        return _go_to(write_as_player(act))
    except RefusedError as error:
        return welcome(error), refusal_status(error)


@blueprint.get("/address/<token>")
def confirm_address(token: str) -> Page:
    with site().db.reading() as db:
        player, address = links.proposed_address(site(), db, token)
        speak_for(player)
    text = _(
        "Your mail will go to %(address)s, and the links in older mails will stop working.",
        address=address,
    )
    return _confirmation(
        _("Your new address"), text, _("Use this address"), operator_warning(player)
    )


@blueprint.post("/address/<token>")
def change_address(token: str) -> Page:
    def act(db: Session) -> Cookie:
        return cookie_for(speak_for(links.confirm_new_address(site(), db, token)))

    set_cookie(write(act))
    flash(_("Your address has been changed."))
    return see_other("settings.show")


def _link_sent(address: str, error: RefusedError | None = None) -> str:
    return render_template(
        "pages/link_sent.html", address=address, settings=site().settings, error=error
    )


def _entry_of(player: Player) -> tuple[Cookie, str]:
    """Return the cookie of a player who signs in, and their first page."""
    return cookie_for(player), _destination() if player.introduced else url_for(".welcome")


def _browser() -> str:
    """Return what marks this browser until an answer that signs it in has arrived."""
    return str(session.get("csrf", ""))


def _destination() -> str:
    """Return the page that asked for the sign-in, or else the home page."""
    return str(session.get("next") or url_for("home.show"))


def _go_to(destination: str) -> Page:
    if destination == session.get("next"):
        del session["next"]
    return redirect(destination, 303)


def _confirmation(heading: str, text: str, button: str, warning: str = "") -> str:
    return render_template(
        "pages/confirm.html",
        heading=heading,
        text=text,
        button=button,
        warning=warning,
        needs_cookie=True,
    )
