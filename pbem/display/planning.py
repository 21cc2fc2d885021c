"""A player's plan in words, and the buttons that add to it."""

from pbem.db.tables import Seat
from pbem.display.menus import MoveButton
from pbem.display.perspective import Perspective
from pbem.language import _
from pbem.matches.context import MatchContext
from pbem.matches.plans import Plan, StopReason, sealed_move


def plan_report(seat: Seat, perspective: Perspective) -> list[str]:
    """Return what the seat's plan has played, and what waits or why it stopped."""
    plan, lines = Plan.of(seat), []
    unlabelled = [*plan.played, *plan.moves][len(plan.labels) :]
    labels = [*plan.labels, *(_outline(move, perspective) for move in unlabelled)]
    played, rest = labels[: len(plan.played)], labels[len(plan.played) :]
    if played:
        lines.append(_("Your plan played “%(moves)s”.", moves=" · ".join(played)))
    words = {"moves": " · ".join(rest), "move": rest[0] if rest else ""}
    match plan.hitch:
        case StopReason.ILLEGAL:
            lines.append(_("Your plan stopped at “%(move)s”, which was not allowed.", **words))
        case StopReason.CHANGED:
            lines.append(_("Your plan stopped at “%(move)s”, as things have changed.", **words))
        case StopReason.LAPSED:
            lines.append(_("Your plan “%(moves)s” lapsed with the new deal.", **words))
        case StopReason.OTHER_CARD:
            lines.append(_("Your plan “%(moves)s” lapsed, as it was for another card.", **words))
        case StopReason.PASSED:
            lines.append(_("Your plan “%(moves)s” lapsed, as its turn has gone by.", **words))
        case None if plan.moves:
            lines.append(_("You have planned “%(moves)s”.", **words))
    return lines


def plan_buttons(
    match: MatchContext, seat: Seat, perspective: Perspective
) -> list[list[MoveButton]]:
    """Return the moves that can be added to the plan, in a game without `next_turn`."""
    game = match.game
    planned = Plan.of(seat).waiting
    choices = game.plan_choices(perspective.view, sealed_move(match, seat))
    if planned:
        # A plan that only seals a card can go on with that card's actions.
        last = game.parse(planned[-1])
        if len(choices) != 1 or last not in choices[0]:
            return []
        choices = game.plan_choices(perspective.view, last)
    return [[MoveButton(move, perspective.explain(move)) for move in moves] for moves in choices]


def _outline(move: str, perspective: Perspective) -> str:
    game = perspective.game
    return game.outline(game.parse(move), perspective.voice) or perspective.recited([move])
