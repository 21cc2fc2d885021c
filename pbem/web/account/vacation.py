"""Booking a vacation, by a link that opens nothing else."""

from flask import Blueprint, render_template

from pbem.accounts import absence
from pbem.db.tokens import Claim, Purpose
from pbem.display.match_names import match_title
from pbem.language import _
from pbem.players.time_off import vacations
from pbem.times import local_day
from pbem.web.actions import action
from pbem.web.actors import link_holder, signed_in_player
from pbem.web.current import db, site
from pbem.web.forms import Day, Form, OptionalNumber, TypedNumber
from pbem.web.responses import Page, see_other

blueprint = Blueprint("vacation", __name__, url_prefix="/away")


class VacationForm(Form):
    first = Day()
    days = TypedNumber()
    end = OptionalNumber()


@blueprint.get("")
def own() -> Page:
    return see_other("vacation.show", token=site().signer.sign(Purpose.AWAY, signed_in_player()))


@blueprint.get("/<token>")
def show(token: str) -> str:
    player, now = link_holder(token).holder, site().now()
    today = local_day(now, player.zone)
    return render_template(
        "pages/away.html",
        player=player,
        now=now,
        today=today,
        left=absence.days_left(db(), player, today.year, now),
        booked=vacations(db(), player, now),
        matches_without_vacation=[
            (match_title(match, seat.number), match.row.vacation_until)
            for match, seat in absence.matches_without_vacation(db(), player, now)
        ],
    )


@blueprint.post("/<token>")
@action(link_holder, page=show)
def change(link: Claim) -> str:
    form, now = VacationForm.read(), site().now()
    if form.end.data is None:
        absence.book(db(), link.holder, form.first.data, form.days.data or 0, now)
    else:
        absence.end_early(db(), link.holder, form.end.data, now)
    return _("Saved.")
