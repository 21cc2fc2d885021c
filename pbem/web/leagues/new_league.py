"""Starting a league: one form, and its preview."""

from datetime import timedelta
from itertools import count, islice

from flask import Blueprint, flash, render_template
from sqlmodel import Session

from pbem.games import all_games
from pbem.language import _
from pbem.leagues.administration import NewLeague, check_days, create_on_site
from pbem.leagues.draw import DrawnDivision, check_size, with_full_tables
from pbem.leagues.forecast import Forecast
from pbem.leagues.formats import FORMATS, format_of
from pbem.leagues.promotion import Arrival
from pbem.leagues.schedule import division_sizes
from pbem.leagues.terms import SeasonTerms
from pbem.players.profiles import clean_name
from pbem.store.errors import RefusedError
from pbem.store.tables import Player
from pbem.store.times import end_of_day, local_day
from pbem.web.actions import write_as_player
from pbem.web.current import Page, refusal_status, see_other, signed_in_player, site
from pbem.web.forms import (
    Checkbox,
    Day,
    Form,
    Text,
)
from pbem.web.guards import takes_a_file
from pbem.web.leagues.forms import PostedRoster, TermsForm, outcome_text

blueprint = Blueprint("new_league", __name__, url_prefix="/leagues/new")
_USUAL_CLUB = 8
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
        "pages/leagues/new.html",
        games=games,
        terms=defaults,
        formats=FORMATS.values(),
        closes=closes,
        **shown,
    )


@blueprint.post("")
@takes_a_file
def create() -> Page:
    def act(db: Session, player: Player) -> tuple[str, str]:
        league_id, outcome = create_on_site(site(), db, new_league, player, plays, closes)
        has_guests = listing.roster.people or listing.roster.bad_rows
        return league_id, outcome_text(outcome, listing.roster.left_out) if has_guests else ""

    founder, kept = signed_in_player(), dict[str, object]()
    try:
        kept["listing"] = listing = PostedRoster.read()
        posted = NewLeagueForm.read()
        terms, plays = TermsForm.read().terms(), posted.plays.data
        new_league = NewLeague(clean_name(posted.name.data), terms, listing.roster.people)
        closes = posted.closes.data or local_day(site().now() + _SIGN_UP, founder.zone)
        start = max(site().now(), end_of_day(closes, founder.zone))
        check_days(terms, start, site().now(), founder.zone)
        sizes = _sizes(listing, terms, founder, plays)
        kept |= {"preview": True, "count": sum(sizes), "format": format_of(terms)}
        kept["forecast"] = Forecast.of(terms, sizes, start)
        kept["example"] = Forecast.of(terms, _split(terms, _USUAL_CLUB), start)
        if posted.act.data != "create":
            return form(**kept)
        listing.require_settled()
        league_id, invited = write_as_player(act)
    except RefusedError as error:
        return form(error=error, **kept), refusal_status(error)
    flash(_("Your league is ready.") + " " + invited)
    return see_other("organising.show", league_id=league_id)


def _sizes(listing: PostedRoster, terms: SeasonTerms, founder: Player, plays: bool) -> list[int]:
    """Return the sizes of the first divisions, if everyone says yes."""
    groups = listing.roster.by_division().values() or [listing.roster.people]
    sizes = [
        sum(plays or one.address.lower() != founder.address_key for one in group)
        for group in groups
    ]
    sizes[-1] += plays and not listing.has(founder.address_key)
    if not (listing.roster.by_division() and format_of(terms).is_tiered):
        return _split(terms, sum(sizes))
    check_size(max(sizes))
    numbers = count()
    drawn = [DrawnDivision("", dict.fromkeys(islice(numbers, size), Arrival.NEW)) for size in sizes]
    return [len(one.players) for one in with_full_tables(drawn, terms.seats_per_match)]


def _split(terms: SeasonTerms, players: int) -> list[int]:
    largest = terms.largest_division if format_of(terms).is_tiered else max(1, players)
    return division_sizes(players, terms.seats_per_match, largest)
