"""Photographs every kind of page and mail, from real play on a throwaway site.

All go to build/screenshots, at phone and desktop width and in the dark. The README's go to docs/.
"""

import tempfile
from itertools import chain
from pathlib import Path

import click
from PIL import Image

from pbem.language import DEFAULT_LANGUAGE
from tests.support.chromium import DESKTOP, PHONE, launched_chromium, show
from tests.support.mail import running_smtp_server
from tests.support.tour import full_tables, tour

ALL = Path("build/screenshots")
README = Path("docs/pictures")
SHEETS = {
    "a-turn": ("baron-turn-mail", "baron-move", "baron-tap-1", "baron-tap-2"),
    "games-and-league": ("rival-kings-turn-mail", "conquest-moved", "rival-kings-result", "cup"),
    "club": ("welcome", "invitation", "home-busy", "league-own"),
    "dark": ("rival-kings-full", "baron-full", "conquest-full", "conquest-full-result"),
    "laptop": ("rival-kings-middle", "baron-late", "conquest-late", "baron-full-result"),
}
SHEET_LOOKS = {"dark": "dark", "laptop": "desktop"}
LOOKS = {
    "phone": {"viewport": PHONE, "device_scale_factor": 2},
    "dark": {"viewport": PHONE, "device_scale_factor": 2, "color_scheme": "dark"},
    "desktop": {"viewport": DESKTOP},
}


def save_sheet(screens: list[Image.Image], name: str) -> None:
    gap, (width, height) = 40, screens[0].size
    across = len(screens) if height > width else 2
    size = across * (width + gap) + gap, len(screens) // across * (height + gap) + gap
    sheet = Image.new("RGB", size, "#ddd3bb")
    for number, screen in enumerate(screens):
        row, column = divmod(number, across)
        sheet.paste(screen, (gap + column * (width + gap), gap + row * (height + gap)))
    sheet.quantize(256, Image.Quantize.FASTOCTREE).save(README / f"{name}.png", optimize=True)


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
        pages = {
            look: chromium.new_page(**options, timezone_id="Europe/Berlin")
            for look, options in LOOKS.items()
        }
        sights = tour(Path(data), smtp, language), full_tables(Path(data, "full"), smtp)
        for name, sight in chain(*sights):
            for look, page in pages.items() if wanted in name else ():
                show(page, sight)
                page.screenshot(path=folder / f"{name}.{look}.png", full_page=True)
    if language == DEFAULT_LANGUAGE and not wanted:
        _illustrate_the_readme(folder)


def _illustrate_the_readme(folder: Path) -> None:
    def first_screen(name: str, look: str) -> Image.Image:
        page = Image.open(folder / f"{name}.{look}.png").convert("RGB")
        screen = DESKTOP if look == "desktop" else PHONE
        return page.crop((0, 0, page.width, page.width * screen["height"] // screen["width"]))

    for sheet, names in SHEETS.items():
        save_sheet([first_screen(name, SHEET_LOOKS.get(sheet, "phone")) for name in names], sheet)


if __name__ == "__main__":
    main()
