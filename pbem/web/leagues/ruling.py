"""The page on which an organiser rules on one match. It shows only what is public."""

from flask import Blueprint, abort, render_template

from pbem.language import _
from pbem.leagues import rulings
from pbem.leagues.rescheduling import is_settled
from pbem.leagues.rulings import RulingContext, division_with
from pbem.matches.context import MatchContext
from pbem.web.actions import action
from pbem.web.actors import Organising, organiser
from pbem.web.current import db
from pbem.web.forms import Choice, Form, OptionalNumber, Text, TypedNumber

blueprint = Blueprint(
    "ruling", __name__, url_prefix="/leagues/<league_id>/organise/<int(max=2147483647):fixture_id>"
)


class RulingForm(Form):
    act = Choice("extend", "restore", "result", "undo", "replay")
    reason = Text()
    seat = TypedNumber()
    days = TypedNumber()
    winner = OptionalNumber()
    """A seat, or 0 if all are level. Without it, each seat has a field for its place."""


@blueprint.get("")
def show(league_id: str, fixture_id: int) -> str:
    league = organiser(league_id).league
    division = division_with(league, fixture_id)
    fixture = division.results[fixture_id]
    match = MatchContext.load(db(), fixture.match_id, league.now) if fixture.match_id else None
    return render_template(
        "pages/leagues/ruling.html",
        league=league,
        division=division,
        fixture=fixture,
        match=match,
        is_settled=is_settled(division, fixture),
    )


@blueprint.post("")
@action(organiser, page=show)
def rule(by: Organising, fixture_id: int) -> str:
    form = RulingForm.read()
    context = RulingContext.open(by.league, fixture_id, by.player, form.reason.data)
    match form.act.data:
        case "extend":
            rulings.extend_clock(context, form.seat.required, form.days.required)
        case "restore":
            rulings.restore_seat(context, form.seat.required)
        case "result":
            rulings.set_result(context, _places(len(context.fixture.entries), form.winner.data))
        case "undo":
            rulings.undo_result(context)
        case "replay":
            rulings.play_anew(context)
    return _("Your ruling is in the public log, and the players are being told.")


def _places(seats: int, winner: int | None) -> list[int]:
    if winner is not None:
        return [1 + (n != winner) for n in range(1, seats + 1)] if winner <= seats else abort(400)

    class PlacesForm(Form):
        """A field for each seat, which depends on the match."""

    for number in range(1, seats + 1):
        setattr(PlacesForm, f"place{number}", TypedNumber())
    return [field.required for field in PlacesForm.read()]
