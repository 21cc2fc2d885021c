"""A player's private notes on a match."""

from pbem.db.tables import Seat
from pbem.errors import RefusedError
from pbem.language import _
from pbem.text.plain import one_line

LONGEST_NOTES = 2000


def keep_notes(seat: Seat, typed: str) -> None:
    text = "\n".join(filter(None, map(one_line, typed.splitlines())))
    if len(text) > LONGEST_NOTES:
        raise RefusedError(_("Please keep your notes to %(most)d characters.", most=LONGEST_NOTES))
    seat.notes = text or None
