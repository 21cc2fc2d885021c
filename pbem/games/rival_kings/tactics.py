"""Which moves the strong bot tries, and how hard. A quick plan of the turn puts them in order."""

from collections.abc import Iterator, Sequence

from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Move
from pbem.games.rival_kings.actions import SHOPS
from pbem.games.rival_kings.deeds import court_after, deed_of
from pbem.games.rival_kings.evaluation import Cards, time_left, worth
from pbem.games.rival_kings.pieces import CHARACTERS, KIND_OF, PASSES, STACK_SIZE
from pbem.games.rival_kings.state import Phase
from pbem.games.rival_kings.view import View

Holdings = tuple[int, int, Cards, Cards]
"""A court's coins, markers, subjects and buildings. A tuple is quicker to make than a court."""

_WIDTH = 4
_USUAL_PILE = 4
_WHIM = 1.5
"""The most that chance adds to a character's worth, since nobody's choice can be foreseen."""
_HARM = {"fist": 1.6, "pickpocket": 0.5}


def effort(view: View) -> int:
    return (280 if view.phase is Phase.SEAL else 48) // len(view.courts)


def candidates(view: View, legal: Sequence[Move], dice: Dice) -> list[Move]:
    plan = _Plan(view)
    if view.phase is Phase.SEAL:
        return sorted(legal, key=lambda m: -plan.rank_worth(*m.args) - _WHIM * dice.below(99) / 99)
    worths = {move: plan.move_worth(move) for move in legal}
    ranked = sorted(legal, key=lambda move: -worths[move])[:_WIDTH]
    return [move for move in ranked if worths[move] > worths[ranked[0]] - 2]


class _Plan:
    def __init__(self, view: View) -> None:
        self._view = view
        sizes = (stack.size for stack in view.stacks.values())
        self._left = time_left(sizes, PASSES - 1 - view.passes_played)
        self._pile = _USUAL_PILE * any(stack.has_coins for stack in view.stacks.values())
        self._share = 1 / (len(view.courts) - 1)

    def rank_worth(self, rank: str) -> float:
        court, character = self._view.court, CHARACTERS[rank]
        attackers = sum(other.target == rank for other in CHARACTERS.values())
        holdings = court.coins, court.markers, court.subjects, court.buildings
        return self._best(holdings, character.actions) + 0.6 * bool(character.target) - attackers

    def move_worth(self, move: Move) -> float:
        view = self._view
        role, deed = view.roles[view.me], deed_of(view, move)
        court = court_after(view, view.court, deed, _USUAL_PILE) if deed else view.court
        actions = role.open_actions
        if move.verb == "done" or (role.clashing and move.verb in actions):
            actions = ()
        elif move.verb in actions:
            actions = actions[actions.index(move.verb) + 1 :]
        holdings = court.coins, court.markers, court.subjects, court.buildings
        gain = self._best(holdings, actions, role.clashing)
        if move.verb == "steal":
            gain += 0.5
        if not deed:
            return gain
        # A subject costs no action, so it goes first if it gains anything.
        if move.verb == "use" and deed.kind not in ("hermit", "trader"):
            gain += 0.3
        if deed.kind == "coins":
            gain += 0.05 * (STACK_SIZE - view.stacks[deed.args[0]].size)
        return gain + _HARM.get(deed.kind, 0) * self._share - 0.01 * (deed.kind == "hermit")

    def _best(self, holdings: Holdings, actions: Sequence[str], only_one: bool = False) -> float:
        """Return the best worth that these actions can reach."""
        if not actions:
            return worth(*holdings, self._left)
        action, rest = actions[0], actions[1:]
        harm = _HARM.get(action, 0) * self._share
        taken = [
            self._best(after, () if only_one else rest) + harm
            for after in self._outcomes(holdings, action)
        ]
        if only_one or action in SHOPS or not taken:
            taken.append(self._best(holdings, rest, only_one))
        return max(taken)

    def _outcomes(self, holdings: Holdings, action: str) -> Iterator[Holdings]:
        coins, markers, subjects, buildings = holdings
        if action == "coins":
            yield coins + self._pile, markers, subjects, buildings
        elif action in SHOPS:
            discount = subjects[-1:] == ("herald" if action == "recruit" else "mason",)
            for stack in SHOPS[action]:
                card = self._view.stacks[stack].top
                if card and (kept := coins - KIND_OF[card].cost + discount) >= 0:
                    if action == "recruit":
                        yield kept, markers, (*subjects, card), buildings
                    else:
                        yield kept, markers, subjects, (*buildings, card)
        elif markers:
            yield coins, markers - 1, subjects, buildings
