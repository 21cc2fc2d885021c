"""Smooth masks of shapes and lettering, in pixels. Most recur, so they are cached.

Pillow does not smooth edges, so a mask is drawn large and reduced. Its geometry is given in those
*fine* pixels, and relative to its own corner, so that it serves anywhere in a picture.
"""

from collections.abc import Callable
from typing import NamedTuple, ParamSpec

from cachetools import LRUCache, cached
from PIL import Image, ImageDraw

from pbem.drawing.text import font

FINE = 2
"""Fine pixels to a pixel."""
Path = tuple[tuple[int, int], ...]
_P = ParamSpec("_P")
_ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}
_CACHE_BYTES = 10 * 2**20
_BYTES_BESIDES_PIXELS = 1500


class Mask(NamedTuple):
    image: Image.Image
    left: int
    top: int


_cache: LRUCache[object, Mask] = LRUCache(
    _CACHE_BYTES, lambda mask: mask.image.width * mask.image.height + _BYTES_BESIDES_PIXELS
)


def _kept(make: Callable[_P, Mask]) -> Callable[_P, Mask]:
    """Cache a function's masks. The cache has no lock, as one thread draws all pictures."""
    return cached(_cache, key=lambda *arguments: (make, arguments))(make)


@_kept
def polygon(path: Path) -> Mask:
    return _around(path, 1, lambda canvas, points: canvas.polygon(points, 255))


@_kept
def line(path: Path, width: int) -> Mask:
    def draw(canvas: ImageDraw.ImageDraw, points: Path) -> None:
        canvas.line(points, 255, width)
        if width > 2 * FINE:
            for corner in points:
                canvas.circle(corner, width / 2 - 0.5, 255)

    return _around(path, width, draw)


@_kept
def rounded_box(corners: Path, radius: int, outline: int | None = None) -> Mask:
    """Return the mask of the whole box, or of an outline that lies inside it."""

    def draw(canvas: ImageDraw.ImageDraw, points: Path) -> None:
        canvas.rounded_rectangle(points, radius, None if outline else 255, 255, outline or 1)

    return _around(corners, 0, draw)


@_kept
def circle(centre: tuple[int, int], radius: int, outline: int | None = None) -> Mask:
    def draw(canvas: ImageDraw.ImageDraw, points: Path) -> None:
        canvas.circle(points[0], radius, None if outline else 255, 255, outline or 1)

    return _around((centre,), radius + 1, draw)


@_kept
def lettering(text: str, size: int, bold: bool, anchor: str, halo: int) -> Mask:
    face, how = font(size, bold), _ANCHORS[anchor]
    left, top, right, bottom = map(int, face.getbbox(text, anchor=how, stroke_width=halo))

    def draw(canvas: ImageDraw.ImageDraw, points: Path) -> None:
        canvas.text(points[0], text, 255, face, how, stroke_width=halo)

    return _around(((0, 0), (left, top), (right, bottom)), 0, draw)


def _around(path: Path, margin: int, draw: Callable[[ImageDraw.ImageDraw, Path], None]) -> Mask:
    """Return what `draw` makes of the path, on a canvas that just holds it and its margin."""
    xs, ys = zip(*path, strict=True)
    left, top = (min(xs) - margin) // FINE, (min(ys) - margin) // FINE
    size = (max(xs) + margin) // FINE + 1 - left, (max(ys) + margin) // FINE + 1 - top
    image = Image.new("L", (size[0] * FINE, size[1] * FINE))
    draw(ImageDraw.Draw(image), tuple((x - left * FINE, y - top * FINE) for x, y in path))
    return Mask(image.reduce(FINE), left, top)
