"""The organiser's page."""

from flask import Blueprint, abort, flash, render_template
from sqlmodel import Session

from pbem.games import all_games
from pbem.language import _
from pbem.leagues import (
    administration,
    browsing,
    invitations,
    organisers,
    progress,
    seasons,
    substitutes,
)
from pbem.leagues.context import LeagueContext
from pbem.leagues.draw import next_draw
from pbem.leagues.forecast import Forecast
from pbem.leagues.member_list import listed_members
from pbem.leagues.paging import page_of
from pbem.leagues.rulebook import ruled_results
from pbem.leagues.sweep import sweep_leagues
from pbem.players.contacts import read_contact
from pbem.store.errors import RefusedError
from pbem.store.tables import Division, Player
from pbem.store.times import parse_day
from pbem.web.actions import write_as_player
from pbem.web.current import Page, query_number, refusal_status, see_other, signed_in_player, site
from pbem.web.forms import Checkbox, Day, Form, Text, TypedNumber
from pbem.web.guards import takes_a_file
from pbem.web.leagues.forms import PostedRoster, TermsForm, outcome_text
from pbem.web.leagues.pager import asked_page

blueprint = Blueprint("organising", __name__, url_prefix="/leagues/<league_id>/organise")
_MATCHES = 100


class OrganiserForm(Form):
    """The fields of the page's smaller forms. The button's `act` says which form was sent."""

    act = Text()
    closes = Text()
    ends = Day()
    text = Text()
    address = Text()
    entry = TypedNumber()
    substitute = Text()
    reason = Text()
    asks_whether_to_play = Checkbox()
    plays = Checkbox()


def organised_league(db: Session, league_id: str, player: Player) -> LeagueContext:
    """Load a league that the player runs. For anyone else there is no such page."""
    league = LeagueContext(site(), db, league_id)
    return league if league.is_run_by(player) else abort(404)


def forecast_of(league: LeagueContext, sizes: list[int]) -> Forecast | None:
    booked = progress.booked_vacations(league)
    away = [booked[m.player_id] for m in league.coming_members() if m.player_id in booked]
    return Forecast.of(league.terms, sizes, progress.next_start(league) or league.now, away)


@blueprint.get("")
def show(league_id: str, **shown: object) -> str:
    player = signed_in_player()
    with site().db.reading() as db:
        league = organised_league(db, league_id, player)
        season, other = league.running_season, organisers.other_than(league, player)
        sizes = [] if season else [len(one.players) for one in next_draw(league)]
        return render_template(
            "pages/leagues/organise.html",
            league=league,
            people=listed_members(league),
            likely_end=season and progress.likely_end(league, season),
            count=sum(sizes),
            forecast=None if season else forecast_of(league, sizes),
            other=other,
            may_remove=other and organisers.may_remove(league, player, other),
            games=list(all_games().values()),
            signup_url=f"{site().base_url()}/join/{league.row.signup_key}",
            **(_one_division(league) if league.seasons else {}),
            **shown,
        )


def _one_division(league: LeagueContext) -> dict[str, object]:
    levels = range(1, browsing.lowest_level(league.session, league.seasons[-1]) + 1)
    divisions = page_of(levels, query_number("division", 1), 1)
    (division,) = league.divisions(league.seasons[-1], Division.level == divisions.number)
    matches = asked_page(division.fixtures, "matches", _MATCHES)
    ruled = ruled_results(league.session, matches.items)
    return {"divisions": divisions, "division": division, "matches": matches, "ruled": ruled}


@blueprint.post("")
@takes_a_file
def change(league_id: str) -> Page:
    def act(db: Session, organiser: Player) -> str:
        return _change(organised_league(db, league_id, organiser), organiser, form)

    signed_in_player()  # Nobody else's file is read.
    try:
        form = OrganiserForm.read()
        if form.act.data in ("preview", "invite"):
            return _invite(league_id, form)
        outcome = write_as_player(act)
    except RefusedError as error:
        return show(league_id, error=error), refusal_status(error)
    sweep_leagues(site(), league_id, briefly=True)
    flash(outcome)
    return see_other(
        "league_page.show" if form.act.data == "stand-down" else "organising.show",
        league_id=league_id,
    )


def _invite(league_id: str, form: OrganiserForm) -> Page:
    def act(db: Session, organiser: Player) -> str:
        league = organised_league(db, league_id, organiser)
        plays = form.plays.data or not form.asks_whether_to_play.data
        outcome = invitations.invite_all(league, organiser, listing.roster.people, plays)
        return outcome_text(outcome, listing.roster.left_out)

    def preview(**more: object) -> str:
        with site().db.reading() as db:
            league = organised_league(db, league_id, signed_in_player())
            return render_template("pages/leagues/invite.html", league=league, **kept, **more)

    kept: dict[str, object] = {}
    try:
        kept["listing"] = listing = PostedRoster.read()
        if not listing.text.strip():
            raise RefusedError(_("There is no email address in this list."))
        if form.act.data == "preview":
            return preview()
        listing.require_settled()
        flash(write_as_player(act))
    except RefusedError as error:
        return preview(error=error), refusal_status(error)
    return see_other("members.show", league_id=league_id)


def _change(league: LeagueContext, organiser: Player, form: OrganiserForm) -> str:
    """Do what the button asks, and return what to tell the organiser."""
    match form.act.data:
        case "start":
            seasons.start_season(league)
            return _("Season %(number)d has begun", number=len(league.seasons)) + "."
        case "closes":
            administration.set_start(league, parse_day(form.closes.data))
        case "terms":
            administration.set_terms(league, TermsForm.read().terms(league.terms))
        case "announce":
            administration.announce(league, organiser, form.text.data)
            return _("Your message is on its way.")
        case "organiser":
            if not organisers.ask(league, organiser, read_contact(form.address.data)):
                return _("We can’t mail that address just now, so they have not been asked.")
            return _("They have been asked by mail. They become an organiser when they say yes.")
        case "remove-organiser":
            organisers.remove(league, organiser)
            return _("You are the only organiser now.")
        case "stand-down":
            organisers.hand_over(league, organiser)
            return _("You have handed the league over.")
        case "close":
            administration.close(league, organiser)
            return _("The league is closed, and its members are being told.")
        case "last-day":
            seasons.set_last_day(league, form.ends.data)
        case "replace":
            contact, entry_id = read_contact(form.substitute.data), form.entry.required
            return asked_text(
                substitutes.offer_place(league, organiser, entry_id, contact, form.reason.data)
            )
        case "renew-link":
            administration.renew_signup_link(league)
        case _other:
            abort(400)
    return _("Saved.")


def asked_text(is_mailed: bool) -> str:
    if is_mailed:
        return _("The substitute has been asked by mail.")
    return _("We can’t mail this substitute. They are asked once they turn their mail on.")
