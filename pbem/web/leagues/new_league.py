"""Starting a league: one form, and its preview."""

from dataclasses import dataclass
from datetime import date, timedelta

from flask import Blueprint, flash, render_template, request

from pbem.db.tables import Player
from pbem.games import all_games
from pbem.language import _
from pbem.leagues.formats import FORMATS, format_of
from pbem.leagues.formats.contract import Format
from pbem.leagues.founding import NewLeague, check_days, create_on_site, start_after
from pbem.leagues.progress import Forecast
from pbem.leagues.terms import SeasonTerms
from pbem.players.invitation_limits import clean_note
from pbem.players.profiles import clean_name
from pbem.times import local_day
from pbem.web.actions import action
from pbem.web.actors import possible_host
from pbem.web.current import db, site
from pbem.web.forms import Checkbox, Day, Form, Text
from pbem.web.guards import takes_a_file
from pbem.web.leagues.forms import TermsForm, left_out_names, outcome_text
from pbem.web.leagues.posted_roster import PostedRoster
from pbem.web.responses import Page, keep_for_page, see_other

blueprint = Blueprint("new_league", __name__, url_prefix="/leagues/new")
blueprint.add_app_template_global(left_out_names)
_USUAL_CLUB = 8
_SIGN_UP = timedelta(days=7)


class NewLeagueForm(Form):
    act = Text()
    name = Text()
    note = Text()
    closes = Day()
    plays = Checkbox()


@dataclass(frozen=True)
class Proposal:
    """A league as the form asks for it, checked but not yet made."""

    league: NewLeague
    listing: PostedRoster
    founder_plays: bool
    closes: date


@blueprint.get("")
def form() -> str:
    games = list(all_games().values())
    closes = local_day(site().now() + _SIGN_UP, possible_host().zone)
    defaults = SeasonTerms(games[0].key)
    return render_template(
        "pages/leagues/new.html",
        games=games,
        terms=defaults,
        formats=FORMATS.values(),
        format=_chosen_format(),
        closes=closes,
    )


def _chosen_format() -> Format:
    """Return that of the tab that was pressed, or else the form's."""
    key = request.form.get("kind") or request.values.get("format", "")
    return FORMATS.get(key, FORMATS[SeasonTerms.format])


def _read_proposal(founder: Player) -> Proposal | None:
    """Check the form, and give its page the preview. Return None if that is all it asks for."""
    listing, now = PostedRoster.read(_chosen_format().reads_divisions), site().now()
    keep_for_page(listing=listing)
    if "kind" in request.form:
        return None
    posted, terms = NewLeagueForm.read(), TermsForm.read().terms()
    name, note = clean_name(posted.name.data), clean_note(posted.note.data)
    league = NewLeague(name, terms, listing.roster.people, note)
    closes = posted.closes.data or local_day(now + _SIGN_UP, founder.zone)
    start = start_after(closes, founder.zone, now)
    check_days(terms, start, now, founder.zone)
    sizes = _sizes(listing, terms, founder, posted.plays.data)
    fingerprint = listing.fingerprint(league.name, terms, closes, posted.plays.data)
    keep_for_page(
        fingerprint=fingerprint,
        count=sum(sizes),
        forecast=Forecast.of(terms, sizes, start),
        example=Forecast.of(
            terms, format_of(terms).first_sizes(terms, [_USUAL_CLUB], False), start
        ),
    )
    if posted.act.data != "create":
        return None
    listing.require_previewed(fingerprint)
    return Proposal(league, listing, posted.plays.data, closes)


def _to_league(outcome: tuple[str, str]) -> Page:
    league_id, message = outcome
    flash(message)
    return see_other("organising.show", league_id=league_id)


@blueprint.post("")
@takes_a_file
@action(possible_host, page=form, prepare=_read_proposal, then=_to_league)
def create(founder: Player, proposal: Proposal) -> tuple[str, str]:
    league_id, invited = create_on_site(
        site(), db(), proposal.league, founder, proposal.founder_plays, proposal.closes
    )
    roster = proposal.listing.roster
    has_guests = roster.people or roster.bad_rows
    ready = _("Your %(league)s is ready.", **format_of(proposal.league.terms).words)
    return league_id, f"{ready} {outcome_text(invited, roster.left_out)}" if has_guests else ready


def _sizes(listing: PostedRoster, terms: SeasonTerms, founder: Player, plays: bool) -> list[int]:
    """Return the sizes of the first divisions, if everyone says yes."""
    groups = listing.roster.by_division().values() or [listing.roster.people]
    sizes = [
        sum(plays or one.address.lower() != founder.address_key for one in group)
        for group in groups
    ]
    sizes[-1] += plays and not listing.has(founder.address_key)
    return format_of(terms).first_sizes(terms, sizes, bool(listing.roster.by_division()))
