"""The tokens that open one seat."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass

from sqlmodel import Session

from pbem.db.tables import Player, Seat
from pbem.db.tokens import DeadLinkError, Purpose, position_nonce
from pbem.errors import NotFoundError
from pbem.gamekit.moves import Move
from pbem.language import _
from pbem.matches.context import MatchContext
from pbem.matches.faults import blaming
from pbem.site import Site


@dataclass(frozen=True)
class SeatAccess:
    """What a link opens. One for a position also has its step, and perhaps a move."""

    match: MatchContext
    seat: Seat
    player: Player
    step: int | None = None
    move: Move | None = None


def seat_token(site: Site, player: Player, seat: Seat, purpose: Purpose = Purpose.SEAT) -> str:
    return site.signer.sign(purpose, player, seat.id, seat.generation, nonces=[seat.nonce])


def position_token(
    site: Site, player: Player, match: MatchContext, seat: Seat, move: Move | None = None
) -> str:
    """Return a token for the position as it stands: for this move or, without one, for a reply."""
    purpose, text = (Purpose.MOVE, str(move)) if move else (Purpose.REPLY, "")
    numbers, nonces = (seat.id, seat.generation, match.step), [seat.nonce, match.position_nonce()]
    return site.signer.sign(purpose, player, *numbers, text=text, nonces=nonces)


def positions_check(session: Session, steps: Iterable[tuple[int | None, int]]) -> int:
    """Return five digits that tell these seats' steps from any others, even after a restore."""
    positions = [
        (seat_id, step, position_nonce(session, session.get_one(Seat, seat_id).match_id, step))
        for seat_id, step in steps
    ]
    return zlib.crc32(repr(positions).encode()) % 100_000


def open_seat(site: Site, session: Session, purpose: Purpose, token: str) -> SeatAccess:
    """Check a link, and load its seat."""
    seat_id, generation, *step = site.signer.numbers(purpose, token)
    try:
        # First, as it brings all the rows that the check needs.
        match, seat = MatchContext.at_seat(session, seat_id, site.now())
    except NotFoundError:
        site.signer.read(session, purpose, token)  # It can say why the seat is gone.
        raise
    claim = site.signer.read(session, purpose, token)
    if (seat.player_id, seat.generation) != (claim.holder.id, generation):
        raise DeadLinkError(_("This seat is no longer yours."))
    with blaming(match.id):
        move = match.game.parse(claim.text) if claim.text else None
    return SeatAccess(match, seat, claim.holder, step[0] if step else None, move)
