"""A scene as an opaque PNG, for mail."""

from functools import lru_cache
from io import BytesIO

from PIL import Image, ImageDraw

from pbem.drawing.scene import Box, Circle, Colour, Label, Line, Point, Polygon, Scene, Shape
from pbem.drawing.text import font

PIXELS_WIDE = 800
# Pillow does not smooth edges, so we draw large and reduce.
_OVERSAMPLING = 2
_COLOURS = 128
_ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}
# Small blocks save memory: the allocator reuses them for the next picture, but not large ones.
Image.core.set_block_size(2**20)  # type: ignore[attr-defined]


def to_png(scene: Scene) -> bytes:
    small = _drawn_large(scene).reduce(_OVERSAMPLING)
    file = BytesIO()
    small.quantize(_COLOURS, Image.Quantize.FASTOCTREE).save(file, "PNG")
    return file.getvalue()


def _drawn_large(scene: Scene) -> Image.Image:
    scale = PIXELS_WIDE * _OVERSAMPLING / scene.width
    size = round(scene.width * scale), round(scene.height * scale)
    image = Image.new("RGB", size, scene.background)
    pen = _Pen(ImageDraw.Draw(image), scale)
    for shape in scene.shapes:
        pen.draw(shape)
    return image


class _Pen:
    def __init__(self, canvas: ImageDraw.ImageDraw, scale: float) -> None:
        self._canvas = canvas
        self._scale = scale

    def draw(self, shape: Shape) -> None:
        match shape:
            case Box():
                self._box(shape)
            case Circle():
                self._circle(shape)
            case Polygon():
                self._polygon(shape)
            case Line():
                self._stroke(shape.points, shape.stroke, shape.stroke_width)
            case Label():
                self._label(shape)

    def _box(self, box: Box) -> None:
        # Pillow draws an outline inside the shape, and SVG astride its edge.
        out = box.stroke_width / 2 if box.stroke else 0
        corners = [
            self._at((box.x - out, box.y - out)),
            self._at((box.x + box.width + out, box.y + box.height + out)),
        ]
        radius, width = self._pixels(box.radius + out), self._pixels(box.stroke_width)
        self._canvas.rounded_rectangle(corners, radius, box.fill, box.stroke, width)

    def _circle(self, circle: Circle) -> None:
        out = circle.stroke_width / 2 if circle.stroke else 0
        radius, width = (circle.radius + out) * self._scale, self._pixels(circle.stroke_width)
        centre = self._at((circle.x, circle.y))
        self._canvas.circle(centre, radius, circle.fill, circle.stroke, width)

    def _polygon(self, polygon: Polygon) -> None:
        if polygon.fill:
            self._canvas.polygon([self._at(point) for point in polygon.points], polygon.fill)
        if polygon.stroke:
            closed = (*polygon.points, polygon.points[0])
            self._stroke(closed, polygon.stroke, polygon.stroke_width)

    def _stroke(self, points: tuple[Point, ...], colour: Colour, width: float) -> None:
        path = [self._at(point) for point in points]
        pixels = self._pixels(width)
        self._canvas.line(path, colour, pixels)
        if pixels > 2 * _OVERSAMPLING:
            for corner in path:
                self._canvas.circle(corner, pixels / 2 - 0.5, colour)

    def _label(self, label: Label) -> None:
        x, y = map(round, self._at((label.x, label.y)))
        halo = [(label.halo, self._pixels(label.size / 8))] if label.halo else []
        for colour, spread in (*halo, (label.fill, 0)):
            size = self._pixels(label.size)
            mask, left, top = _text_mask(label.text, size, label.bold, label.anchor, spread)
            self._canvas.bitmap((x + left, y + top), mask, colour)

    def _at(self, point: Point) -> Point:
        return point[0] * self._scale, point[1] * self._scale

    def _pixels(self, length: float) -> int:
        return max(1, round(length * self._scale))


@lru_cache(maxsize=400)
def _text_mask(
    text: str, size: int, bold: bool, anchor: str, spread: int
) -> tuple[Image.Image, int, int]:
    """Return the text's mask and its offset.

    It is cached, because text is the slowest part of a picture and most of it recurs.
    """
    face, how = font(size, bold), _ANCHORS[anchor]
    left, top, right, bottom = map(int, face.getbbox(text, anchor=how, stroke_width=spread))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, face, how, stroke_width=spread)
    return mask, left, top
