"""A turn of each game on its board, by tapping and by keyboard, in Chromium."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.chromium import PHONE, serving
from tests.support.databases import on_sqlite


def by_tapping(element):
    (target if (target := element.locator(".target")).count() else element).click()


def by_keyboard(element):
    element.wait_for()
    for _stop in range(150):
        if element.evaluate("element => element === document.activeElement"):
            return element.page.keyboard.press("Enter")
        element.page.keyboard.press("Tab")
    raise AssertionError("the Tab key never gets there")


WAYS = [(True, by_tapping), (False, by_tapping), (True, by_keyboard)]
pytestmark = [on_sqlite, pytest.mark.parametrize(("javascript", "use"), WAYS)]


@pytest.fixture
def seated(make_world, chromium, javascript):
    @contextmanager
    def sit(game):
        world = make_world(PBEM_BASE_URL="")
        options = {"viewport": PHONE, "java_script_enabled": javascript}
        with serving(world) as base_url, chromium.new_context(**options) as context:
            match = world.start("Ada", "Ben", game=game)
            page, complaints = context.new_page(), []
            page.on("pageerror", complaints.append)
            page.on("console", lambda message: complaints.append(message.text))
            page.goto(base_url + match.seat_url(match.awaited[0]))
            yield page
            expect(page.get_by_role("heading", level=1)).to_contain_text("Done: waiting for")
            assert complaints == []

    return sit


def spot(page, name):
    return page.locator(".board").get_by_role("link", name=name).first


def confirm(page, use):
    with page.expect_navigation(url=lambda url: "moved=" in url):
        use(page.locator(".pending").get_by_role("button", name="Make this move"))


def test_rival_kings(seated, use):
    with seated("rival-kings") as page:
        use(spot(page, "Play the"))
        confirm(page, use)


def test_baron(seated, javascript, use):
    with seated("baron") as page:
        use(spot(page, "Take the"))
        confirm(page, use)
        page.get_by_label("Zoom in").check()
        assert page.locator(".board svg").bounding_box()["width"] > 2 * PHONE["width"]
        use(spot(page, "Lay the meadow"))
        use(spot(page, "Lay the meadow at N13"))
        expect(page.locator(".pending")).to_contain_text("Earns nothing now.")
        confirm(page, use)
        expect(page.get_by_label("Zoom in")).to_be_checked(checked=javascript)
        use(spot(page, "Place a knight at N13"))
        confirm(page, use)


def test_conquest(seated, javascript, use):
    with seated("conquest") as page:
        use(spot(page, "Attack from"))
        use(spot(page, "% to win"))
        confirm(page, use)
        expect(page.locator(".story").first).to_contain_text(" = ")
        use(page.get_by_role("button", name="Stop attacking"))
        for number in range(int(page.locator("[data-share]").get_attribute("data-share"))):
            if use is by_keyboard:
                page.locator(".share select").nth(number).press("ArrowDown")
            elif javascript:
                page.locator(".board .target").nth(number).click()
            else:
                page.locator(".share select").nth(number).select_option(label="+1")
        use(page.get_by_role("button", name="Place them"))
