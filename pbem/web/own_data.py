"""A player's keys for the API, downloading their data, and deleting their account."""

import json

from flask import Blueprint, Response, flash, render_template, request, session, url_for

from pbem.accounts import api_tokens
from pbem.accounts.closure import delete_account
from pbem.display.json_data import player_data
from pbem.language import _, listed
from pbem.leagues.careers import run_alone_by
from pbem.players.profiles import locked_player
from pbem.web.context import Page, number_in, see_other, signed_in_player, site

blueprint = Blueprint("own_data", __name__, url_prefix="/settings")


@blueprint.get("/keys")
def keys(new: str | None = None) -> str:
    player = signed_in_player()
    with site().db.reading() as db:
        return render_template("pages/keys.html", keys=api_tokens.tokens_of(db, player), new=new)


@blueprint.post("/keys")
def change_keys() -> Page:
    player, new = signed_in_player(), None
    with site().db.writing() as db:
        if "revoke" in request.form:
            api_tokens.revoke_token(db, player, number_in("revoke"))
        else:
            new = api_tokens.make_token(site(), db, player, request.form.get("label", ""))
    return keys(new) if new else see_other("own_data.keys")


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
        orphans = listed(league.name for league in run_alone_by(db, player_id))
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
        back=url_for("account.settings"),
        csrf=True,
    )


@blueprint.post("/delete")
def delete() -> Page:
    player_id = signed_in_player().id
    with site().db.writing() as db:
        delete_account(site(), db, locked_player(db, player_id))
    site().wake_sender()
    session.clear()
    flash(_("Your account has been deleted."))
    return see_other("home.show")
