"""The organiser's page."""

from flask import Blueprint, abort, flash, render_template, request

from pbem.errors import RefusedError
from pbem.games import all_games
from pbem.language import _
from pbem.leagues import founding, organisers, progress, seasons
from pbem.leagues.context import LeagueContext
from pbem.leagues.members import inviting, substitutes
from pbem.leagues.members.listing import listed_members
from pbem.leagues.next_season import next_draw
from pbem.leagues.progress import Forecast
from pbem.leagues.results import Status
from pbem.leagues.sweep import sweep_leagues
from pbem.players.contacts import read_contact
from pbem.times import parse_day
from pbem.web.actions import action
from pbem.web.actors import Organising, organiser
from pbem.web.current import site
from pbem.web.forms import Checkbox, Day, Form, Text, TypedNumber
from pbem.web.guards import takes_a_file
from pbem.web.leagues.forms import TermsForm, outcome_text
from pbem.web.leagues.pager import asked_division, asked_page
from pbem.web.leagues.posted_roster import PostedRoster
from pbem.web.responses import Page, keep_for_page, see_other

blueprint = Blueprint("organising", __name__, url_prefix="/leagues/<league_id>/organise")
_MATCHES = 100


class OrganiserForm(Form):
    """The fields of the page's smaller forms. The button's `act` says which form was sent."""

    act = Text()
    closes = Text()
    ends = Day()
    text = Text()
    note = Text()
    address = Text()
    entry = TypedNumber()
    substitute = Text()
    reason = Text()
    asks_whether_to_play = Checkbox()
    plays = Checkbox()


def forecast_of(league: LeagueContext, sizes: list[int]) -> Forecast | None:
    return Forecast.of(league.terms, sizes, progress.next_start(league) or league.now)


@blueprint.get("")
def show(league_id: str) -> str:
    league, player = organiser(league_id)
    season, other = league.running_season, organisers.other_than(league, player)
    sizes = [] if season else [len(one.players) for one in next_draw(league)]
    return render_template(
        "pages/leagues/organise.html",
        league=league,
        people=listed_members(league),
        note=organisers.note_of(league, player.id),
        likely_end=season and progress.likely_end(league, season),
        count=sum(sizes),
        forecast=None if season else forecast_of(league, sizes),
        other=other,
        may_remove=other and organisers.may_remove(league, player, other),
        games=list(all_games().values()),
        signup_url=f"{site().base_url(league.session)}/join/{league.row.signup_key}",
        **(_one_division(league) if league.seasons else {}),
    )


def _one_division(league: LeagueContext) -> dict[str, object]:
    division, divisions = asked_division(league, league.seasons[-1])
    running_first = sorted(division.fixtures, key=lambda one: one.status != Status.RUNNING)
    matches = asked_page(running_first, "matches", _MATCHES)
    return {"divisions": divisions, "division": division, "matches": matches}


@blueprint.post("")
@takes_a_file
def change(**_route: str) -> Page:
    is_roster = request.form.get("act") in ("preview", "invite")
    return _invite() if is_roster else _change()


def _preview_roster(league_id: str) -> str:
    return render_template("pages/leagues/invite.html", league=organiser(league_id).league)


def _read_roster(by: Organising) -> PostedRoster | None:
    listing = PostedRoster.read(by.league.format.reads_divisions and not by.league.seasons)
    keep_for_page(listing=listing, fingerprint=listing.fingerprint())
    if not listing.text.strip():
        raise RefusedError(_("There is no email address in this list."))
    if request.form["act"] == "preview":
        return None
    listing.require_previewed(listing.fingerprint())
    return listing


def to_members(message: str, league_id: str) -> Page:
    flash(message)
    return see_other("members.show", league_id=league_id)


@action(organiser, page=_preview_roster, prepare=_read_roster, then=to_members)
def _invite(by: Organising, listing: PostedRoster) -> str:
    form = OrganiserForm.read()
    plays = form.plays.data or not form.asks_whether_to_play.data
    outcome = inviting.invite_all(by.league, by.player, listing.roster.people, plays)
    return outcome_text(outcome, listing.roster.left_out)


def _sweep_and_return(message: str, league_id: str) -> Page:
    """Do what the change has made due, such as a season's first matches, so that it shows."""
    sweep_leagues(site(), league_id, briefly=True)
    flash(message)
    has_left = request.form["act"] == "stand-down"
    return see_other("league_page.show" if has_left else "organising.show", league_id=league_id)


@action(organiser, page=show, then=_sweep_and_return)
def _change(organising: Organising) -> str:
    (league, by), form = organising, OrganiserForm.read()
    match form.act.data:
        case "start":
            seasons.start_season(league)
            return league.format.start_heading(league, len(league.seasons)) + "."
        case "closes":
            founding.move_start(league, by, parse_day(form.closes.data))
        case "terms":
            founding.set_terms(league, TermsForm.read().terms(league.terms))
        case "announce":
            founding.announce(league, by, form.text.data)
            return _("Your message is on its way.")
        case "organiser":
            if not organisers.ask(league, by, read_contact(form.address.data)):
                return _("We can’t mail that address just now, so they have not been asked.")
            return _("They have been asked by mail. They become an organiser when they say yes.")
        case "remove-organiser":
            organisers.remove(league, by)
            return _("You are the only organiser now.")
        case "stand-down":
            organisers.hand_over(league, by)
            return _("You have handed the %(league)s over.", **league.words)
        case "close":
            founding.close(league, by)
            return _("The %(league)s is closed, and its members are being told.", **league.words)
        case "last-day":
            seasons.set_last_day(league, form.ends.data)
        case "replace":
            contact, entry_id = read_contact(form.substitute.data), form.entry.required
            return asked_text(
                substitutes.offer_place(league, by, entry_id, contact, form.reason.data)
            )
        case "note":
            organisers.set_note(league, by, form.note.data)
        case "renew-link":
            founding.renew_signup_link(league)
        case _other:
            abort(400)
    return _("Saved.")


def asked_text(is_mailed: bool) -> str:
    if is_mailed:
        return _("The substitute has been asked by mail.")
    return _("We can’t mail this substitute. They are asked once they turn their mail on.")
