"""An open match: inviting, answering, and the host's ways to fill the table."""

from collections.abc import Sequence

from sqlmodel import Session

from pbem.language import _, listed
from pbem.matches.bots import carry_on
from pbem.matches.clock import Terms
from pbem.matches.starting import begin, lay_table
from pbem.matches.table import Table
from pbem.players.contacts import Contact
from pbem.players.inviting import spend_invitation
from pbem.players.people import guessed_name, locked_player, player_for
from pbem.store.errors import RefusedError
from pbem.store.limits import DAY, Limit
from pbem.store.notices import notify
from pbem.store.site import Site
from pbem.store.tables import Answer, Match, NoticeKind, Player, Seat, Status

_FROM_ONE_HOST = Limit("invitation-from", {DAY: 60})
_MATCHES_OF_ONE_HOST = Limit("match-from", {DAY: 100})


def host_match(site: Site, host_id: int, terms: Terms, guests: Sequence[Contact], bots: int) -> str:
    with site.db.writing() as session:
        host = _able_host(session, host_id)
        guests = [guest for guest in guests if guest.address.lower() != host.address_key]
        players = [player_for(session, guest.address, host.zone) for guest in guests]
        table = lay_table(site, session, terms, [host, *players, *[None] * bots], host)
        for seat, guest in zip(table.seats[1:], guests, strict=False):
            seat.typed_name, seat.typed_address = guest.name, guest.address
        _invite_guests(table)
    carry_on(site, table)
    return table.match.id


def offer_rematch(site: Site, old: Table, seat: Seat) -> str:
    """Invites the same table again, under the same terms. A match has only one rematch."""
    if old.match.status != Status.OVER:
        raise RefusedError(_("You can ask for a rematch once this match is over."))
    if old.match.rematch_id is None or not has_rematch(old):
        assert seat.player_id is not None
        host = _able_host(old.session, seat.player_id)
        players = [host, *(old.player(other) for other in old.seats if other.id != seat.id)]
        terms = Terms(old.match.game, old.clock, old.match.misses_allowed, old.match.weekends)
        table = lay_table(site, old.session, terms, players, host)
        for guest in table.seats[1:]:
            if (player := table.player(guest)) and (player.refuses_invitations or player.banned):
                decline(table, guest)
        _invite_guests(table)
        old.match.rematch_id = table.match.id
    return old.match.rematch_id


def has_opponents_left(table: Table, seat: Seat) -> bool:
    others = (table.player(other) for other in table.seats if other.id != seat.id)
    return any(player is None or not player.banned for player in others)


def has_rematch(table: Table) -> bool:
    """One that was called off does not count."""
    rematch = table.match.rematch_id and table.session.get(Match, table.match.rematch_id)
    return isinstance(rematch, Match) and rematch.status != Status.CANCELLED


def accept(table: Table, seat: Seat, player: Player) -> None:
    if seat.answer != Answer.ACCEPTED:
        _require_open(table)
        seat.answer, player.member = Answer.ACCEPTED, True
        _begin_if_full(table)


def decline(table: Table, seat: Seat) -> None:
    _require_open(table)
    if seat.player_id == table.match.host_id:
        cancel(table)
        return
    seat.answer = Answer.DECLINED
    if host_id := table.match.host_id:
        notify(
            table.session, table.now, NoticeKind.DECLINED, host_id, seat.generation, seat_id=seat.id
        )


def remind(table: Table, seat: Seat) -> None:
    _require_unfilled(table, seat)
    if seat.reminded or seat.answer == Answer.DECLINED:
        raise RefusedError(_("You can remind a friend only once, and not after a no."))
    seat.reminded = True
    _invite(table, seat)


def replace(table: Table, seat: Seat, guest: Contact | None) -> None:
    """Gives the seat to another guest, or with None to a bot."""
    _require_unfilled(table, seat)
    player = guest and player_for(table.session, guest.address, _host(table).zone)
    if player and any(other.player_id == player.id for other in table.seats):
        raise RefusedError(_("That address has already been invited to this match."))
    seat.player_id = player.id if player else None
    seat.typed_name, seat.typed_address = (guest.name, guest.address) if guest else (None, None)
    seat.generation += 1
    seat.reminded, seat.answer = False, Answer.ACCEPTED
    if player:
        _invite(table, seat)
    _begin_if_full(table)


def cancel(table: Table) -> None:
    _require_open(table)
    table.match.status, table.match.ended_at = Status.CANCELLED, table.now
    for seat in table.seats:
        if seat.player_id != table.match.host_id and seat.answer == Answer.ACCEPTED:
            table.notify(seat, NoticeKind.CANCELLED)


def guest_name(table: Table, seat: Seat) -> str:
    """Until a guest accepts, typing an address must not tell the host whose it is."""
    if seat.answer != Answer.ACCEPTED and seat.typed_address:
        return seat.typed_name or guessed_name(seat.typed_address)
    return table.names[seat.number - 1]


def company(table: Table, seat: Seat) -> str:
    others = (o for o in table.seats if o.id != seat.id and o.answer != Answer.DECLINED)
    return _("Also at the table: %(names)s.", names=listed(guest_name(table, o) for o in others))


def _able_host(session: Session, player_id: int) -> Player:
    """With the lock, a ban that comes at this very moment cannot miss the new match."""
    host = locked_player(session, player_id)
    if host.banned:
        raise RefusedError(_("Your account has been closed, so you can’t start a match."))
    return host


def _invite_guests(table: Table) -> None:
    too_many = _("You have started a great many matches today. Please try again tomorrow.")
    _MATCHES_OF_ONE_HOST.spend(table.session, table.match.host_id, table.now, too_many)
    for seat in table.seats[1:]:
        if seat.player_id and seat.answer != Answer.DECLINED:
            _invite(table, seat)
    _begin_if_full(table)


def _invite(table: Table, seat: Seat) -> None:
    session, now, guest = table.session, table.now, table.player(seat)
    assert guest is not None
    who = seat.typed_address or guest.name
    spend_invitation(session, guest, who, now)
    too_many = _("You have sent as many invitations as one day allows. Please try again tomorrow.")
    _FROM_ONE_HOST.spend(session, table.match.host_id, now, too_many)
    seat.answer = Answer.INVITED
    table.notify(seat, NoticeKind.INVITATION, (seat.generation, seat.reminded))


def _begin_if_full(table: Table) -> None:
    if all(seat.answer == Answer.ACCEPTED for seat in table.seats):
        begin(table)


def _host(table: Table) -> Player:
    return table.session.get_one(Player, table.match.host_id)


def _require_open(table: Table) -> None:
    if table.match.status == Status.CANCELLED:
        raise RefusedError(_("This match was called off."))
    if table.match.status != Status.OPEN:
        raise RefusedError(_("This match has already begun."))


def _require_unfilled(table: Table, seat: Seat) -> None:
    _require_open(table)
    if seat.answer == Answer.ACCEPTED:
        raise RefusedError(_("That seat has already been taken."))
