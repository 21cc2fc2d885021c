"""Photographs every kind of page and mail, from real play on a throwaway site.

All go to build/screenshots, at phone and desktop width and in the dark. The README's go to docs/.
"""

import tempfile
from itertools import pairwise
from pathlib import Path

import click
from PIL import Image

from pbem.language import DEFAULT_LANGUAGE
from tests.support.chromium import DESKTOP, PHONE, launched_chromium, show
from tests.support.mail import running_smtp_server
from tests.support.tour import tour

ALL = Path("build/screenshots")
README = Path("docs/pictures")
FOR_THE_README = {"baron": "baron-late", "conquest": "conquest-middle", "league": "league"}
LOOKS = {
    "phone": {"viewport": PHONE, "device_scale_factor": 2},
    "dark": {"viewport": PHONE, "device_scale_factor": 2, "color_scheme": "dark"},
    "desktop": {"viewport": DESKTOP},
}


def in_columns(path: Path, count: int = 3) -> Image.Image:
    """A long phone screen, cut into columns that fit the README's first screen."""
    long, gap = Image.open(path).convert("RGB"), 40
    cuts = [0, *(_blank_row(long, long.height * n // count) for n in range(1, count)), long.height]
    columns = [long.crop((0, top, long.width, end)) for top, end in pairwise(cuts)]
    size = count * (long.width + gap) + gap, max(column.height for column in columns) + 2 * gap
    sheet = Image.new("RGB", size, "#ddd3bb")
    for number, column in enumerate(columns):
        sheet.paste(column, (gap + number * (long.width + gap), gap))
    return sheet


def _blank_row(image: Image.Image, near: int) -> int:
    rows = sorted(range(image.height), key=lambda row: abs(row - near))
    return next(y for y in rows if image.crop((0, y - 3, image.width, y + 3)).getcolors(1))


@click.command()
@click.argument("wanted", default="")
@click.option("--language", default=DEFAULT_LANGUAGE)
def main(wanted: str, language: str) -> None:
    """Only those with WANTED in their names."""
    (folder := ALL / language).mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as data,
        running_smtp_server() as smtp,
        launched_chromium() as chromium,
    ):
        pages = {look: chromium.new_page(**options) for look, options in LOOKS.items()}
        for name, sight in tour(Path(data), smtp, language):
            for look, page in pages.items() if wanted in name else ():
                show(page, sight)
                page.screenshot(path=folder / f"{name}.{look}.png", full_page=True)
    if language == DEFAULT_LANGUAGE and not wanted:
        _illustrate_the_readme(folder)


def _illustrate_the_readme(folder: Path) -> None:
    mail = in_columns(folder / "rival-kings-turn-mail.phone.png")
    mail.quantize(200).save(README / "rival-kings-turn-mail.png", optimize=True)
    for name, sight in FOR_THE_README.items():
        page = Image.open(folder / f"{sight}.desktop.png").convert("RGB")
        top = page.crop((0, 0, page.width, 900))
        top.quantize(200).save(README / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
