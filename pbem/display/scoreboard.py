"""Who is where: scores and places, and who is awaited."""

from dataclasses import dataclass
from datetime import datetime

from pbem.db.tables import Seat
from pbem.display.games import level_names
from pbem.display.league_results import took_over
from pbem.display.times import day_text
from pbem.gamekit.levels import Level
from pbem.language import _, listed
from pbem.matches.context import MatchContext
from pbem.players.time_off import back_at


@dataclass(frozen=True)
class ScoreboardRow:
    name: str
    is_reader: bool
    score: int | str
    place: int | None
    note: str
    deadline: datetime | None = None
    seat: int = 0


def scoreboard(match: MatchContext, reader: int | None) -> list[ScoreboardRow]:
    """By seat while the match runs, and by place once it is over."""
    return [
        ScoreboardRow(
            name=match.names[seat.number - 1],
            is_reader=seat.number == reader,
            score=seat.score,
            seat=seat.number,
            place=match.place(seat),
            note=_note(match, seat),
            deadline=turn.deadline if (turn := match.turns.get(seat.number)) else None,
        )
        for seat in sorted(match.seats, key=lambda seat: match.place(seat) or 0)
    ]


def verdict(match: MatchContext, reader: int | None) -> str:
    winners = [seat.number for seat in match.seats if match.place(seat) == 1]
    if not winners:
        return _("This match does not count")
    others = listed(match.names[number - 1] for number in winners if number != reader)
    if reader in winners:
        return (
            _("You share first place with %(others)s", others=others) if others else _("You won!")
        )
    if len(winners) > 1:
        return _("%(names)s share first place", names=others)
    return _("%(name)s won", name=others)


def _note(match: MatchContext, seat: Seat) -> str:
    if seat.leave_order:
        return _("left the match")
    notes = [_("substitute")] if not match.running and seat.number in took_over(match) else []
    if match.level(seat) is not Level.NORMAL:
        notes.append(level_names()[match.level(seat)])
    if seat.number in match.turns:
        notes.append(_("to move") if seat.number in match.awaited else _("has chosen"))
    player = match.player(seat)
    if match.running and player and player.mail_trouble:
        notes.append(_("can’t be reached by mail"))
    if match.running and player and (back := back_at(match.session, player, match.now)):
        notes.append(_("away until %(day)s", day=day_text(back, player.zone)))
    return ", ".join(notes)
