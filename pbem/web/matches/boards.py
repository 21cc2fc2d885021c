"""The board on a page."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from pbem.display.perspective import Perspective
from pbem.drawing.focus import focus_on
from pbem.drawing.scene import Scene
from pbem.drawing.svg import Link, to_svg
from pbem.language import _


def board_svg(perspective: Perspective) -> Markup:
    return Markup(to_svg(perspective.scene, _("The table")))


def tappable_svg(
    scene: Scene, links: Mapping[str, Link], picked: Sequence[str], in_view: Sequence[str]
) -> Markup:
    """Return the board of a turn. It opens on the spots of `in_view`, and above all the first."""
    spots = {spot.choice: spot for spot in scene.spots}
    focus = focus_on(scene, [spots[choice] for choice in in_view if choice in spots])
    return Markup(to_svg(scene, _("The table"), links, picked, focus))


def decoration(scene: Scene) -> Markup:
    """Return a scene as SVG that screen readers skip, for use beside words that say the same."""
    return Markup(f'<span aria-hidden="true">{to_svg(scene, "")}</span>')
