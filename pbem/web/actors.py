"""Who is asking. A page calls one of these functions, and an action names one.

Each switches to that person's language. One that finds nobody ends the request: with the sign-in
page, a 404, or the page for a link that doesn't work.
"""

from typing import NamedTuple, NoReturn

from flask import abort, make_response, request, session

from pbem.club import Visibility
from pbem.db.tables import Player
from pbem.db.tokens import Claim, Purpose
from pbem.language import _
from pbem.leagues.context import LeagueContext
from pbem.matches.seat_links import SeatAccess, open_seat
from pbem.players.membership import is_member
from pbem.web.cookies import current_player, remember_reader
from pbem.web.current import current_club, db, site, working_on
from pbem.web.languages import speak_for
from pbem.web.responses import message_page, see_other


class Organising(NamedTuple):
    league: LeagueContext
    player: Player


def anyone() -> Player | None:
    """Return whoever is signed in, or None for any other visitor."""
    player = current_player()
    return player and speak_for(player)


def signed_in_player() -> Player:
    """Return whoever is signed in. Send anyone else to sign in, and back here afterwards."""
    player = anyone()
    if player is None:
        if request.method == "GET":
            session["next"] = request.script_root + request.full_path.rstrip("?")
        abort(see_other("sign_in.sign_in_form"))
    return player


def possible_host() -> Player:
    """Return whoever is signed in, if they may start something or sit down at an open table."""
    player = signed_in_player()
    return player if may_host(player) else only_for_members()


def may_host(player: Player) -> bool:
    """Hosting makes one a member, so a site that chooses its members lets nobody else do it."""
    is_open = site().settings.open_signup or current_club().visibility is Visibility.PUBLIC
    return is_open or is_member(site(), db(), player)


def only_for_members() -> NoReturn:
    advice = _("You are one as soon as you say yes to an invitation to a match or a league.")
    abort(make_response(message_page(_("This is only for members"), advice, 403)))


def site_operator() -> Player:
    player = signed_in_player()
    return player if site().settings.is_operator(player.address) else abort(404)


def organiser(league_id: str) -> Organising:
    player = signed_in_player()
    league = LeagueContext(site(), db(), league_id)
    return Organising(league, player) if league.is_run_by(player) else abort(404)


def link_holder(token: str) -> Claim:
    claim = site().signer.read(db(), link_purpose(), token)
    speak_for(claim.holder)
    return claim


def seat_holder(token: str) -> SeatAccess:
    access = open_seat(site(), db(), link_purpose(), token)
    working_on(access.match)
    remember_reader(speak_for(access.player))
    return access


def link_purpose() -> Purpose:
    """Return what the request's link must have been made for: the first part of its path."""
    return Purpose(request.path.split("/")[1])
