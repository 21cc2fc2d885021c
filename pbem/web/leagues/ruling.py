"""The page on which an organiser rules on one match. It shows only what is public."""

from flask import Blueprint, abort, flash, render_template, request

from pbem.language import _
from pbem.leagues import rulings
from pbem.leagues.rulings import RulingContext, find_fixture
from pbem.matches.context import MatchContext
from pbem.store.errors import NotFoundError, RefusedError
from pbem.web.context import Page, refusal_status, see_other
from pbem.web.leagues.forms import typed_number
from pbem.web.leagues.organising import as_organiser

blueprint = Blueprint(
    "ruling", __name__, url_prefix="/leagues/<league_id>/organise/<int(max=2147483647):fixture_id>"
)


@blueprint.get("")
def show(league_id: str, fixture_id: int, error: RefusedError | None = None) -> str:
    with as_organiser(league_id) as (league, _organiser):
        division, fixture = find_fixture(league, fixture_id)
        match = (
            MatchContext.load(league.session, fixture.match_id, league.now)
            if fixture.match_id
            else None
        )
        return render_template(
            "pages/leagues/ruling.html",
            league=league,
            division=division,
            fixture=fixture,
            match=match,
            error=error,
        )


@blueprint.post("")
def rule(league_id: str, fixture_id: int) -> Page:
    try:
        with as_organiser(league_id, changes=True) as (league, organiser):
            _rule(RulingContext.open(league, fixture_id, organiser, request.form.get("reason", "")))
    except NotFoundError:
        raise
    except RefusedError as error:
        return show(league_id, fixture_id, error), refusal_status(error)
    flash(_("Your ruling is in the public log, and the players are being told."))
    return see_other("ruling.show", league_id=league_id, fixture_id=fixture_id)


def _rule(case: RulingContext) -> None:
    match request.form.get("act"):
        case "extend":
            rulings.extend_clock(case, typed_number("seat"), typed_number("days"))
        case "restore":
            rulings.restore_seat(case, typed_number("seat"))
        case "result":
            seats = range(len(case.fixture.entries))
            rulings.set_result(case, [typed_number(f"place{seat + 1}") for seat in seats])
        case "undo":
            rulings.undo_result(case)
        case "replay":
            rulings.play_anew(case)
        case _other:
            abort(400)
