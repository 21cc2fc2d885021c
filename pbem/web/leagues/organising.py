"""The organiser's page."""

from flask import Blueprint, abort, flash, render_template
from sqlmodel import Session, select

from pbem.games import all_games
from pbem.language import _
from pbem.leagues import administration, membership, progress, seasons, substitutes
from pbem.leagues.context import LeagueContext
from pbem.leagues.forecast import Forecast
from pbem.leagues.sweep import sweep_leagues
from pbem.players.contacts import Contact, read_contact
from pbem.players.mailing import gets_mail
from pbem.players.time_off import back_at
from pbem.store.errors import RefusedError
from pbem.store.tables import Member, Membership, Player
from pbem.store.times import parse_day
from pbem.web.context import Page, refusal_status, see_other, signed_in_player, site
from pbem.web.forms import Day, Form, Text, TypedNumber
from pbem.web.guards import takes_a_file
from pbem.web.leagues.forms import RosterForm, TermsForm, roster_text
from pbem.web.writes import write_as_player

blueprint = Blueprint("organising", __name__, url_prefix="/leagues/<league_id>/organise")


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


def organised_league(db: Session, league_id: str, player: Player) -> LeagueContext:
    """Load a league that the player runs. For anyone else there is no such page."""
    league = LeagueContext(site(), db, league_id)
    return league if league.is_run_by(player) else abort(404)


@blueprint.get("")
def show(league_id: str, **shown: object) -> str:
    player = signed_in_player()
    with site().db.reading() as db:
        league = organised_league(db, league_id, player)
        people = select(Member, Player).join(Player).where(Member.league_id == league_id)
        members = sorted(league.session.exec(people), key=lambda pair: pair[0].id)
        coming = sum(m.state == Membership.ACTIVE and not m.sits_out for m, _player in members)
        divisions = league.divisions(league.seasons[-1]) if league.seasons else []
        return render_template(
            "pages/leagues/organise.html",
            league=league,
            divisions=divisions,
            members=members,
            known_as=membership.known_as,
            back_at=lambda player: back_at(league.session, player, league.now),
            waits=progress.waits(league),
            likely_end=league.running_season and progress.likely_end(league, divisions),
            count=coming,
            forecast=Forecast.of(league.terms, coming, league.row.starts_at or league.now),
            games=list(all_games().values()),
            signup_url=f"{site().base_url()}/join/{league.row.signup_key}",
            **shown,
        )


@blueprint.post("")
@takes_a_file
def change(league_id: str) -> Page:
    def act(db: Session, organiser: Player) -> str:
        return _change(organised_league(db, league_id, organiser), organiser, form, people)

    signed_in_player()  # Nobody else's file is read.
    try:
        form, roster = OrganiserForm.read(), RosterForm.read().contacts()
        if form.act.data == "preview":
            return show(league_id, roster=roster, roster_text=roster_text(roster))
        people = _named_in(form) or roster
        outcome = write_as_player(
            act, addresses=form.act.data in ("invite", "organiser", "replace")
        )
    except RefusedError as error:
        return show(league_id, error=error), refusal_status(error)
    sweep_leagues(site(), league_id, briefly=True)
    flash(outcome)
    return see_other(
        "leagues.show" if form.act.data == "stand-down" else "organising.show", league_id=league_id
    )


def _named_in(form: OrganiserForm) -> list[Contact]:
    """Return the one person whose address was typed, if the button asks for one."""
    field = {"organiser": form.address, "replace": form.substitute}.get(form.act.data)
    return [] if field is None else [read_contact(field.data)]


def _change(
    league: LeagueContext, organiser: Player, form: OrganiserForm, people: list[Contact]
) -> str:
    """Do what the button asks, and return what to tell the organiser."""
    match form.act.data:
        case "invite":
            membership.invite_all(league, organiser, people)
        case "start":
            seasons.start_season(league)
        case "closes":
            administration.set_start(league, parse_day(form.closes.data))
        case "terms":
            administration.set_terms(league, TermsForm.read().terms())
        case "announce":
            administration.announce(league, organiser, form.text.data)
        case "organiser":
            administration.add_organiser(league, organiser, people[0])
        case "stand-down":
            administration.stand_down(league, organiser)
        case "close":
            administration.close(league)
        case "last-day":
            seasons.set_last_day(league, form.ends.data)
        case "replace":
            contact, entry_id = people[0], form.entry.required
            asked = substitutes.offer_place(league, organiser, entry_id, contact, form.reason.data)
            if not gets_mail(asked):
                return _(
                    "We can’t mail this substitute. They are asked once they turn their mail on."
                )
            return _("The substitute has been asked by mail.")
        case "renew-link":
            administration.renew_signup_link(league)
        case _other:
            abort(400)
    return _("Done.")
