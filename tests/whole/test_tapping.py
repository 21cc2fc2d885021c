"""A turn of each game by tapping its board, in Chromium."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.chromium import PHONE, serving
from tests.support.databases import on_sqlite

pytestmark = [on_sqlite, pytest.mark.parametrize("javascript", [True, False])]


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


def tap(page, name):
    spot(page, name).locator(".target").click()


def confirm(page):
    with page.expect_navigation(url=lambda url: "moved=" in url):
        page.locator(".pending").get_by_role("button", name="Make this move").click()


def test_rival_kings_by_keyboard(seated):
    with seated("rival-kings") as page:
        spot(page, "Play the").press("Enter")
        confirm(page)


def test_baron(seated, javascript):
    with seated("baron") as page:
        tap(page, "Take the")
        confirm(page)
        page.get_by_label("Zoom in").check()
        assert page.locator(".board svg").bounding_box()["width"] > 2 * PHONE["width"]
        tap(page, "Lay the meadow")
        tap(page, "Lay the meadow at N13")
        expect(page.locator(".pending")).to_contain_text("Earns nothing now.")
        confirm(page)
        expect(page.get_by_label("Zoom in")).to_be_checked(checked=javascript)
        tap(page, "Place a knight at N13")
        confirm(page)


def test_conquest(seated, javascript):
    with seated("conquest") as page:
        tap(page, "Attack from")
        tap(page, "% to win")
        confirm(page)
        expect(page.locator(".story").first).to_contain_text(" = ")
        page.get_by_role("button", name="Stop attacking").click()
        for number in range(int(page.locator("[data-share]").get_attribute("data-share"))):
            if javascript:
                page.locator(".board .target").nth(number).click()
            else:
                page.locator(".share select").nth(number).select_option(label="+1")
        page.get_by_role("button", name="Place them").click()
