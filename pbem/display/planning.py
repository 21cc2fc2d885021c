"""A player's plan in words, and the buttons that add to it."""

from pbem.db.tables import Seat
from pbem.display.menus import MoveButton
from pbem.display.perspective import Perspective
from pbem.display.story import Story
from pbem.gamekit.moves import IllegalMoveError
from pbem.gamekit.voice import Voice
from pbem.language import _
from pbem.matches.context import MatchContext
from pbem.matches.plans import Plan, StopReason, sealed_move


def plan_report(match: MatchContext, seat: Seat, perspective: Perspective) -> list[str]:
    """Return what the seat's plan has played, and what waits or why it stopped."""
    plan, lines = Plan.of(seat), []
    unlabelled = [*plan.played, *plan.moves][len(plan.labels) :]
    labels = [*plan.labels, *(_outline(move, perspective) for move in unlabelled)]
    played, rest = labels[: len(plan.played)], labels[len(plan.played) :]
    if played:
        lines.append(_("Your plan played “%(moves)s”.", moves=" · ".join(played)))
    words = {"moves": " · ".join(rest), "move": rest[0] if rest else ""}
    match plan.hitch:
        case StopReason.ILLEGAL | StopReason.CHANGED:
            why = _obstacle(match, plan, perspective.voice) or _("Things had changed since then.")
            lines.append(_("Your plan stopped at “%(move)s”. %(why)s", why=why, **words))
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


def _obstacle(match: MatchContext, plan: Plan, voice: Voice) -> str:
    """Return what stood in the way of the plan's next move: a deed, or else a rule."""
    if plan.made_at is None or plan.stopped_at is None:
        return ""
    assert voice.reader is not None
    game, state = match.game, match.state_at(plan.stopped_at)
    move, since = (
        game.parse(plan.moves[0]),
        Story(match, voice.reader, plan.made_at, plan.stopped_at),
    )
    if deed := game.obstacle(game.view(state, voice.reader), move, since.events, voice):
        return deed
    try:
        game.play(state, voice.reader, move)
    except IllegalMoveError as refusal:
        return str(refusal)
    return ""


def _outline(text: str, perspective: Perspective) -> str:
    move = perspective.game.parse(text)
    return perspective.game.outline(move, perspective.voice) or perspective.spoken(move)
