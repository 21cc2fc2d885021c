"""A player's keys for the API, downloading their data, and deleting their account."""

import json

from flask import Blueprint, abort, flash, render_template, session, url_for

from pbem.accounts import api_tokens
from pbem.accounts.closing import delete_account
from pbem.db.tables import Player
from pbem.display.json_data import player_data
from pbem.language import _, listed
from pbem.leagues.careers import leagues_organised_only_by
from pbem.web.actions import action
from pbem.web.actors import signed_in_player
from pbem.web.cookies import sign_browser_out
from pbem.web.current import db, site
from pbem.web.forms import Form, OptionalNumber, Text
from pbem.web.responses import Page, download, see_other

blueprint = Blueprint("own_data", __name__, url_prefix="/settings")


class KeyForm(Form):
    label = Text()
    revoke = OptionalNumber()


@blueprint.get("/keys")
def keys() -> str:
    player, new_id = signed_in_player(), session.pop("new_key", None)
    own = api_tokens.tokens_of(db(), player)
    new = next((api_tokens.signed_token(site(), player, k) for k in own if k.id == new_id), None)
    return render_template("pages/keys.html", keys=own, new=new)


def _show_any_new_key(new_id: int | None) -> Page:
    """Like a flashed message, it is shown on the next page alone, and so not after a reload."""
    session["new_key"] = new_id
    return see_other("own_data.keys")


@blueprint.post("/keys")
@action(signed_in_player, page=keys, then=_show_any_new_key)
def change_keys(player: Player) -> int | None:
    form = KeyForm.read()
    if form.revoke.raw_data:
        api_tokens.revoke_token(db(), player, form.revoke.data or abort(400))
        return None
    return api_tokens.add_token(site(), db(), player, form.label.data)


@blueprint.get("/data")
def download_data() -> Page:
    player = signed_in_player()
    text = json.dumps(player_data(db(), player, site().now()), ensure_ascii=False)
    return download(text, "my-pbem-data.json", "application/json")


@blueprint.get("/delete")
def confirm_deletion() -> Page:
    player_id = signed_in_player().id
    orphans = listed(league.name for league in leagues_organised_only_by(db(), player_id))
    return render_template(
        "pages/confirm.html",
        warning=orphans
        and _(
            "Nobody else organises %(leagues)s. Name a second organiser first, "
            "or play goes on there without one.",
            leagues=orphans,
        ),
        heading=_("Delete your account?"),
        text=_(
            "You resign your matches and leave your leagues. Your name, your address and all that "
            "you wrote are erased, and your matches stay under a neutral name. "
            "You can’t take this back."
        ),
        button=_("Yes, delete my account"),
        back=url_for("settings.show"),
        needs_cookie=True,
    )


def _say_goodbye(_outcome: None) -> Page:
    sign_browser_out()
    flash(_("Your account has been deleted."))
    return see_other("home.show")


@blueprint.post("/delete")
@action(signed_in_player, then=_say_goodbye)
def delete(player: Player) -> None:
    delete_account(site(), db(), player)
