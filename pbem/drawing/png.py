"""A scene as an opaque PNG, for mail."""

from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

from PIL import Image, ImageColor, ImageDraw

from pbem.drawing import masks
from pbem.drawing.masks import FINE, Mask
from pbem.drawing.scene import Box, Circle, Colour, Label, Line, Point, Polygon, Scene, Shape

PIXELS_WIDE = 800
_BLENDS = 64
_SAMPLE_EVERY = 3
_COMPRESSION = 3
# Drawing holds the GIL anyway, and the allocator keeps memory back for each thread that has drawn.
_painter = ThreadPoolExecutor(1, "painter")


def to_png(scene: Scene, band: Box | None = None, is_small: bool = False) -> bytes:
    """Return the scene, or that strip across it. A small picture is half as wide."""
    image = _painter.submit(lambda: _with_palette(*_drawn(scene, band, is_small))).result()
    file = BytesIO()
    image.save(file, "PNG", compress_level=_COMPRESSION)
    return file.getvalue()


def _drawn(scene: Scene, band: Box | None, is_small: bool) -> tuple[Image.Image, set[Colour]]:
    """Return the picture, and the colours that it was drawn in."""
    scale = PIXELS_WIDE / scene.width
    image = Image.new("RGB", (PIXELS_WIDE, round(scene.height * scale)), scene.background)
    pen = _Pen(ImageDraw.Draw(image), scale)
    for shape in scene.shapes:
        pen.draw(shape)
    if band:
        top = round(band.y * scale)
        image = image.crop((0, top, PIXELS_WIDE, top + int(band.height * scale)))
    return image.reduce(2) if is_small else image, {scene.background, *pen.colours}


def _with_palette(image: Image.Image, colours: set[Colour]) -> Image.Image:
    """Reduce the picture to its own colours, and the blends of them that a sample shows."""
    size = image.width // _SAMPLE_EVERY, max(1, image.height // _SAMPLE_EVERY)
    sample = image.resize(size, Image.Resampling.NEAREST)
    sample = sample.quantize(_BLENDS, Image.Quantize.FASTOCTREE)
    own = sorted(colours)[: 256 - _BLENDS]
    channels = [channel for colour in own for channel in ImageColor.getrgb(colour)[:3]]
    sample.putpalette([*channels, *(sample.getpalette() or ())])
    return image.quantize(palette=sample, dither=Image.Dither.NONE)


class _Pen:
    def __init__(self, canvas: ImageDraw.ImageDraw, scale: float) -> None:
        self._canvas = canvas
        self._scale = scale
        self.colours: set[Colour] = set()

    def draw(self, shape: Shape) -> None:
        match shape:
            case Label():
                self._label(shape)
            case Polygon():
                self._polygon(shape)
            case Line():
                x, y, path = self._path(shape.points)
                self._stamp(masks.line(path, self._fine(shape.stroke_width)), x, y, shape.stroke)
            case Circle():
                self._circle(shape)
            case Box():
                self._box(shape)

    def _box(self, box: Box) -> None:
        # SVG draws an outline astride the edge. Whole pixels keep the sides sharp.
        out, scale = box.stroke_width / 2 if box.stroke else 0, self._scale
        left, top = round((box.x - out) * scale), round((box.y - out) * scale)
        width = max(1, round((box.x + box.width + out) * scale) - left)
        height = max(1, round((box.y + box.height + out) * scale) - top)
        radius = round((box.radius + out) * scale)
        edge = max(1, round(box.stroke_width * scale)) if box.stroke else 0
        if box.stroke and not box.fill:
            corners = (0, 0), (width * FINE - 1, height * FINE - 1)
            outline = masks.rounded_box(corners, radius * FINE, edge * FINE)
            self._stamp(outline, left, top, box.stroke)
            return
        for inset, colour in ((0, box.stroke), (edge, box.fill)):
            size = width - 2 * inset, height - 2 * inset
            if colour and min(size) > 0:
                self._fill_box(left + inset, top + inset, *size, radius - inset, colour)

    def _fill_box(self, x: int, y: int, width: int, height: int, radius: int, ink: Colour) -> None:
        """Fill a cross, and stamp a disc into each corner. A large mask would be slow."""
        radius = max(0, min(radius, (min(width, height) - 1) // 2))
        self.colours.add(ink)
        right, bottom = x + width - 1, y + height - 1
        self._canvas.rectangle((x + radius, y, right - radius, bottom), ink)
        if radius:
            for side in (x, right - radius):
                self._canvas.rectangle((side, y + radius, side + radius, bottom - radius), ink)
            across = 2 * radius * FINE - 1
            disc = masks.rounded_box(((0, 0), (across, across)), radius * FINE)
            for disc_x in {x, x + width - 2 * radius}:
                for disc_y in {y, y + height - 2 * radius}:
                    self._stamp(disc, disc_x, disc_y, ink)

    def _circle(self, circle: Circle) -> None:
        x, y, (centre,) = self._path(((circle.x, circle.y),))
        if circle.fill:
            self._stamp(masks.circle(centre, self._fine(circle.radius)), x, y, circle.fill)
        if circle.stroke:
            radius = self._fine(circle.radius + circle.stroke_width / 2)
            ring = masks.circle(centre, radius, self._fine(circle.stroke_width))
            self._stamp(ring, x, y, circle.stroke)

    def _polygon(self, polygon: Polygon) -> None:
        x, y, path = self._path(polygon.points)
        if polygon.fill:
            self._stamp(masks.polygon(path), x, y, polygon.fill)
        if polygon.stroke:
            outline = masks.line((*path, path[0]), self._fine(polygon.stroke_width))
            self._stamp(outline, x, y, polygon.stroke)

    def _label(self, label: Label) -> None:
        x, y = round(label.x * self._scale), round(label.y * self._scale)
        words = label.text, self._fine(label.size), label.bold, label.anchor
        if label.halo:
            self._stamp(masks.lettering(*words, self._fine(label.size / 8)), x, y, label.halo)
        self._stamp(masks.lettering(*words, 0), x, y, label.fill)

    def _path(self, points: tuple[Point, ...]) -> tuple[int, int, masks.Path]:
        """Return the first point's pixel, and all points in fine pixels from its corner."""
        scale, (first_x, first_y) = self._scale * FINE, points[0]
        x, within_x = divmod(int(first_x * scale), FINE)
        y, within_y = divmod(int(first_y * scale), FINE)
        path = [
            (round((px - first_x) * scale) + within_x, round((py - first_y) * scale) + within_y)
            for px, py in points
        ]
        return x, y, tuple(path)

    def _stamp(self, mask: Mask, x: int, y: int, colour: Colour) -> None:
        self.colours.add(colour)
        self._canvas.bitmap((x + mask.left, y + mask.top), mask.image, colour)

    def _fine(self, length: float) -> int:
        return max(1, round(length * self._scale * FINE))
