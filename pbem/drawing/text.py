"""Measuring text in the pictures' font."""

from functools import lru_cache
from pathlib import Path

from PIL import ImageFont

_FONTS = Path(__file__).parent / "fonts"
_MEASURING_SIZE = 100
_NO_SUCH_CHARACTER = "\U0010fffd"


@lru_cache(maxsize=24)
def font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    weight = "Semibold" if bold else "Regular"
    # The basic layout is in every build of Pillow, so a picture is the same on every machine.
    return ImageFont.truetype(
        _FONTS / f"SourceSans3-{weight}.ttf", size, layout_engine=ImageFont.Layout.BASIC
    )


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, bold: bool = False) -> float:
    return font(_MEASURING_SIZE, bold).getlength(text) * size / _MEASURING_SIZE


def shortened(text: str, width: float, size: float, bold: bool = False) -> str:
    """Return the text, cut with an ellipsis if it is wider than `width`."""
    if text_width(text, size, bold) <= width:
        return text
    while text and text_width(text + "…", size, bold) > width:
        text = text[:-1]
    return text.rstrip() + "…"


def fitting_size(text: str, width: float, size: float, bold: bool = False) -> float:
    """Return `size`, or the smaller size at which the text fits.

    Use it for our own words, which are never cut.
    """
    return min(size, size * width / max(1, text_width(text, size, bold)))


def wrapped(text: str, width: float, size: float) -> list[str]:
    """Return the text as lines that fit into `width`."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def drawable(text: str) -> str:
    """Return the text without the characters that the font lacks, which would show as boxes."""
    if text.isascii():
        return text
    kept = (c for c in text if _glyph(c) != _glyph(_NO_SUCH_CHARACTER))
    return " ".join("".join(kept).split())


@lru_cache(maxsize=1024)
def _glyph(character: str) -> bytes:
    return bytes(font(16, False).getmask(character))
