"""A position's pictures for a page. The style sheet shows the one that suits the screen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from flask import request
from markupsafe import Markup

from pbem.display.perspective import Perspective
from pbem.drawing.focus import Focus, focus_on
from pbem.drawing.scene import Box, Scene
from pbem.drawing.seats import emblem
from pbem.drawing.svg import Link, to_svg
from pbem.language import _


@dataclass(frozen=True)
class Board:
    scene: Scene
    svg: Markup
    wide_svg: Markup | None

    @classmethod
    def of(
        cls,
        perspective: Perspective,
        focus: Focus | None = None,
        links: Mapping[str, Link] | None = None,
        picked: Sequence[str] = (),
    ) -> "Board":
        title, scene, wide = _("The table"), perspective.scene, perspective.game.wide_scene
        # A phone would load the wide one for nothing.
        if wide is None or "Mobi" in request.user_agent.string:
            wide_svg = None
        else:
            wide_svg = Markup(
                to_svg(wide(perspective.view, perspective.voice), title, links, picked)
            )
        return cls(scene, Markup(to_svg(scene, title, links, picked, focus)), wide_svg)

    @classmethod
    def to_watch(
        cls, perspective: Perspective, is_running: bool, picked: Sequence[str] = ()
    ) -> "Board":
        """Return a board without links. While the match runs, it opens on the latest deed."""
        scene = perspective.scene
        opens = is_running and scene.highlight
        return cls.of(
            perspective, focus_on(scene, [], scene.highlight) if opens else None, picked=picked
        )


def decorative_svg(scene: Scene, true_size: bool = False, window: Box | None = None) -> Markup:
    """Return a scene as SVG that screen readers skip, for use beside words that say the same."""
    svg = to_svg(scene, "", true_size=true_size, window=window)
    return Markup(f'<span aria-hidden="true">{svg}</span>')


@cache
def emblem_svg(seat: int | None) -> Markup:
    """Return the seat's emblem, as high as a line of text, or nothing for None."""
    if seat is None:
        return Markup()
    scene = Scene(18, 20, tuple(emblem(seat, 9, 9.6, 18)), background="none")
    return decorative_svg(scene, true_size=True)
