"""A player's keys for the API, downloading their data, and deleting their account."""

import json

from flask import Blueprint, Response, abort, flash, render_template, url_for

from pbem.accounts import api_tokens
from pbem.accounts.closure import delete_account
from pbem.display.json_data import player_data
from pbem.language import _, listed
from pbem.leagues.careers import leagues_organised_only_by
from pbem.web.actions import write_as_player
from pbem.web.current import Page, see_other, set_cookie, signed_in_player, site
from pbem.web.forms import (
    Form,
    OptionalNumber,
    Text,
)

blueprint = Blueprint("own_data", __name__, url_prefix="/settings")


class KeyForm(Form):
    label = Text()
    revoke = OptionalNumber()


@blueprint.get("/keys")
def keys(new_id: int | None = None) -> str:
    player = signed_in_player()
    with site().db.reading() as db:
        own = api_tokens.tokens_of(db, player)
    new = next((api_tokens.signed_token(site(), player, k) for k in own if k.id == new_id), None)
    return render_template("pages/keys.html", keys=own, new=new)


@blueprint.post("/keys")
def change_keys() -> Page:
    form = KeyForm.read()
    if form.revoke.raw_data:
        revoked = form.revoke.data or abort(400)
        write_as_player(lambda db, player: api_tokens.revoke_token(db, player, revoked))
        return see_other("own_data.keys")
    return keys(
        write_as_player(
            lambda db, player: api_tokens.add_token(site(), db, player, form.label.data)
        )
    )


@blueprint.get("/data")
def download() -> Page:
    player = signed_in_player()
    with site().db.reading() as db:
        text = json.dumps(player_data(db, player, site().now()), ensure_ascii=False)
    headers = {"Content-Disposition": 'attachment; filename="my-pbem-data.json"'}
    return Response(text, mimetype="application/json", headers=headers)


@blueprint.get("/delete")
def confirm_deletion() -> Page:
    player_id = signed_in_player().id
    with site().db.reading() as db:
        orphans = listed(league.name for league in leagues_organised_only_by(db, player_id))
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
            "You resign your matches and leave your leagues. Your name, address and table talk are "
            "erased, and your matches stay under a neutral name. You can’t take this back."
        ),
        button=_("Yes, delete my account"),
        back=url_for("settings.show"),
        needs_cookie=True,
    )


@blueprint.post("/delete")
def delete() -> Page:
    write_as_player(lambda db, player: delete_account(site(), db, player))
    set_cookie(None)
    flash(_("Your account has been deleted."))
    return see_other("home.show")
