"""Signing in and out, and the settings."""

from flask import Blueprint, flash, redirect, render_template, request, session

from pbem.accounts import absence, delivery, links
from pbem.language import _, speak
from pbem.players import signing_in
from pbem.players.digests import plan_digest
from pbem.players.profiles import introduce
from pbem.store.errors import RefusedError
from pbem.store.tables import Player
from pbem.store.tokens import Purpose
from pbem.web.context import (
    Page,
    number_in,
    refusal_status,
    see_other,
    sign_in_as,
    signed_in_player,
    site,
)
from pbem.web.languages import speak_for

blueprint = Blueprint("account", __name__)


@blueprint.get("/sign-in")
def sign_in_form(error: RefusedError | None = None) -> str:
    return render_template("pages/sign_in.html", error=error)


@blueprint.post("/sign-in")
def request_link() -> Page:
    address = request.form.get("address", "")
    try:
        signing_in.request_sign_in(site(), address, request.remote_addr or "")
    except RefusedError as error:
        return sign_in_form(error), refusal_status(error)
    return render_template("pages/link_sent.html", address=address, settings=site().settings)


@blueprint.get("/in/<token>")
def confirm_sign_in(token: str) -> Page:
    """Scanners open every link, so only the button uses it up."""
    with site().db.reading() as db:
        speak_for(signing_in.read_one_time_token(site(), db, Purpose.SIGN_IN, token)[0])
    return _confirmation(_("Welcome"), _("One more tap, and you are in."), _("Sign in"))


@blueprint.post("/in/<token>")
def sign_in(token: str) -> Page:
    player = signing_in.sign_in(site(), token)
    sign_in_as(player)
    return _onward() if player.introduced else see_other("account.welcome")


@blueprint.post("/sign-out")
def sign_out() -> Page:
    session.clear()
    return see_other("home.show")


@blueprint.get("/welcome")
def welcome(error: RefusedError | None = None) -> str:
    return render_template("pages/introduce.html", player=signed_in_player(), error=error)


@blueprint.post("/welcome")
def introduce_self() -> Page:
    try:
        _save_profile()
    except RefusedError as error:
        return welcome(error), refusal_status(error)
    return _onward()


@blueprint.get("/settings")
def settings(error: RefusedError | None = None) -> str:
    player = signed_in_player()
    is_operator = site().settings.is_operator(player.address)
    return render_template(
        "pages/settings.html", player=player, is_operator=is_operator, error=error
    )


@blueprint.post("/settings")
def change_settings() -> Page:
    player = signed_in_player()
    try:
        flash(_apply_settings(player))
    except RefusedError as error:
        return settings(error), refusal_status(error)
    site().wake_sender()
    return see_other("account.settings")


@blueprint.get("/address/<token>")
def confirm_address(token: str) -> Page:
    with site().db.reading() as db:
        player, address = links.proposed_address(site(), db, token)
        speak_for(player)
    text = _(
        "Your mail will go to %(address)s, and the links in older mails will stop working.",
        address=address,
    )
    return _confirmation(_("Your new address"), text, _("Use this address"))


@blueprint.post("/address/<token>")
def change_address(token: str) -> Page:
    sign_in_as(speak_for(links.confirm_new_address(site(), token)))
    flash(_("Your address has been changed."))
    return see_other("account.settings")


def _apply_settings(player: Player) -> str:
    match request.form.get("part"):
        case "address":
            address = links.request_new_address(site(), player.id, request.form.get("address", ""))
            return _(
                "We sent a link to %(address)s. Open it to finish the change.", address=address
            )
        case "links":
            sign_in_as(links.void_links(site(), player.id))
            return _("Your old links no longer work. Any waiting turns are being mailed again.")
        case "mail":
            with site().db.writing() as db:
                own = db.get_one(Player, player.id)
                own.refuses_invitations = "invitations" not in request.form
                how, hour = request.form.get("delivery", ""), number_in("hour", own.digest_hour)
                delivery.choose_delivery(db, own, how, hour, site().now())
        case "quiet":
            hours = (
                (number_in("quiet_from"), number_in("quiet_until"))
                if "quiet" in request.form
                else None
            )
            with site().db.writing() as db:
                absence.set_quiet_hours(db, db.get_one(Player, player.id), hours, site().now())
        case "try-again":
            with site().db.writing() as db:
                delivery.try_address_again(db, db.get_one(Player, player.id), site().now())
            return _("We are mailing you again, starting with any waiting turns.")
        case _other:
            _save_profile()
    return _("Saved.")


def _save_profile() -> None:
    player_id = signed_in_player().id
    with site().db.writing() as db:
        player = db.get_one(Player, player_id)
        introduce(
            player,
            request.form.get("name", ""),
            request.form.get("zone", player.zone),
            request.form.get("language"),
        )
        speak(player.language)
        plan_digest(player, site().now())


def _onward() -> Page:
    return redirect(session.pop("next"), 303) if "next" in session else see_other("home.show")


def _confirmation(heading: str, text: str, button: str) -> str:
    return render_template(
        "pages/confirm.html", heading=heading, text=text, button=button, csrf=True
    )
