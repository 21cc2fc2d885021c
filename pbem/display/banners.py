"""What heads the page of a match: whose turn it is, or how it ended."""

from dataclasses import dataclass

from pbem.display.perspective import Perspective, awaited_names
from pbem.display.promises import turn_promise
from pbem.display.scoreboard import verdict
from pbem.display.times import moment_text
from pbem.language import _
from pbem.matches.context import MatchContext
from pbem.matches.seat_links import SeatAccess


@dataclass(frozen=True)
class Banner:
    heading: str
    text: str = ""
    is_own_turn: bool = False


def spectator_banner(match: MatchContext) -> Banner:
    if not match.running:
        return Banner(verdict(match, None))
    return Banner(_("Waiting for %(names)s", names=awaited_names(match)))


def seat_banner(access: SeatAccess, perspective: Perspective, just_moved: bool) -> Banner:
    match, seat = access.match, access.seat
    if not match.running:
        return Banner(verdict(match, seat.number), _("The match is over."))
    if seat.leave_order:
        return Banner(_("You have left this match"), _("A bot plays on in your seat."))
    if turn := match.pending_turn(seat):
        heading = _("Your turn is not finished") if turn.begun else _("It’s your turn")
        deadline = turn.deadline and moment_text(turn.deadline, access.player.zone)
        return Banner(
            heading, _("Please move by %(deadline)s.", deadline=deadline) if deadline else "", True
        )
    names = awaited_names(match)
    done = _("Done: waiting for %(names)s", names=names)
    if (turn := match.turns.get(seat.number)) and turn.sealed_move:
        choice = perspective.explain(match.game.parse(turn.sealed_move))
        return Banner(done, _("Your secret choice is “%(choice)s”.", choice=choice))
    heading = done if just_moved else _("Waiting for %(names)s", names=names)
    return Banner(heading, turn_promise(access.player))
