"""Turns of each game on a phone, in Chromium: the taps, what is in view, and the keyboard."""

from statistics import median

import pytest
from playwright.sync_api import expect

from tests.support.chromium import PHONE, serving
from tests.support.phone import play_on_a_phone


@pytest.mark.parametrize(("javascript", "is_late"), [(False, True), (True, False)])
@pytest.mark.parametrize(
    ("game", "usual_taps", "late_moves"),
    [("rival-kings", 4, 30), ("baron", 5, 150), ("conquest", 5, 20)],
)
def test_a_usual_turn_takes_few_taps_on_one_screen(
    make_world, chromium, game, usual_taps, late_moves, javascript, is_late
):
    world = make_world(PBEM_BASE_URL="")
    phone = play_on_a_phone(world, chromium, game, javascript, 3, late_moves * is_late)
    assert len(phone.taps) == 3
    assert median(phone.taps) <= usual_taps


def by_keyboard(element):
    element.wait_for()
    for _stop in range(150):
        if element.evaluate("element => element === document.activeElement"):
            with element.page.expect_navigation():
                return element.page.keyboard.press("Enter")
        element.page.keyboard.press("Tab")
    raise AssertionError("the Tab key never gets there")


@pytest.mark.parametrize("javascript", [False, True])
def test_the_keyboard_the_zoom_and_the_browsers_back(make_world, chromium, javascript):
    world = make_world(PBEM_BASE_URL="")
    options = {"viewport": PHONE, "java_script_enabled": javascript}
    with serving(world) as base_url, chromium.new_context(**options) as context:
        match, page = world.start("Ada", "Ben", game="baron"), context.new_page()
        page.goto(base_url + match.seat_url(match.awaited[0]))
        heading, board = page.get_by_role("heading", level=1), page.locator(".board")
        by_keyboard(board.get_by_role("link", name="Take the").first)
        page.get_by_label("Zoom in").check()
        assert board.locator("svg:visible").bounding_box()["width"] > 2 * PHONE["width"]
        by_keyboard(board.get_by_role("link", name="Lay the meadow").first)
        expect(heading).to_contain_text("Lay the meadow at")
        expect(page.get_by_label("Zoom in")).to_be_checked(checked=javascript)
        page.go_back()
        expect(heading).to_contain_text("Take the")
        by_keyboard(board.get_by_role("link", name="Lay the meadow").first)
        by_keyboard(page.get_by_role("button", name="Confirm and end your turn"))
        expect(heading).to_contain_text("Done: waiting for")
