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
SIDE_BY_SIDE = ("baron-late-mail", "conquest-turn-mail", "league")
LOOKS = {
    "phone": {"viewport": PHONE, "device_scale_factor": 2},
    "dark": {"viewport": PHONE, "device_scale_factor": 2, "color_scheme": "dark"},
    "desktop": {"viewport": DESKTOP},
}


def in_columns(long: Image.Image, count: int = 3) -> list[Image.Image]:
    cuts = [0, *(_blank_row(long, long.height * n // count) for n in range(1, count)), long.height]
    return [long.crop((0, top, long.width, end)) for top, end in pairwise(cuts)]


def save_sheet(columns: list[Image.Image], name: str) -> None:
    gap, width = 40, columns[0].width
    size = len(columns) * (width + gap) + gap, max(column.height for column in columns) + 2 * gap
    sheet = Image.new("RGB", size, "#ddd3bb")
    for number, column in enumerate(columns):
        sheet.paste(column, (gap + number * (width + gap), gap))
    sheet.quantize(256, Image.Quantize.FASTOCTREE).save(README / f"{name}.png", optimize=True)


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
    def on_a_phone(name: str) -> Image.Image:
        return Image.open(folder / f"{name}.phone.png").convert("RGB")

    save_sheet(in_columns(on_a_phone("rival-kings-turn-mail")), "rival-kings-turn-mail")
    tops = [long.crop((0, 0, long.width, 2170)) for long in map(on_a_phone, SIDE_BY_SIDE)]
    save_sheet(tops, "baron-conquest-league")


if __name__ == "__main__":
    main()
