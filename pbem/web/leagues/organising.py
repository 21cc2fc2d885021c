"""The organiser's page."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from flask import Blueprint, abort, flash, render_template, request
from sqlmodel import select

from pbem.games import all_games
from pbem.language import _
from pbem.leagues import administration, membership, progress, seasons, substitutes
from pbem.leagues.context import LeagueContext, edit_league, read_league
from pbem.leagues.forecast import Forecast
from pbem.leagues.sweep import sweep_leagues
from pbem.players.contacts import read_contact
from pbem.players.time_off import back_at
from pbem.store.errors import RefusedError
from pbem.store.tables import Member, Membership, Player
from pbem.store.times import parse_day
from pbem.web.context import Page, refusal_status, see_other, signed_in_player, site
from pbem.web.guards import takes_a_file
from pbem.web.leagues import forms

blueprint = Blueprint("organising", __name__, url_prefix="/leagues/<league_id>/organise")


@contextmanager
def as_organiser(league_id: str, changes: bool = False) -> Iterator[tuple[LeagueContext, Player]]:
    player = signed_in_player()
    with (edit_league if changes else read_league)(site(), league_id) as league:
        if not league.is_run_by(player):
            abort(404)
        yield league, player


@blueprint.get("")
def show(league_id: str, **shown: object) -> str:
    with as_organiser(league_id) as (league, _organiser):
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
def steer(league_id: str) -> Page:
    act = request.form.get("act", "")
    try:
        signed_in_player()
        # A file is read before the league is locked.
        roster = forms.typed_roster()
        if act == "preview":
            return show(league_id, roster=roster, roster_text=forms.roster_text(roster))
        with as_organiser(league_id, changes=True) as (league, organiser):
            if act == "invite":
                membership.invite_all(league, organiser, roster)
            else:
                (_ACTS.get(act) or abort(400))(league, organiser)
    except RefusedError as error:
        return show(league_id, error=error), refusal_status(error)
    sweep_leagues(site(), league_id)
    flash(_("The substitute has been asked by mail.") if act == "replace" else _("Done."))
    return see_other(
        "leagues.show" if act == "stand-down" else "organising.show", league_id=league_id
    )


def _set_last_day(league: LeagueContext, _organiser: Player) -> None:
    if league.running_season is None:
        raise RefusedError(_("No season is running."))
    seasons.set_last_day(league, league.running_season, forms.typed_day("ends"))


def _replace(league: LeagueContext, organiser: Player) -> None:
    contact, reason = read_contact(_typed("substitute")), _typed("reason")
    substitutes.offer_place(league, organiser, forms.typed_number("entry"), contact, reason)


def _renew_link(league: LeagueContext, _organiser: Player) -> None:
    league.row.signup_key = site().random_id(20)


def _typed(name: str) -> str:
    return request.form.get(name, "")


_ACTS: dict[str, Callable[[LeagueContext, Player], None]] = {
    "start": lambda league, _by: seasons.start_season(league),
    "closes": lambda league, _by: administration.set_start(league, parse_day(_typed("closes"))),
    "terms": lambda league, _by: administration.set_terms(league, forms.typed_terms()),
    "announce": lambda league, by: administration.announce(league, by, _typed("text")),
    "organiser": lambda league, by: administration.add_organiser(
        league, by, read_contact(_typed("address"))
    ),
    "stand-down": administration.stand_down,
    "close": lambda league, _by: administration.close(league),
    "last-day": _set_last_day,
    "replace": _replace,
    "renew-link": _renew_link,
}
