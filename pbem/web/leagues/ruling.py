"""The page on which an organiser rules on one match. It shows only what is public."""

from flask import Blueprint, flash, render_template
from sqlmodel import Session

from pbem.language import _
from pbem.leagues import rulings
from pbem.leagues.results import is_settled
from pbem.leagues.rulebook import ruled_results
from pbem.leagues.rulings import RulingContext, find_fixture
from pbem.matches.context import MatchContext
from pbem.store.errors import NotFoundError, RefusedError
from pbem.store.tables import Player
from pbem.web.actions import write_as_player
from pbem.web.current import Page, refusal_status, see_other, signed_in_player, site
from pbem.web.forms import Choice, Form, Text, TypedNumber
from pbem.web.leagues.organising import organised_league

blueprint = Blueprint(
    "ruling", __name__, url_prefix="/leagues/<league_id>/organise/<int(max=2147483647):fixture_id>"
)


class RulingForm(Form):
    act = Choice("extend", "restore", "result", "undo", "replay")
    reason = Text()
    seat = TypedNumber()
    days = TypedNumber()


@blueprint.get("")
def show(league_id: str, fixture_id: int, error: RefusedError | None = None) -> str:
    player = signed_in_player()
    with site().db.reading() as db:
        league = organised_league(db, league_id, player)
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
            ruled=ruled_results(db, [fixture]),
            is_settled=is_settled(division, fixture),
            error=error,
        )


@blueprint.post("")
def rule(league_id: str, fixture_id: int) -> Page:
    def act(db: Session, organiser: Player) -> None:
        league, form = organised_league(db, league_id, organiser), RulingForm.read()
        _rule(RulingContext.open(league, fixture_id, organiser, form.reason.data), form)

    try:
        write_as_player(act)
    except NotFoundError:
        raise
    except RefusedError as error:
        return show(league_id, fixture_id, error), refusal_status(error)
    flash(_("Your ruling is in the public log, and the players are being told."))
    return see_other("ruling.show", league_id=league_id, fixture_id=fixture_id)


def _rule(context: RulingContext, form: RulingForm) -> None:
    match form.act.data:
        case "extend":
            rulings.extend_clock(context, form.seat.required, form.days.required)
        case "restore":
            rulings.restore_seat(context, form.seat.required)
        case "result":
            rulings.set_result(context, _typed_places(len(context.fixture.entries)))
        case "undo":
            rulings.undo_result(context)
        case "replay":
            rulings.play_anew(context)


def _typed_places(seats: int) -> list[int]:
    class PlacesForm(Form):
        """A field for each seat, which depends on the match."""

    for number in range(1, seats + 1):
        setattr(PlacesForm, f"place{number}", TypedNumber())
    return [field.required for field in PlacesForm.read()]
