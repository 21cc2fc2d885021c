"""The sign-up link, and a member's own page, which a mailed link opens."""

from flask import Blueprint, abort, flash, render_template, request
from sqlmodel import Session, select

from pbem.display.league_terms import first_play, place_text, terms_lines, way_back
from pbem.games import all_games
from pbem.language import _
from pbem.leagues import challenges, invitations, membership, substitutes
from pbem.leagues.context import LeagueContext
from pbem.players.inviting import allow_invitations
from pbem.store.addresses import clean_address
from pbem.store.errors import RefusedError
from pbem.store.tables import League, Member, Membership, Player
from pbem.web.actions import write, write_as_player
from pbem.web.current import Page, current_player, refusal_status, see_other, site
from pbem.web.forms import (
    AddressForm,
    Choice,
    Form,
    OptionalNumber,
    ProfileForm,
)
from pbem.web.guards import signed
from pbem.web.languages import speak_for
from pbem.web.matches.guests import refusal_confirmation, refusal_done
from pbem.web.visibility import remember_reader

blueprint = Blueprint("joining", __name__)
blueprint.add_app_template_global(first_play)
blueprint.add_app_template_global(place_text)
blueprint.add_app_template_global(way_back)
blueprint.add_app_template_global(terms_lines)


class MemberForm(Form):
    act = Choice(
        "join",
        "substitute",
        "no-substitute",
        "leave",
        "sit-out",
        "play-on",
        "weekly-on",
        "weekly-off",
        "challenge",
        "pair-me",
        "leave-it-to-me",
    )
    target = OptionalNumber()


@blueprint.get("/join/<key>")
def sign_up_form(key: str, error: RefusedError | None = None) -> str:
    with site().db.reading() as db:
        league = _league(db, key)
        game = all_games()[league.terms.game]
        return render_template("pages/leagues/join.html", league=league, game=game, error=error)


@blueprint.post("/join/<key>")
def sign_up(key: str) -> Page:
    def join(db: Session, player: Player) -> None:
        membership.join(_league(db, key), player)

    def ask_to_join(db: Session) -> None:
        invitations.ask_to_join(_league(db, key), address, request.remote_addr or "")

    try:
        if visitor := current_player():
            write_as_player(join)
            return _to_own_page(visitor, key)
        address = clean_address(AddressForm.read().address.data)
        write(ask_to_join)
    except RefusedError as error:
        return sign_up_form(key, error), refusal_status(error)
    return render_template(
        "pages/link_sent.html", address=address, settings=site().settings, sure=True
    )


@blueprint.get("/l/<token>")
def show(token: str, error: RefusedError | None = None) -> str:
    with site().db.reading() as db:
        league, member, player = _open_member_link(db, token)
        offered = substitutes.offered_entry(league, member)
        season = league.running_season if offered else None
        return render_template(
            "pages/leagues/member.html",
            league=league,
            member=member,
            player=player,
            name=player.name if player.member else membership.known_as(member, player, player.name),
            season=season,
            game=all_games()[season.terms["game"] if season else league.terms.game],
            entry=league.entry(league.running_season, player.id),
            offered=offered,
            **_own_lot(league, player),
            error=error,
        )


@blueprint.post("/l/<token>")
@signed
def choose(token: str) -> Page:
    try:
        write(lambda db: _choose(*_open_member_link(db, token)))
    except RefusedError as error:
        return show(token, error), refusal_status(error)
    is_challenge = request.form.get("act") == "challenge"
    flash(_("Your challenge stands.") if is_challenge else _("Saved."))
    return see_other("joining.show", token=token)


@blueprint.get("/l/<token>/refuse")
def confirm_refusal(token: str) -> Page:
    with site().db.reading() as db:
        _open_member_link(db, token)
    return refusal_confirmation()


@blueprint.post("/l/<token>/refuse")
@signed
def refuse(token: str) -> Page:
    def act(db: Session) -> None:
        league, member, player = _open_member_link(db, token)
        allow_invitations(player, False)
        if member.state == Membership.INVITED:
            membership.withdraw(league, member)

    write(act)
    return refusal_done()


def _choose(league: LeagueContext, member: Member, player: Player) -> None:
    match MemberForm.read().act.data:
        case "join" | "substitute" as act:
            # The link opens no account, so it cannot rename anyone who has one.
            if not player.introduced and (profile := ProfileForm.read()).name.raw_data:
                profile.apply_to(player)
            if act == "join":
                membership.join(league, player)
            else:
                substitutes.take_place(league, member, player)
        case "no-substitute":
            membership.decline_place(league, member)
        case "challenge":
            challenges.challenge(league, member, MemberForm.read().target.data or 0)
        case "pair-me" | "leave-it-to-me" as act:
            challenges.set_pairing(league, member, act == "pair-me")
        case "leave":
            membership.withdraw(league, member)
        case "sit-out" | "play-on" as act:
            membership.set_sitting_out(league, member, act == "sit-out")
        case act:
            membership.set_weekly_table(member, act == "weekly-on")


def _own_lot(league: LeagueContext, player: Player) -> dict[str, object]:
    season = league.running_season
    entry = league.entry(season, player.id)
    if season is None or entry is None or entry.out or league.format.is_tiered:
        return {}
    (division,) = league.divisions(season)
    lot = league.format.progress(division.field(with_names=True), entry.id)
    return {"lot": lot, "options": challenges.options_of(division, entry)}


def _to_own_page(player: Player, key: str) -> Page:
    with site().db.reading() as db:
        member = _league(db, key).member(player.id) or abort(404)
    return see_other("joining.show", token=membership.member_token(site(), player, member))


def _league(db: Session, key: str) -> LeagueContext:
    league_id = db.exec(select(League.id).where(League.signup_key == key)).first() or abort(404)
    league = LeagueContext(site(), db, league_id)
    # The link may have been changed while we waited for the lock.
    return league if league.row.signup_key == key else abort(404)


def _open_member_link(db: Session, token: str) -> tuple[LeagueContext, Member, Player]:
    league, member, player = membership.open_membership(site(), db, token)
    remember_reader(player)
    return league, member, speak_for(player)
