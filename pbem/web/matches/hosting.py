"""Starting a match, and filling its seats."""

from contextlib import suppress

from flask import Blueprint, abort, flash, redirect, render_template, request
from sqlmodel import Session

from pbem.gamekit.levels import Level
from pbem.games import all_games
from pbem.language import _
from pbem.matches import invitations
from pbem.matches.access import seat_token
from pbem.matches.clock import DEFAULT_CLOCK, ClockTerms, Terms
from pbem.matches.context import MatchContext, read_match
from pbem.players.acquaintances import MOST_SHOWN, acquaintances, chosen_acquaintances
from pbem.players.contacts import Contact, read_contact, read_contacts
from pbem.players.mailing import gets_mail
from pbem.players.namesakes import names_in_list
from pbem.players.profiles import one_line
from pbem.store.errors import RefusedError
from pbem.store.tables import MatchStatus, Player, Seat
from pbem.store.tokens import Purpose
from pbem.web.actions import write_as_player
from pbem.web.current import (
    Page,
    refusal_status,
    seat_url,
    see_other,
    signed_in_player,
    site,
)
from pbem.web.forms import Checkbox, Choice, Form, GameChoice, Numbers, OptionalNumber, Text

blueprint = Blueprint("hosting", __name__)
_MOST_SEATS = 10


class NewMatchForm(Form):
    game = GameChoice()
    level = Choice(*Level, default=Level.NORMAL)
    friends = Text()
    known = Numbers()
    bots = OptionalNumber()
    free = OptionalNumber()
    arranges = Checkbox()
    act = Text()
    clock = Text(DEFAULT_CLOCK)
    weekends = Checkbox()


class LobbyForm(Form):
    act = Choice("cancel", "remind", "bot", "replace", "offer", "bots")
    seat = OptionalNumber()
    friend = Text()
    known = OptionalNumber()


@blueprint.get("/matches/new")
def form(error: RefusedError | None = None) -> str:
    player, games = signed_in_player(), list(all_games().values())
    with site().db.reading() as db:
        known = _known_to(db, player, one_line(request.form.get("find", "")[:100]))
        # Whoever is ticked stays in the list through another search.
        with suppress(RefusedError):
            ticked = chosen_acquaintances(db, player.id, NewMatchForm.read().known.data)
            known = names_in_list(ticked) | known
    return render_template(
        "pages/new_match.html", games=games, known=known, most_shown=MOST_SHOWN, error=error
    )


@blueprint.post("/matches/new")
def create() -> Page:
    def act(db: Session, host: Player) -> str:
        guests = invitations.Guests(
            by_address=contacts,
            by_name=chosen_acquaintances(db, host.id, posted.known.data),
            bots=min(posted.bots.data or 0, _MOST_SEATS),
            level=Level(posted.level.data),
            free_seats=min(posted.free.data or 0, _MOST_SEATS),
            with_host=not posted.arranges.data,
        )
        return invitations.host_match(site(), db, host, terms, guests)

    signed_in_player()  # Nobody else's text is read.
    try:
        posted = NewMatchForm.read()
        if posted.act.data == "find":
            return form()
        contacts, clock = read_contacts(posted.friends.data), ClockTerms.parse(posted.clock.data)
        terms = Terms(
            posted.game.key, clock, weekends=posted.weekends.data, variant=posted.game.variant
        )
        match_id = write_as_player(act)
    except RefusedError as error:
        return form(error), refusal_status(error)
    return see_other("hosting.lobby", match_id=match_id)


@blueprint.get("/matches/<match_id>")
def lobby(match_id: str, error: RefusedError | None = None) -> str:
    player = signed_in_player()
    with read_match(site(), match_id) as match:
        seat = next((seat for seat in match.seats if seat.player_id == player.id), None)
        if seat is None and match.row.host_id != player.id:
            abort(404)
        if match.row.started_at:
            if error:
                flash(str(error))
            if seat is None:
                abort(see_other("spectators.watch", key=match.row.spectator_key))
            abort(redirect(seat_url(player, seat), 303))
        return render_template(
            "pages/lobby.html",
            match=match,
            reader=player,
            guest_name=invitations.guest_name,
            known=_known_to(match.session, player),
            invitation=seat and seat_token(site(), player, seat, Purpose.INVITATION),
            hosting=match.row.host_id == player.id and match.row.status == MatchStatus.OPEN,
            error=error,
        )


@blueprint.post("/matches/<match_id>")
def arrange(match_id: str) -> Page:
    def act(db: Session, host: Player) -> str:
        match = MatchContext.load(db, match_id, site().now())
        if match.row.host_id != host.id:
            abort(404)
        chosen = chosen_acquaintances(db, host.id, [posted.known.data] if posted.known.data else [])
        return _arrange(match, posted, friend or next(iter(chosen), None))

    signed_in_player()  # Nobody else's text is read.
    try:
        posted = LobbyForm.read()
        is_by_name = posted.known.data and not posted.friend.data.strip()
        is_typed = posted.act.data == "replace" and not is_by_name
        friend = read_contact(posted.friend.data) if is_typed else None
        flash(write_as_player(act))
    except RefusedError as error:
        return lobby(match_id, error), refusal_status(error)
    return see_other("hosting.lobby", match_id=match_id)


def _arrange(match: MatchContext, posted: LobbyForm, friend: Contact | Player | None) -> str:
    if posted.act.data == "cancel":
        invitations.cancel(match)
        return _("The match is called off.")
    if posted.act.data == "bots":
        invitations.fill_with_bots(match)
        return _("Bots have taken the free seats.")
    seat = next((seat for seat in match.seats if seat.number == posted.seat.data), None) or abort(
        400
    )
    no_mail = _("We can’t mail this guest. Please tell them yourself to sign in here and answer.")
    if posted.act.data == "remind":
        invitations.remind(match, seat)
        return _("The reminder is on its way.") if _is_mailed(match, seat) else no_mail
    if posted.act.data == "offer":
        invitations.offer_seat(match, seat)
        return _("Any member can now take that seat.")
    if posted.act.data == "bot":
        invitations.replace(match, seat, None)
        return _("A bot has taken the seat.")
    invitations.replace(match, seat, friend)
    return _("The invitation is on its way.") if _is_mailed(match, seat) else no_mail


def _known_to(db: Session, player: Player, wanted: str = "") -> dict[int, str]:
    return names_in_list(acquaintances(db, player.id, wanted))


def _is_mailed(match: MatchContext, seat: Seat) -> bool:
    guest = match.player(seat)
    return guest is not None and gets_mail(guest)
