"""The links from a seat's page to the player's other matches: the next one, and a rematch.

A seat's link opens no other seat. So a page leads only to those that this browser has opened
before, or to any if the player is signed in. It leads there by a redirect, and holds no link to
them, because it is compressed.
"""

from dataclasses import dataclass

from flask import session, url_for

from pbem.db.tables import InvitationAnswer, MatchStatus, Player, Seat
from pbem.display.match_names import match_title
from pbem.language import _, listed
from pbem.matches.context import MatchContext
from pbem.matches.invitations import guest_name
from pbem.matches.listing import is_awaited, seats_by_urgency
from pbem.matches.rematches import has_opponents_left, rematch_of
from pbem.matches.seat_links import SeatAccess, seat_token
from pbem.web.cookies import is_signed_in
from pbem.web.current import site

_MOST_REMEMBERED = 40


@dataclass(frozen=True)
class NextMatch:
    title: str = ""
    url: str = ""
    is_out_of_reach: bool = False
    """Whether one is waiting that this browser may not open."""


@dataclass(frozen=True)
class RematchState:
    text: str = ""
    url: str = ""
    button: str = ""
    needs_sign_in: bool = False


def remember_seat(access: SeatAccess) -> None:
    key, known = _key(access.player, access.seat), session.get("seats", [])
    if key not in known:
        session["seats"], session.permanent = [*known, key][-_MOST_REMEMBERED:], True


def may_open(player: Player, seat: Seat) -> bool:
    is_known = is_signed_in(player) or _key(player, seat) in session.get("seats", ())
    return is_known and seat.player_id == player.id


def next_match(access: SeatAccess) -> NextMatch:
    """Return the most urgent other turn that this browser may open."""
    player, match = access.player, access.match
    if not is_awaited(match.session, player.id):
        return NextMatch()
    if is_signed_in(player) or len(session.get("seats", ())) > 1:
        for other, seat in seats_by_urgency(match.session, player.id, match.now):
            if other.pending_turn(seat) and may_open(player, seat):
                return NextMatch(match_title(other, seat.number), _url_of(seat, access))
    return NextMatch(is_out_of_reach=True)


def rematch_state(access: SeatAccess) -> RematchState:
    old, player = access.match, access.player
    if old.running:
        return RematchState()
    match = rematch_of(old)
    if match is None or match.row.status == MatchStatus.CANCELLED:
        text = _("The rematch was called off.") if match else ""
        button = _("Ask for a rematch") if has_opponents_left(old, access.seat) else ""
        return RematchState(text, button=button)
    seat = match.seat_of_player(player.id)
    if seat is None:
        return RematchState(_("A rematch has been set up without you."))
    is_open = match.row.status == MatchStatus.OPEN
    if is_open and seat.answer != InvitationAnswer.ACCEPTED:
        declined = seat.answer == InvitationAnswer.DECLINED
        text = (
            _("You have no seat in the rematch.")
            if declined
            else _("You are invited to a rematch.")
        )
        return RematchState(text, button=_("Play the rematch"))
    if is_open:
        text = _waiting_text(match)
    else:
        text = _("The rematch has begun.") if match.running else _("The rematch is over.")
    if not is_open and may_open(player, seat):
        return RematchState(text, _url_of(seat, access))
    url = url_for("hosting.lobby", match_id=match.id)
    return RematchState(text, url, needs_sign_in=not is_signed_in(player))


def _waiting_text(match: MatchContext) -> str:
    if declined := [s for s in match.seats if s.answer == InvitationAnswer.DECLINED]:
        names = listed(guest_name(match, seat) for seat in declined)
        return _("The rematch can’t begin yet, as it is without %(names)s.", names=names)
    absent = (seat for seat in match.seats if seat.answer != InvitationAnswer.ACCEPTED)
    names = listed(guest_name(match, seat) for seat in absent)
    return _("The rematch is waiting for %(names)s.", names=names)


def _url_of(other: Seat, access: SeatAccess) -> str:
    token = seat_token(site(), access.player, access.seat)
    return url_for("seats.other_seat", token=token, seat=other.id)


def _key(player: Player, seat: Seat) -> str:
    """Return what names a seat for as long as its links work."""
    return f"{player.id}-{player.link_generation}-{seat.id}-{seat.generation}{seat.nonce}"
