"""Cuts the pages' fonts down to the letters that nearly every page needs.

The style sheet says which those are, and has the whole font stand behind each cut for the rest.
The licence reserves the name Source for the unchanged fonts, so the cuts have another.
"""

import re

from fontTools import subset
from fontTools.ttLib import TTFont

from pbem.web.static_files import FOLDER

_FACE = re.compile(r"url\(fonts/(Pbem\S+)\.woff2\); unicode-range: ([^;]+);")
_SOURCES = {
    "PbemSans-Regular": "SourceSans3-Regular.ttf.woff2",
    "PbemSans-Semibold": "SourceSans3-Semibold.ttf.woff2",
    "PbemSerif-Semibold": "SourceSerif4-Semibold.ttf.woff2",
}
_COPYRIGHT, _FAMILY, _STYLE, _FULL_NAME, _POSTSCRIPT_NAME, _LICENCE = 0, 1, 2, 4, 6, 13


def cut(name: str, letters: str) -> None:
    font = TTFont(FOLDER / "fonts" / _SOURCES[name], recalcTimestamp=False)
    features = ["kern", "liga", "mark", "tnum"]
    kept_names = [_COPYRIGHT, _STYLE, _LICENCE]
    options = subset.Options(layout_features=features, hinting=False, name_IDs=kept_names)
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=subset.parse_unicodes(letters))
    cutter.subset(font)
    for number in (_FAMILY, _FULL_NAME, _POSTSCRIPT_NAME):
        font["name"].setName(name, number, 3, 1, 0x409)
    font.save(path := FOLDER / "fonts" / f"{name}.woff2")
    print(f"{path.name}: {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    for face in _FACE.findall((FOLDER / "site.css").read_text()):
        cut(*face)
