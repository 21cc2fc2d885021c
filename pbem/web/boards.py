"""The board on a page, and choosing a move by tapping it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from pbem.display.offers import Offer
from pbem.display.perspective import Perspective
from pbem.drawing.scene import Scene
from pbem.drawing.svg import Link, to_svg
from pbem.gamekit.moves import Move
from pbem.language import _

Picks = tuple[str, ...]


@dataclass(frozen=True)
class Tapping:
    """How far the player has got in choosing a move. Each tap is a plain link."""

    picks: Picks
    offers: list[Offer]
    """The moves that begin with the picks."""
    complete: bool
    links: dict[str, Link]
    """The link for each spot that can be tapped next."""

    @classmethod
    def of(
        cls, perspective: Perspective, picks: Sequence[str], url: Callable[[Picks], str]
    ) -> "Tapping":
        paths = {perspective.game.choices(move): move for move in perspective.legal}
        picked = tuple(picks)
        if not any(path[: len(picked)] == picked for path in paths):
            picked = ()
        begun = [move for path, move in paths.items() if picked and path[: len(picked)] == picked]
        links = {
            path[-1]: Link(url(path), _label(perspective, path, paths.get(path)), len(path) > 1)
            for path in _next_paths(paths, picked)
        }
        offers = [Offer.of(perspective, move) for move in begun]
        return cls(picked, offers, picked in paths, links)


def board_svg(
    perspective: Perspective, links: Mapping[str, Link] | None = None, picked: Collection[str] = ()
) -> Markup:
    return Markup(to_svg(perspective.scene, _("The table"), links, picked))


def decoration(scene: Scene) -> Markup:
    """Return a scene as SVG that screen readers skip, for use beside words that say the same."""
    return Markup(f'<span aria-hidden="true">{to_svg(scene, "")}</span>')


def _next_paths(paths: Collection[Picks], picked: Picks) -> list[Picks]:
    """Return what can be tapped next: any first choice, and any second after the picked one."""
    firsts = list(dict.fromkeys(path[:1] for path in paths))
    unfinished = [first for first in firsts if first not in paths]
    # With only one way to begin, there is no need to tap it.
    stem = picked[:1] or (unfinished[0] if len(unfinished) == 1 else ())
    return [*firsts, *(path[:2] for path in paths if stem and len(path) > 1 and path[:1] == stem)]


def _label(perspective: Perspective, path: Picks, move: Move | None) -> str:
    if move:
        return perspective.explain(move)
    return perspective.game.explain_choice(perspective.view, path[0], perspective.voice)
