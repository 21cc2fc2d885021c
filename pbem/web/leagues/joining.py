"""The sign-up link, and a member's own page, which a mailed link opens."""

from flask import Blueprint, abort, flash, render_template, request
from sqlmodel import Session, select

from pbem.games import all_games
from pbem.language import _
from pbem.leagues import membership, substitutes
from pbem.leagues.context import LeagueContext
from pbem.players.profiles import introduce
from pbem.store.addresses import clean_address
from pbem.store.errors import RefusedError
from pbem.store.tables import League, Member, Membership, Player
from pbem.store.tokens import BadLinkError
from pbem.web.context import Page, current_player, refusal_status, see_other, site
from pbem.web.guards import signed
from pbem.web.invitations import refusal_confirmation, refusal_done
from pbem.web.languages import speak_for

blueprint = Blueprint("joining", __name__)


@blueprint.get("/join/<key>")
def sign_up_form(key: str, error: RefusedError | None = None) -> str:
    with site().db.reading() as db:
        league = LeagueContext(site(), db, _league_id(db, key))
        game = all_games()[league.terms.game]
        return render_template("pages/leagues/join.html", league=league, game=game, error=error)


@blueprint.post("/join/<key>")
def sign_up(key: str) -> Page:
    visitor = current_player()
    try:
        with site().db.writing() as db:
            league = LeagueContext(site(), db, _league_id(db, key), lock=True)
            if visitor:
                player = db.get_one(Player, visitor.id)
                token = membership.member_token(site(), player, membership.join(league, player))
                return see_other("joining.show", token=token)
            address = clean_address(request.form.get("address", ""))
            membership.ask_to_join(league, address, request.remote_addr or "")
    except RefusedError as error:
        return sign_up_form(key, error), refusal_status(error)
    site().wake_sender()
    return render_template(
        "pages/link_sent.html", address=address, settings=site().settings, sure=True
    )


@blueprint.get("/l/<token>")
def show(token: str, error: RefusedError | None = None) -> str:
    with site().db.reading() as db:
        league, member, player = _opened(db, token)
        return render_template(
            "pages/leagues/member.html",
            league=league,
            member=member,
            player=player,
            name=player.name if player.member else membership.known_as(member, player),
            game=all_games()[league.terms.game],
            entry=league.entry(league.running_season, player.id),
            offered=substitutes.offered_entry(league, member),
            error=error,
        )


@blueprint.post("/l/<token>")
@signed
def choose(token: str) -> Page:
    try:
        with site().db.writing() as db:
            _choose(*_opened(db, token, lock=True))
    except BadLinkError:
        raise
    except RefusedError as error:
        return show(token, error), refusal_status(error)
    site().wake_sender()
    flash(_("Saved."))
    return see_other("joining.show", token=token)


@blueprint.get("/l/<token>/refuse")
def confirm_refusal(token: str) -> Page:
    with site().db.reading() as db:
        _opened(db, token)
    return refusal_confirmation()


@blueprint.post("/l/<token>/refuse")
@signed
def refuse(token: str) -> Page:
    with site().db.writing() as db:
        league, member, player = _opened(db, token, lock=True)
        player.refuses_invitations = True
        if member.state == Membership.INVITED:
            membership.withdraw(league, member)
    return refusal_done()


def _choose(league: LeagueContext, member: Member, player: Player) -> None:
    form = request.form
    match form.get("act"):
        case "join" | "substitute" as act:
            # The link opens no account, so it cannot rename anyone who has one.
            if not player.introduced and "name" in form:
                introduce(player, form["name"], form.get("zone", player.zone), form.get("language"))
            if act == "join":
                membership.join(league, player)
            else:
                substitutes.take_place(league, member, player)
        case "leave":
            membership.withdraw(league, member)
        case "sit-out" | "play-on" as act:
            member.sits_out = act == "sit-out"
        case "weekly-on" | "weekly-off" as act:
            member.wants_standings = act == "weekly-on"
        case _other:
            abort(400)


def _league_id(db: Session, key: str) -> str:
    return db.exec(select(League.id).where(League.signup_key == key)).first() or abort(404)


def _opened(db: Session, token: str, lock: bool = False) -> tuple[LeagueContext, Member, Player]:
    league, member, player = membership.open_membership(site(), db, token, lock)
    return league, member, speak_for(player)
