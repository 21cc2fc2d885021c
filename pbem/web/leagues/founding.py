"""Starting a league: one form, and its preview."""

from datetime import timedelta

from flask import Blueprint, flash, render_template

from pbem.games import all_games
from pbem.language import _
from pbem.leagues.administration import NewLeague, check_days, create_on_site
from pbem.leagues.forecast import Forecast
from pbem.leagues.terms import SeasonTerms
from pbem.players.profiles import clean_name
from pbem.store.errors import RefusedError
from pbem.store.times import end_of_day, local_day
from pbem.web.context import Page, refusal_status, see_other, signed_in_player, site
from pbem.web.forms import (
    Checkbox,
    Day,
    Form,
    Text,
)
from pbem.web.guards import takes_a_file
from pbem.web.leagues.forms import RosterForm, TermsForm, roster_text
from pbem.web.writes import write_as_player

blueprint = Blueprint("founding", __name__, url_prefix="/leagues/new")
_SIGN_UP = timedelta(days=7)


class NewLeagueForm(Form):
    act = Text()
    name = Text()
    closes = Day()
    plays = Checkbox()


@blueprint.get("")
def form(**shown: object) -> str:
    games = list(all_games().values())
    closes = local_day(site().now() + _SIGN_UP, signed_in_player().zone)
    defaults = SeasonTerms(games[0].key)
    return render_template(
        "pages/leagues/new.html", games=games, terms=defaults, closes=closes, **shown
    )


@blueprint.post("")
@takes_a_file
def create() -> Page:
    founder, kept = signed_in_player(), {}
    try:
        roster = RosterForm.read().contacts()
        kept = {"roster_text": roster_text(roster)}
        posted = NewLeagueForm.read()
        new_league = NewLeague(clean_name(posted.name.data), TermsForm.read().terms(), roster)
        closes = posted.closes.data or local_day(site().now() + _SIGN_UP, founder.zone)
        plays = posted.plays.data
        if posted.act.data != "create":
            people = {contact.address.lower() for contact in roster}
            count = len(people | {founder.address_key} if plays else people)
            start = max(site().now(), end_of_day(closes, founder.zone))
            check_days(new_league.terms, start, site().now(), founder.zone)
            forecast = Forecast.of(new_league.terms, count, start)
            return form(preview=new_league, count=count, forecast=forecast, **kept)
        league_id = write_as_player(
            lambda db, player: create_on_site(site(), db, new_league, player, plays, closes),
            addresses=True,
        )
    except RefusedError as error:
        return form(error=error, **kept), refusal_status(error)
    flash(_("Your league is ready, and any invitations are on their way."))
    return see_other("organising.show", league_id=league_id)
