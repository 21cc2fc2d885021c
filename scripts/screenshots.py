"""Photographs every kind of page and mail, from real play on a throwaway site.

All go to build/screenshots, at phone and desktop width and in the dark. The README's go to docs/.
"""

import base64
import logging
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

from PIL import Image

from scripts.tour import tour
from tests.support.chromium import DESKTOP, PHONE, launched_chromium, serving
from tests.support.mail import Received, running_smtp_server
from tests.support.world import World

ALL = Path("build/screenshots")
README = Path("docs/pictures")
FOR_THE_README = {"rival-kings-turn-mail"}
LOOKS = {
    "phone": {"viewport": PHONE, "device_scale_factor": 2},
    "dark": {"viewport": PHONE, "device_scale_factor": 2, "color_scheme": "dark"},
    "desktop": {"viewport": DESKTOP},
}


def with_pictures(mail: Received) -> str:
    html = mail.html
    for part in mail.pictures:
        source = f"data:image/png;base64,{base64.b64encode(part.get_content()).decode()}"
        html = html.replace(f"cid:{part['Content-ID'].strip('<>')}", source)
    return html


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


def main(wanted: str = "") -> None:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    ALL.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as data,
        running_smtp_server() as smtp,
        launched_chromium() as chromium,
    ):
        world = World(Path(data), smtp, seed=5, PBEM_BASE_URL="")
        pages = {
            look: chromium.new_context(**options).new_page() for look, options in LOOKS.items()
        }
        with serving(world):
            for name, sight in tour(world):
                if wanted in name:
                    for look, page in pages.items():
                        _show(page, sight)
                        page.screenshot(path=ALL / f"{name}.{look}.png", full_page=True)
    README.mkdir(exist_ok=True)
    for name in FOR_THE_README:
        if wanted in name:
            in_columns(ALL / f"{name}.phone.png").quantize(200).save(
                README / f"{name}.png", optimize=True
            )


def _show(page, sight) -> None:
    if isinstance(sight, Received):
        page.goto("about:blank")
        page.set_content(with_pictures(sight))
        return
    # The tour's own browser fetched the page, with its cookies and forms. Chromium only shows it.
    page.route(
        sight.url, lambda route: route.fulfill(body=sight.response.data, content_type="text/html")
    )
    page.goto(sight.url)
    page.evaluate("document.fonts.ready")
    page.unroute_all()


if __name__ == "__main__":
    main(*sys.argv[1:])
