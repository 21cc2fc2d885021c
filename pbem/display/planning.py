"""A player's plan in words, and what a page offers to add to it."""

from pbem.display.offers import Offer
from pbem.display.perspective import Perspective
from pbem.language import _
from pbem.matches.context import MatchContext
from pbem.matches.plans import Plan, StopReason
from pbem.store.tables import Seat


def plan_report(seat: Seat, perspective: Perspective) -> list[str]:
    plan, lines = Plan.of(seat), []
    if plan.played:
        lines.append(_("Your plan played “%(moves)s”.", moves=perspective.recited(plan.played)))
    words = {"moves": perspective.recited(plan.moves), "move": perspective.recited(plan.moves[:1])}
    match plan.hitch:
        case StopReason.ILLEGAL:
            lines.append(_("Your plan stopped at “%(move)s”, which was not allowed.", **words))
        case StopReason.CHANGED:
            lines.append(
                _("Your plan stopped at “%(move)s”, as what you saw there has changed.", **words)
            )
        case StopReason.LAPSED:
            lines.append(_("Your plan “%(moves)s” lapsed with the new deal.", **words))
        case None if plan.moves:
            lines.append(_("You have planned “%(moves)s”.", **words))
    return lines


def plan_offers(match: MatchContext, seat: Seat, perspective: Perspective) -> list[list[Offer]]:
    """Return the moves that a page offers to add, following on from what is already planned."""
    game = match.game
    turn = match.turns.get(seat.number)
    planned = Plan.of(seat).waiting
    choices = game.plan_choices(
        perspective.view, game.parse(turn.sealed_move) if turn and turn.sealed_move else None
    )
    if planned:
        # A plan that only seals a card can go on with that card's actions.
        last = game.parse(planned[-1])
        choices = (
            game.plan_choices(perspective.view, last)
            if len(choices) == 1 and last in choices[0]
            else []
        )
    return [[Offer(move, perspective.explain(move), "") for move in moves] for moves in choices]
