"""Starting a match, and filling its seats."""

from flask import Blueprint, abort, flash, redirect, render_template
from sqlmodel import Session

from pbem.games import all_games
from pbem.language import _
from pbem.matches import invitations
from pbem.matches.clock import DEFAULT_CLOCK, ClockTerms, Terms
from pbem.matches.context import MatchContext, read_match
from pbem.players.contacts import Contact, read_contact, read_contacts
from pbem.players.mailing import gets_mail
from pbem.store.errors import RefusedError
from pbem.store.tables import MatchStatus, Player, Seat
from pbem.web.context import (
    Page,
    refusal_status,
    seat_url,
    see_other,
    signed_in_player,
    site,
)
from pbem.web.forms import Checkbox, Choice, Form, OptionalNumber, Text
from pbem.web.writes import write_as_player

blueprint = Blueprint("hosting", __name__)
_MOST_BOTS = 10


class NewMatchForm(Form):
    game = Text()
    friends = Text()
    bots = OptionalNumber()
    clock = Text(DEFAULT_CLOCK)
    weekends = Checkbox()


class LobbyForm(Form):
    act = Choice("cancel", "remind", "bot", "replace")
    seat = OptionalNumber()
    friend = Text()


@blueprint.get("/matches/new")
def form(error: RefusedError | None = None) -> str:
    signed_in_player()
    games = list(all_games().values())
    return render_template("pages/new_match.html", games=games, error=error)


@blueprint.post("/matches/new")
def create() -> Page:
    signed_in_player()  # Nobody else's text is read.
    try:
        posted = NewMatchForm.read()
        guests, bots = read_contacts(posted.friends.data), min(posted.bots.data or 0, _MOST_BOTS)
        clock = ClockTerms.parse(posted.clock.data)
        terms = Terms(posted.game.data, clock, weekends=posted.weekends.data)
        match_id = write_as_player(
            lambda db, host: invitations.host_match(site(), db, host, terms, guests, bots),
            addresses=True,
        )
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
            if error:
                flash(str(error))
            abort(redirect(seat_url(player, seat), 303))
        return render_template(
            "pages/lobby.html",
            match=match,
            reader=player,
            guest_name=invitations.guest_name,
            hosting=match.row.host_id == player.id and match.row.status == MatchStatus.OPEN,
            error=error,
        )


@blueprint.post("/matches/<match_id>")
def arrange(match_id: str) -> Page:
    def act(db: Session, host: Player) -> str:
        match = MatchContext.load(db, match_id, site().now())
        if match.row.host_id != host.id:
            abort(404)
        return _arrange(match, posted, friend)

    signed_in_player()  # Nobody else's text is read.
    try:
        posted = LobbyForm.read()
        friend = read_contact(posted.friend.data) if posted.act.data == "replace" else None
        flash(write_as_player(act, addresses=True))
    except RefusedError as error:
        return lobby(match_id, error), refusal_status(error)
    return see_other("hosting.lobby", match_id=match_id)


def _arrange(match: MatchContext, posted: LobbyForm, friend: Contact | None) -> str:
    if posted.act.data == "cancel":
        invitations.cancel(match)
        return _("The match is called off.")
    seat = next((seat for seat in match.seats if seat.number == posted.seat.data), None) or abort(
        400
    )
    no_mail = _("We can’t mail this guest. Please tell them yourself to sign in here and answer.")
    if posted.act.data == "remind":
        invitations.remind(match, seat)
        return _("The reminder is on its way.") if _is_mailed(match, seat) else no_mail
    if posted.act.data == "bot":
        invitations.replace(match, seat, None)
        return _("A bot has taken the seat.")
    invitations.replace(match, seat, friend)
    return _("The invitation is on its way.") if _is_mailed(match, seat) else no_mail


def _is_mailed(match: MatchContext, seat: Seat) -> bool:
    guest = match.player(seat)
    return guest is not None and gets_mail(guest)
