"""The list of open tables, and taking a seat: signed in, or by a link in the mail about them."""

from flask import Blueprint, flash, redirect, render_template, url_for
from sqlmodel import Session

from pbem.display.open_tables import table_facts, table_title
from pbem.language import _
from pbem.matches.context import MatchContext
from pbem.matches.invitations import free_seats
from pbem.matches.open_tables import hear_of_tables, open_tables, take_seat
from pbem.store.errors import RefusedError
from pbem.store.tables import Player
from pbem.store.tokens import Purpose
from pbem.web.actions import write, write_as_player
from pbem.web.actors import claim_of
from pbem.web.current import (
    Page,
    message_page,
    refusal_status,
    seat_url,
    see_other,
    signed_in_player,
    site,
)
from pbem.web.forms import Choice, Form
from pbem.web.guards import signed

blueprint = Blueprint("open_tables", __name__)
blueprint.add_app_template_global(table_facts)
blueprint.add_app_template_global(table_title)


class MailForm(Form):
    mail = Choice("on", "off")


@blueprint.get("/tables")
def show(error: RefusedError | None = None) -> str:
    player = signed_in_player()
    with site().db.reading() as db:
        tables = open_tables(db, player.id, site().now())
        return render_template("pages/tables.html", tables=tables, error=error)


@blueprint.post("/tables")
def choose_mail() -> Page:
    wanted = MailForm.read().mail.data == "on"
    write_as_player(lambda _db, player: hear_of_tables(player, wanted, site().now()))
    flash(_("Saved."))
    return see_other("open_tables.show")


@blueprint.post("/tables/<match_id>")
def sit_down(match_id: str) -> Page:
    try:
        write_as_player(lambda db, player: _take(db, match_id, player))
    except RefusedError as error:
        return show(error), refusal_status(error)
    return see_other("hosting.lobby", match_id=match_id)


@blueprint.get("/t/<token>")
def confirm(token: str) -> Page:
    with site().db.reading() as db:
        claim = claim_of(db, Purpose.TABLE, token)
        match = MatchContext.load(db, claim.text, site().now())
        own = next((seat for seat in match.seats if seat.player_id == claim.holder.id), None)
        if own:
            return redirect(seat_url(claim.holder, own), 303)
        if not (match.row.lapses_at and free_seats(match)):
            return message_page(table_title(match), _("This table is no longer open."))
        action = url_for(".sit_down_by_link", token=token)
        return render_template("pages/tables.html", tables=[match], action=action)


@blueprint.post("/t/<token>")
@signed
def sit_down_by_link(token: str) -> Page:
    def act(db: Session) -> None:
        claim = claim_of(db, Purpose.TABLE, token)
        _take(db, claim.text, claim.holder)

    write(act)
    return see_other("open_tables.confirm", token=token)


def _take(db: Session, match_id: str, player: Player) -> None:
    take_seat(MatchContext.load(db, match_id, site().now()), player)
