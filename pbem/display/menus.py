"""Legal moves, arranged for choosing."""

from dataclasses import dataclass

from pbem.display.perspective import Perspective
from pbem.gamekit.moves import Move

_MOST_BUTTONS = 20


@dataclass(frozen=True)
class MoveButton:
    move: Move
    label: str
    preview: str = ""


@dataclass(frozen=True)
class Branch:
    """A first choice, and the moves that begin with it."""

    choice: str
    label: str
    moves: list[Move]


@dataclass(frozen=True)
class Menu:
    """The legal moves as buttons, or grouped by their first choice if there are too many."""

    branches: list[Branch]
    buttons: list[MoveButton]
    to_share: int
    """How many pieces the player shares out among the branches, in one form."""

    @classmethod
    def of(cls, perspective: Perspective) -> "Menu":
        game, legal = perspective.game, perspective.legal
        to_share = game.to_share(perspective.view) if legal else 0
        by_first_choice: dict[str, list[Move]] = {}
        buttons = []
        for move in legal:
            first, *rest = game.choices(move)
            if rest and (to_share or len(legal) > _MOST_BUTTONS):
                by_first_choice.setdefault(first, []).append(move)
            else:
                buttons.append(
                    MoveButton(move, perspective.explain(move), perspective.preview(move))
                )
        branches = [
            Branch(choice, game.explain_choice(perspective.view, choice, perspective.voice), moves)
            for choice, moves in by_first_choice.items()
        ]
        return cls(branches, buttons, to_share)

    def few(self, most: int) -> "Menu":
        """Return at most that many choices, in their order, with every verb if there is room."""
        verbs = [one.moves[0].verb for one in self.branches] + [b.move.verb for b in self.buttons]
        kept = sorted(range(len(verbs)), key=lambda n: verbs[:n].count(verbs[n]))[:most]
        return Menu(
            [one for n, one in enumerate(self.branches) if n in kept],
            [one for n, one in enumerate(self.buttons, len(self.branches)) if n in kept],
            self.to_share,
        )
