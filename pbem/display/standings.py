"""Who is where: scores and places, and who is awaited."""

from dataclasses import dataclass
from datetime import datetime

from pbem.display.times import day_text
from pbem.language import _, listed
from pbem.matches.table import Table
from pbem.players.time_off import back_at
from pbem.store.tables import Seat


@dataclass(frozen=True)
class Standing:
    name: str
    is_reader: bool
    score: int | str
    place: int | None
    note: str
    deadline: datetime | None = None
    seat: int = 0


def standings(table: Table, reader: int | None) -> list[Standing]:
    """By seat while the match runs, and by place once it is over."""
    return [
        Standing(
            name=table.names[seat.number - 1],
            is_reader=seat.number == reader,
            score=seat.score,
            seat=seat.number,
            place=seat.place,
            note=_note(table, seat),
            deadline=turn.deadline if (turn := table.turns.get(seat.number)) else None,
        )
        for seat in sorted(table.seats, key=lambda seat: seat.place or 0)
    ]


def verdict(table: Table, reader: int | None) -> str:
    winners = [seat.number for seat in table.seats if seat.place == 1]
    others = listed(table.names[number - 1] for number in winners if number != reader)
    if reader in winners:
        return (
            _("You share first place with %(others)s", others=others) if others else _("You won!")
        )
    if len(winners) > 1:
        return _("%(names)s share first place", names=others)
    return _("%(name)s won", name=others)


def _note(table: Table, seat: Seat) -> str:
    if seat.left:
        return _("left the match")
    notes = []
    if seat.number in table.turns:
        notes.append(_("to move") if seat.number in table.awaited else _("has chosen"))
    player = table.player(seat)
    if table.running and player and player.mail_trouble:
        notes.append(_("can’t be reached by mail"))
    if table.running and player and (back := back_at(table.session, player, table.now)):
        notes.append(_("away until %(day)s", day=day_text(back, player.zone)))
    return ", ".join(notes)
