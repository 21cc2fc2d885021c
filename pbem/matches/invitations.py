"""A match before it begins: inviting, answering, and the ways to fill its seats."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlmodel import Session, col, func, select

from pbem.db import mails
from pbem.db.limits import DAY, Limit
from pbem.db.notices import notify
from pbem.db.tables import InvitationAnswer, Match, MatchStatus, Player, Seat
from pbem.errors import RefusedError
from pbem.gamekit.levels import Level
from pbem.language import _
from pbem.matches.context import MatchContext
from pbem.matches.starting import begin, create_match
from pbem.matches.terms import Terms
from pbem.players.contacts import Contact
from pbem.players.invitation_limits import clean_note, spend_invitation
from pbem.players.profiles import guessed_name, is_reached, player_for
from pbem.site import Site

TABLES_OPEN_FOR = timedelta(days=7)
_MOST_OPEN_TABLES = 10
_FROM_ONE_HOST = Limit("invitation-from", {DAY: 60})
_MATCHES_OF_ONE_HOST = Limit("match-from", {DAY: 100})


@dataclass(frozen=True)
class Guests:
    """Who a new match is for."""

    by_address: Sequence[Contact] = ()
    by_name: Sequence[Player] = ()
    bots: int = 0
    level: Level = Level.NORMAL
    free_seats: int = 0
    with_host: bool = True
    note: str = ""


def host_match(site: Site, session: Session, host: Player, terms: Terms, guests: Guests) -> str:
    """Open a match, invite its guests, list its free seats, and return its id."""
    typed = {player_for(session, one.address, host.zone).id: one for one in guests.by_address}
    ids = [*typed, *(one.id for one in guests.by_name)]
    if guests.with_host:
        ids.insert(0, host.id)
    people = [session.get_one(Player, player_id) for player_id in dict.fromkeys(ids)]
    if not (people or guests.free_seats):
        raise _only_bots()
    empty = [guests.level] * (guests.free_seats + guests.bots)
    match = create_match(site, session, terms, [*people, *empty], host)
    match.row.note = clean_note(guests.note)
    for seat in match.seats:
        if seat.player_id != host.id and (guest := typed.get(seat.player_id or 0)):
            seat.typed_name, seat.typed_address = guest.name, guest.address
    for seat in match.seats[len(people) :][: guests.free_seats]:
        make_seat_free(match, seat)
    invite_guests(match)
    return match.id


def invite_guests(match: MatchContext) -> None:
    too_many = _("You have started a great many matches today. Please try again tomorrow.")
    _MATCHES_OF_ONE_HOST.spend(match.session, match.row.host_id, match.now, too_many)
    for seat in match.seats:
        is_guest = seat.player_id not in (None, match.row.host_id)
        if is_guest and seat.answer != InvitationAnswer.DECLINED:
            _invite(match, seat)
    begin_if_full(match)


def accept(match: MatchContext, seat: Seat, player: Player) -> None:
    if seat.answer != InvitationAnswer.ACCEPTED:
        _require_open(match)
        seat.answer, player.member = InvitationAnswer.ACCEPTED, True
        begin_if_full(match)


def decline(match: MatchContext, seat: Seat) -> None:
    """Say no. The host's no cancels the match, and a seat taken at an open table is free again."""
    _require_open(match)
    if seat.player_id == match.row.host_id:
        cancel(match)
        return
    if seat.was_free:
        _free(match, seat)
        return
    seat.answer = InvitationAnswer.DECLINED
    tell_host_of_guest(match, seat, mails.Declined())


def tell_host_of_guest(match: MatchContext, seat: Seat, mail: mails.Contents) -> None:
    """Queue a mail to the host, once for each time that the seat's guest is asked."""
    if host_id := match.row.host_id:
        asking = seat.generation, seat.asked_again
        notify(match.session, match.now, mail, [host_id], asking, seat_id=seat.id)


def remind(match: MatchContext, seat: Seat) -> None:
    _require_unfilled(match, seat)
    if seat.reminded or seat.answer != InvitationAnswer.INVITED:
        raise RefusedError(_("You can remind a friend only once, and not after a no."))
    seat.reminded = True
    _invite(match, seat)


def ask_again(match: MatchContext, seat: Seat) -> None:
    _require_unfilled(match, seat)
    if seat.asked_again or seat.answer != InvitationAnswer.DECLINED:
        raise RefusedError(_("You can ask again only once, and only after a no."))
    seat.asked_again = True
    _invite(match, seat)


def unseat(match: MatchContext, seat: Seat) -> None:
    """Free a seat that a guest or a bot has taken."""
    _require_open(match)
    if seat.answer != InvitationAnswer.ACCEPTED or seat.player_id == match.row.host_id:
        raise seat_has_changed()
    if seat.player_id:
        match.row.turned_away = [*match.row.turned_away, seat.player_id]
        match.notify(seat, mails.Cancelled(given_away=True, was_seated=True), seat.generation)
    _clear(match, seat)
    make_seat_free(match, seat)


def replace(match: MatchContext, seat: Seat, guest: Contact | Player | None) -> None:
    """Give the seat to another guest or, with None, to a bot."""
    _require_unfilled(match, seat)
    if isinstance(guest, Contact):
        player: Player | None = player_for(match.session, guest.address, match.host.zone)
    else:
        player = guest
    if player and match.seat_of_player(player.id):
        raise RefusedError(_("That address has already been invited to this match."))
    _clear(match, seat)
    seat.answer = InvitationAnswer.ACCEPTED
    if isinstance(guest, Contact):
        seat.typed_name, seat.typed_address = guest.name, guest.address
    if player:
        seat.player_id = player.id
        if player.id != match.row.host_id:
            _invite(match, seat)
    begin_if_full(match)


def fill_with_bots(match: MatchContext) -> None:
    """Seat a bot wherever a seat is free."""
    _require_open(match)
    if not free_seats(match):
        raise RefusedError(_("No seat is free any more."))
    for seat in free_seats(match):
        replace(match, seat, None)


def make_seat_free(match: MatchContext, seat: Seat) -> None:
    """Let any member take a seat that no person has accepted."""
    if seat.player_id:
        _require_unfilled(match, seat)
    _require_open(match)
    own = select(func.count()).where(Match.host_id == match.row.host_id, Match.id != match.id)
    if match.session.exec(own.where(col(Match.lapses_at).is_not(None))).one() >= _MOST_OPEN_TABLES:
        raise RefusedError(
            _("You can have %(most)d open tables at a time.", most=_MOST_OPEN_TABLES)
        )
    _free(match, seat)


def cancel(match: MatchContext, has_lapsed: bool = False) -> None:
    _require_open(match)
    match.row.status, match.row.ended_at = MatchStatus.CANCELLED, match.now
    match.row.lapses_at = None
    for seat in match.seats:
        if seat.player_id != match.row.host_id and seat.answer != InvitationAnswer.DECLINED:
            match.notify(seat, mails.Cancelled(has_lapsed=has_lapsed))


def begin_if_full(match: MatchContext) -> None:
    if all(seat.answer == InvitationAnswer.ACCEPTED for seat in match.seats):
        if not any(seat.player_id for seat in match.seats):
            raise _only_bots()
        match.row.lapses_at = None
        begin(match)
        match.tell_absent_host()


def free_seats(match: MatchContext) -> list[Seat]:
    return [seat for seat in match.seats if seat.answer == InvitationAnswer.FREE]


def is_unreached_guest(match: MatchContext, seat: Seat) -> bool:
    """Return whether the seat waits for an answer from someone who may not have been asked."""
    guest = match.player(seat) if seat.answer == InvitationAnswer.INVITED else None
    return guest is not None and not is_reached(match.session, guest, match.now)


def guest_name(match: MatchContext, seat: Seat) -> str:
    """Return the name to show for a seat of an open match.

    Until a guest accepts, typing an address must not tell the host whose it is.
    """
    if seat.answer == InvitationAnswer.FREE:
        return _("Free seat")
    if seat.answer != InvitationAnswer.ACCEPTED and seat.typed_address:
        return seat.typed_name or guessed_name(seat.typed_address)
    return match.names[seat.number - 1]


def require_not_cancelled(match: MatchContext) -> None:
    if match.row.status == MatchStatus.CANCELLED:
        raise RefusedError(_("This match was called off."))


def _require_open(match: MatchContext) -> None:
    require_not_cancelled(match)
    if match.row.status != MatchStatus.OPEN:
        raise RefusedError(_("This match has already begun."))


def _require_unfilled(match: MatchContext, seat: Seat) -> None:
    _require_open(match)
    if seat.answer == InvitationAnswer.ACCEPTED:
        raise RefusedError(_("That seat has already been taken."))


def _invite(match: MatchContext, seat: Seat) -> None:
    session, now, guest = match.session, match.now, match.player(seat)
    assert guest is not None
    who = seat.typed_address or guest.name
    if not seat.typed_address and match.row.host_id in guest.muted:
        raise RefusedError(_("Someone you chose can no longer be invited by name."))
    spend_invitation(session, guest, who, now)
    too_many = _("You have sent as many invitations as one day allows. Please try again tomorrow.")
    _FROM_ONE_HOST.spend(session, match.row.host_id, now, too_many)
    seat.answer = InvitationAnswer.INVITED
    match.notify(seat, mails.Invitation(), (seat.generation, seat.reminded, seat.asked_again))


def _free(match: MatchContext, seat: Seat) -> None:
    _clear(match, seat)
    seat.answer = InvitationAnswer.FREE
    match.row.lapses_at = match.row.lapses_at or match.now + TABLES_OPEN_FOR


def _clear(match: MatchContext, seat: Seat) -> None:
    """Empty the seat, void its links, and tell a guest who had not answered yet."""
    if seat.answer == InvitationAnswer.INVITED:
        match.notify(seat, mails.Cancelled(given_away=True), seat.generation)
    seat.player_id = seat.typed_name = seat.typed_address = None
    seat.reminded = seat.asked_again = seat.was_free = False
    seat.generation += 1


def seat_has_changed() -> RefusedError:
    return RefusedError(_("That seat has changed meanwhile, so we have left it as it is."))


def _only_bots() -> RefusedError:
    return RefusedError(_("A match needs at least one person."))
