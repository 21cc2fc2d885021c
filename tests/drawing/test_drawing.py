from io import BytesIO
from xml.etree import ElementTree

from PIL import Image

from pbem.drawing.png import PIXELS_WIDE, to_png
from pbem.drawing.scene import Box, Label, Scene, Spot
from pbem.drawing.svg import Link, to_svg
from pbem.drawing.text import drawable, shortened, text_width

BOX = Box(0, 0, 50, 50, "#ff0000")


def test_a_png_is_opaque_and_shows_its_shapes():
    image = Image.open(BytesIO(to_png(Scene(100, 50, (BOX,), background="#0000ff"))))
    assert image.size == (PIXELS_WIDE, PIXELS_WIDE // 2)
    assert not image.has_transparency_data
    assert image.convert("RGB").getpixel((10, 10)) == (255, 0, 0)
    assert image.convert("RGB").getpixel((PIXELS_WIDE - 10, 10)) == (0, 0, 255)


def test_text_stays_text_in_svg_and_only_offered_spots_are_links():
    text = '<script>"&'
    scene = Scene(100, 50, (Label(0, 0, text),), (Spot("a", BOX), Spot("b", BOX)))
    svg = ElementTree.fromstring(to_svg(scene, text, {"a": Link("/?x=1&y=2", text)}))
    assert svg.find(".//{*}text").text == svg.get("aria-label") == text
    assert [a.get("href") for a in svg.findall(".//{*}a")] == ["/?x=1&y=2"]


def test_long_text_is_cut_to_fit():
    cut = shortened("Wilhelmina von Hohenzollern", 60, 13)
    assert cut.endswith("…")
    assert 45 < text_width(cut, 13) <= 60


def test_letters_that_the_font_lacks_are_left_out():
    assert drawable("Zoë Łukasz Дарья 花子") == "Zoë Łukasz Дарья"
