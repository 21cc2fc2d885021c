"""Starting a match, and filling its seats."""

from contextlib import suppress

from flask import Blueprint, abort, redirect, render_template, request

from pbem.db.tables import MatchStatus, Player, Seat
from pbem.db.tokens import Purpose
from pbem.display.invitations import lobby_status
from pbem.errors import RefusedError
from pbem.gamekit.levels import Level
from pbem.games import all_games
from pbem.language import _
from pbem.matches import invitations
from pbem.matches.context import MatchContext
from pbem.matches.seat_links import seat_token
from pbem.matches.terms import DEFAULT_CLOCK, ClockTerms, Terms
from pbem.players.acquaintances import MOST_SHOWN, acquaintances, chosen_acquaintances
from pbem.players.contacts import Contact, read_contact, read_contacts
from pbem.players.namesakes import names_in_list
from pbem.text.plain import one_line
from pbem.web.actions import action
from pbem.web.actors import possible_host, signed_in_player
from pbem.web.current import db, site
from pbem.web.forms import Checkbox, Choice, Form, GameChoice, Numbers, OptionalNumber, Text
from pbem.web.responses import Page, seat_url, see_other

blueprint = Blueprint("hosting", __name__)
blueprint.add_app_template_global(lobby_status)
blueprint.add_app_template_global(invitations.guest_name)
blueprint.add_app_template_global(invitations.is_unreached_guest)
_MOST_SEATS = 10


class NewMatchForm(Form):
    game = GameChoice()
    level = Choice(*Level, default=Level.NORMAL)
    friends = Text()
    known = Numbers()
    bots = OptionalNumber()
    free = OptionalNumber()
    arranges = Checkbox()
    note = Text()
    act = Text()
    clock = Text(DEFAULT_CLOCK)
    weekends = Checkbox()


class LobbyForm(Form):
    act = Choice("cancel", "remind", "bot", "replace", "offer", "bots", "ask-again", "free")
    seat = OptionalNumber()
    generation = OptionalNumber()
    friend = Text()
    known = OptionalNumber()


@blueprint.get("/matches/new")
def form() -> str:
    player, games = possible_host(), list(all_games().values())
    known = _known_to(player, one_line(request.form.get("find", "")[:100]))
    # Whoever is ticked stays in the list through another search.
    with suppress(RefusedError):
        ticked = chosen_acquaintances(db(), player.id, NewMatchForm.read().known.data)
        known = names_in_list(ticked) | known
    return render_template("pages/new_match.html", games=games, known=known, most_shown=MOST_SHOWN)


def _read_friends(_host: Player) -> list[Contact] | None:
    posted = NewMatchForm.read()
    return None if posted.act.data == "find" else read_contacts(posted.friends.data)


def _to_lobby(match_id: str) -> Page:
    return see_other("hosting.lobby", match_id=match_id)


@blueprint.post("/matches/new")
@action(possible_host, page=form, prepare=_read_friends, then=_to_lobby)
def create(host: Player, friends: list[Contact]) -> str:
    posted = NewMatchForm.read()
    clock = ClockTerms.parse(posted.clock.data)
    terms = Terms(
        posted.game.key, clock, weekends=posted.weekends.data, variant=posted.game.variant
    )
    guests = invitations.Guests(
        by_address=friends,
        by_name=chosen_acquaintances(db(), host.id, posted.known.data),
        bots=min(posted.bots.data or 0, _MOST_SEATS),
        level=Level(posted.level.data),
        free_seats=min(posted.free.data or 0, _MOST_SEATS),
        with_host=not posted.arranges.data,
        note=posted.note.data,
    )
    return invitations.host_match(site(), db(), host, terms, guests)


@blueprint.get("/matches/<match_id>")
def lobby(match_id: str) -> Page:
    player, match = signed_in_player(), MatchContext.load(db(), match_id, site().now())
    seat = match.seat_of_player(player.id)
    if seat is None and match.row.host_id != player.id:
        abort(404)
    if match.row.started_at:
        if seat is None:
            return see_other("spectators.watch", key=match.row.spectator_key)
        return redirect(seat_url(player, seat), 303)
    return render_template(
        "pages/lobby.html",
        match=match,
        reader=player,
        known=_known_to(player),
        invitation=seat and seat_token(site(), player, seat, Purpose.INVITATION),
        hosting=match.row.host_id == player.id and match.row.status == MatchStatus.OPEN,
    )


@blueprint.post("/matches/<match_id>")
@action(signed_in_player, page=lobby)
def arrange(host: Player, match_id: str) -> str:
    match = MatchContext.load(db(), match_id, site().now())
    if match.row.host_id != host.id:
        abort(404)
    posted = LobbyForm.read()
    if posted.act.data == "cancel":
        invitations.cancel(match)
        return _("The match is called off.")
    if posted.act.data == "bots":
        invitations.fill_with_bots(match)
        return _("Bots have taken the free seats.")
    chosen = (seat for seat in match.seats if seat.number == posted.seat.data)
    return _change_seat(match, next(chosen, None) or abort(400), host, posted)


def _change_seat(match: MatchContext, seat: Seat, host: Player, posted: LobbyForm) -> str:
    if posted.generation.data not in (None, seat.generation):
        raise invitations.seat_has_changed()
    done = _("The invitation is on its way.")
    match posted.act.data:
        case "remind":
            invitations.remind(match, seat)
            done = _("The reminder is on its way.")
        case "ask-again":
            invitations.ask_again(match, seat)
        case "offer":
            invitations.make_seat_free(match, seat)
            done = _("Any member can now take that seat.")
        case "free":
            invitations.unseat(match, seat)
            done = _("The seat is free again.")
        case "bot":
            invitations.replace(match, seat, None)
            done = _("A bot has taken the seat.")
        case _replace:
            invitations.replace(match, seat, _new_guest(host, posted))
            done = _("You have taken the seat.") if seat.player_id == host.id else done
    if invitations.is_unreached_guest(match, seat):
        return _("We can’t mail this guest. Please tell them yourself to sign in here and answer.")
    return done


def _new_guest(host: Player, posted: LobbyForm) -> Contact | Player:
    """Return whoever was typed, or else whoever was picked by name."""
    if posted.known.data and not posted.friend.data.strip():
        return chosen_acquaintances(db(), host.id, [posted.known.data])[0]
    return read_contact(posted.friend.data)


def _known_to(player: Player, wanted: str = "") -> dict[int, str]:
    return names_in_list(acquaintances(db(), player.id, wanted))
