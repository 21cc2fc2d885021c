"""Where a match stands: scores and places, who is awaited, and the banner that says so."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from pbem.db.limits import DAY
from pbem.db.notices import failing_since
from pbem.db.tables import Player, Seat
from pbem.display.league_results import substituted_seats
from pbem.display.match_names import awaited_names, brief_names
from pbem.display.match_terms import level_names, turn_promise
from pbem.display.perspective import Perspective
from pbem.display.times import day_text, deadline_text
from pbem.gamekit.levels import Level
from pbem.language import _, listed
from pbem.matches.clocks import is_counting
from pbem.matches.context import MatchContext
from pbem.matches.seat_links import SeatAccess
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
    brief_name: str = ""
    emblem: int | None = None
    """The seat, if its game has emblems."""


@dataclass(frozen=True)
class Banner:
    heading: str
    text: str = ""
    is_own_turn: bool = False


def scores(match: MatchContext, reader: int | None) -> list[ScoreboardRow]:
    """Return a row for each seat: by number while the match runs, and then by place."""
    brief = brief_names(match.names)
    return [
        ScoreboardRow(
            name=match.names[seat.number - 1],
            brief_name=brief[seat.number - 1],
            is_reader=seat.number == reader,
            score=seat.score,
            seat=seat.number,
            emblem=seat.number if match.game.has_emblems else None,
            place=match.place(seat),
            note="",
        )
        for seat in sorted(match.seats, key=lambda seat: match.place(seat) or 0)
    ]


def scoreboard(match: MatchContext, reader: int | None) -> list[ScoreboardRow]:
    """Like `scores`, with each seat's deadline and what else there is to say of it."""
    deadlines = {number: turn.deadline for number, turn in match.turns.items()}
    return [
        replace(row, note=_note(match, match.seat(row.seat)), deadline=deadlines.get(row.seat))
        for row in scores(match, reader)
    ]


def leaders_first(rows: Sequence[ScoreboardRow]) -> list[ScoreboardRow]:
    return sorted(rows, key=lambda row: (row.place or 0, -int(row.score)))


def seat_banner(access: SeatAccess, perspective: Perspective, just_moved: bool) -> Banner:
    match, seat = access.match, access.seat
    if not match.running:
        return Banner(verdict(match, seat.number), _("The match is over."))
    if seat.leave_order:
        return Banner(_("You have left this match"), _("A bot plays on in your seat."))
    if turn := match.pending_turn(seat):
        heading = _("Your turn is not finished") if turn.begun else _("It’s your turn")
        deadline = turn.deadline and deadline_text(turn.deadline, access.player, match.now)
        text = _("Please move by %(deadline)s.", deadline=deadline) if deadline else ""
        return Banner(heading, text, is_own_turn=True)
    names = awaited_names(match)
    done = _("Done: waiting for %(names)s", names=names)
    if (turn := match.turns.get(seat.number)) and turn.sealed_move:
        choice = perspective.explain(match.game.parse(turn.sealed_move))
        return Banner(done, _("Your secret choice is “%(choice)s”.", choice=choice))
    heading = done if just_moved else _("Waiting for %(names)s", names=names)
    return Banner(heading, turn_promise(access.player))


def spectator_banner(match: MatchContext) -> Banner:
    if not match.running:
        return Banner(verdict(match, None))
    return Banner(_("Waiting for %(names)s", names=awaited_names(match)))


def verdict(match: MatchContext, reader: int | None) -> str:
    """Return who has won, as a heading for this reader."""
    return verdict_of(match.names, match.places, reader)


def verdict_of(names: Sequence[str], places: Sequence[int] | None, reader: int | None) -> str:
    winners = [number for number, place in enumerate(places or (), 1) if place == 1]
    if not winners:
        return _("This match does not count")
    others = listed(names[number - 1] for number in winners if number != reader)
    if winners == [reader]:
        return _("You won!")
    if reader in winners:
        return _("You share first place with %(others)s", others=others)
    if len(winners) > 1:
        return _("%(names)s share first place", names=others)
    return _("%(name)s won", name=others)


def _note(match: MatchContext, seat: Seat) -> str:
    if seat.leave_order:
        return _("left the match")
    notes = (
        [_("substitute")] if not match.running and seat.number in substituted_seats(match) else []
    )
    if match.level(seat) is not Level.NORMAL:
        notes.append(level_names()[match.level(seat)])
    if seat.number in match.turns:
        notes.append(_("to move") if seat.number in match.awaited else _("has chosen"))
    player = match.player(seat)
    if match.running and player and _is_unreached(match, seat, player):
        notes.append(_("can’t be reached by mail"))
    if match.running and player and (back := back_at(match.session, player, match.now)):
        notes.append(_("away until %(day)s", day=day_text(back, player.zone)))
    return ", ".join(notes)


def _is_unreached(match: MatchContext, seat: Seat, player: Player) -> bool:
    """Return whether their mail is stopped, or has failed for a day while their turn waits."""
    turn = match.pending_turn(seat)
    since = turn and not is_counting(turn) and failing_since(match.session, player.id)
    return bool(player.mail_trouble or (since and match.now - since >= DAY))
