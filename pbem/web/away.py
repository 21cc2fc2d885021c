"""Booking a vacation, by a link that opens nothing else."""

from flask import Blueprint, flash, render_template, request

from pbem.accounts import absence
from pbem.display.perspective import match_title
from pbem.language import _
from pbem.players.time_off import vacations
from pbem.store.errors import RefusedError
from pbem.store.times import local_day, parse_day
from pbem.store.tokens import BadLinkError, Purpose
from pbem.web.context import Page, number_in, refusal_status, see_other, signed_in_player, site
from pbem.web.guards import signed
from pbem.web.signed import claim_of

blueprint = Blueprint("away", __name__, url_prefix="/away")


@blueprint.get("")
def own() -> Page:
    return see_other("away.show", token=site().signer.sign(Purpose.AWAY, signed_in_player()))


@blueprint.get("/<token>")
def show(token: str, error: RefusedError | None = None) -> str:
    with site().db.reading() as db:
        player, now = claim_of(db, Purpose.AWAY, token).holder, site().now()
        today = local_day(now, player.zone)
        return render_template(
            "pages/away.html",
            player=player,
            now=now,
            today=today,
            left=absence.days_left(db, player, today.year, now),
            booked=vacations(db, player, now),
            unpausable=[
                (match_title(match, seat.number), match.row.vacation_until)
                for match, seat in absence.unpausable(db, player, now)
            ],
            error=error,
        )


@blueprint.post("/<token>")
@signed
def change(token: str) -> Page:
    try:
        with site().db.writing() as db:
            player, now = claim_of(db, Purpose.AWAY, token).holder, site().now()
            db.refresh(player, with_for_update={"key_share": True})
            if "end" in request.form:
                absence.end_early(db, player, number_in("end"), now)
            else:
                first = parse_day(text) if (text := request.form.get("first", "")) else None
                absence.book(db, player, first, number_in("days", 0), now)
    except BadLinkError:
        raise
    except RefusedError as error:
        return show(token, error), refusal_status(error)
    site().wake_sender()
    flash(_("Saved."))
    return see_other("away.show", token=token)
