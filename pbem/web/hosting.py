"""Starting a match, and filling its seats."""

from flask import Blueprint, abort, flash, redirect, render_template, request

from pbem.games import all_games
from pbem.language import _
from pbem.matches import invitations
from pbem.matches.bots import play_due_bots
from pbem.matches.clock import DEFAULT_CLOCK, ClockTerms, Terms
from pbem.matches.context import MatchContext, edit_match, read_match
from pbem.players.contacts import read_contact, read_contacts
from pbem.store.errors import RefusedError
from pbem.store.tables import MatchStatus
from pbem.web.context import (
    Page,
    number_in,
    refusal_status,
    seat_url,
    see_other,
    signed_in_player,
    site,
)

blueprint = Blueprint("hosting", __name__)
_MOST_BOTS = 10


@blueprint.get("/matches/new")
def form(error: RefusedError | None = None) -> str:
    signed_in_player()
    games = list(all_games().values())
    return render_template("pages/new_match.html", games=games, error=error)


@blueprint.post("/matches/new")
def create() -> Page:
    host = signed_in_player()
    try:
        clock = ClockTerms.parse(request.form.get("clock", DEFAULT_CLOCK))
        guests = read_contacts(request.form.get("friends", ""))
        bots = min(number_in("bots", 0), _MOST_BOTS)
        terms = Terms(request.form.get("game", ""), clock, weekends="weekends" in request.form)
        match_id = invitations.host_match(site(), host.id, terms, guests, bots)
    except RefusedError as error:
        return form(error), refusal_status(error)
    return see_other("hosting.lobby", match_id=match_id)


@blueprint.get("/matches/<match_id>")
def lobby(match_id: str, error: RefusedError | None = None) -> str:
    player = signed_in_player()
    with read_match(site(), match_id) as match:
        seat = next((seat for seat in match.seats if seat.player_id == player.id), None)
        if seat is None:
            abort(404)
        if match.row.started_at:
            abort(redirect(seat_url(player, seat), 303))
        return render_template(
            "pages/lobby.html",
            match=match,
            guest_name=invitations.guest_name,
            hosting=match.row.host_id == player.id and match.row.status == MatchStatus.OPEN,
            error=error,
        )


@blueprint.post("/matches/<match_id>")
def arrange(match_id: str) -> Page:
    host = signed_in_player()
    try:
        with edit_match(site(), match_id) as match:
            if match.row.host_id != host.id:
                abort(404)
            done = _arrange(match, request.form.get("act"))
    except RefusedError as error:
        return lobby(match_id, error), refusal_status(error)
    play_due_bots(site(), match)
    flash(done)
    return see_other("hosting.lobby", match_id=match_id)


def _arrange(match: MatchContext, act: str | None) -> str:
    if act == "cancel":
        invitations.cancel(match)
        return _("The match is called off.")
    seat = next((seat for seat in match.seats if seat.number == number_in("seat")), None)
    if seat is None or act not in ("remind", "bot", "replace"):
        abort(400)
    if act == "remind":
        invitations.remind(match, seat)
        return _("The reminder is on its way.")
    if act == "bot":
        invitations.replace(match, seat, None)
        return _("A bot has taken the seat.")
    invitations.replace(match, seat, read_contact(request.form.get("friend", "")))
    return _("The invitation is on its way.")
