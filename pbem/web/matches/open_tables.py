"""The list of open tables, and taking a seat: signed in, or by a link in the mail about them."""

from flask import Blueprint, redirect, render_template, url_for

from pbem.db.tables import Player
from pbem.db.tokens import Claim
from pbem.display.invitations import note_for
from pbem.display.match_terms import table_facts, table_title
from pbem.language import _
from pbem.matches.context import MatchContext
from pbem.matches.invitations import free_seats
from pbem.matches.open_tables import is_welcome, open_tables, set_new_table_mails, take_seat
from pbem.web.actions import action
from pbem.web.actors import link_holder, possible_host
from pbem.web.current import db, site
from pbem.web.forms import Choice, Form
from pbem.web.responses import Page, message_page, seat_url, see_other

blueprint = Blueprint("open_tables", __name__)
blueprint.add_app_template_global(note_for)
blueprint.add_app_template_global(table_facts)
blueprint.add_app_template_global(table_title)


class MailForm(Form):
    mail = Choice("on", "off")


@blueprint.get("/tables")
def show() -> str:
    player = possible_host()
    tables = open_tables(db(), player.id, site().now())
    return render_template("pages/tables.html", tables=tables, reader=player)


@blueprint.post("/tables")
@action(possible_host, page=show)
def choose_mail(player: Player) -> str:
    set_new_table_mails(player, MailForm.read().mail.data == "on", site().now())
    return _("Saved.")


def _to_lobby(_outcome: None, match_id: str) -> Page:
    return see_other("hosting.lobby", match_id=match_id)


@blueprint.post("/tables/<match_id>")
@action(possible_host, page=show, then=_to_lobby)
def sit_down(player: Player, match_id: str) -> None:
    take_seat(MatchContext.load(db(), match_id, site().now()), player)


@blueprint.get("/t/<token>")
def confirm(token: str) -> Page:
    claim = link_holder(token)
    match = MatchContext.load(db(), claim.text, site().now())
    own = match.seat_of_player(claim.holder.id)
    if own:
        return redirect(seat_url(claim.holder, own), 303)
    if not (match.row.lapses_at and free_seats(match) and is_welcome(match, claim.holder.id)):
        return message_page(table_title(match), _("This table is no longer open."))
    by_link = url_for(".sit_down_by_link", token=token)
    return render_template("pages/tables.html", tables=[match], reader=claim.holder, action=by_link)


def _to_table(_outcome: None, token: str) -> Page:
    return see_other("open_tables.confirm", token=token)


@blueprint.post("/t/<token>")
@action(link_holder, then=_to_table)
def sit_down_by_link(link: Claim) -> None:
    take_seat(MatchContext.load(db(), link.text, site().now()), link.holder)
