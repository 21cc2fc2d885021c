"""Booking a vacation, by a link that opens nothing else."""

from flask import Blueprint, flash, render_template
from sqlmodel import Session

from pbem.accounts import absence
from pbem.display.perspective import match_title
from pbem.language import _
from pbem.players.time_off import vacations
from pbem.store.errors import RefusedError
from pbem.store.tables import Player
from pbem.store.times import local_day
from pbem.store.tokens import Purpose
from pbem.web.actions import write_as_holder
from pbem.web.actors import claim_of
from pbem.web.current import Page, refusal_status, see_other, signed_in_player, site
from pbem.web.forms import Day, Form, OptionalNumber, TypedNumber
from pbem.web.guards import signed

blueprint = Blueprint("vacation", __name__, url_prefix="/away")


class VacationForm(Form):
    first = Day()
    days = TypedNumber()
    end = OptionalNumber()


@blueprint.get("")
def own() -> Page:
    return see_other("vacation.show", token=site().signer.sign(Purpose.AWAY, signed_in_player()))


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
            matches_without_vacation=[
                (match_title(match, seat.number), match.row.vacation_until)
                for match, seat in absence.matches_without_vacation(db, player, now)
            ],
            error=error,
        )


@blueprint.post("/<token>")
@signed
def change(token: str) -> Page:
    def act(db: Session, player: Player) -> None:
        form, now = VacationForm.read(), site().now()
        if form.end.data is not None:
            absence.end_early(db, player, form.end.data, now)
        else:
            absence.book(db, player, form.first.data, form.days.data or 0, now)

    try:
        write_as_holder(Purpose.AWAY, token, act)
    except RefusedError as error:
        return show(token, error), refusal_status(error)
    flash(_("Saved."))
    return see_other("vacation.show", token=token)
