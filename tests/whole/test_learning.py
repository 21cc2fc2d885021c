"""The lessons and the rules on a phone, in Chromium. In German, whose words are the longer."""

import pytest
from playwright.sync_api import expect

from pbem.gamekit.lessons import steps
from pbem.games import all_games
from tests.support.chromium import PHONE, serving


@pytest.mark.parametrize("javascript", [False, True])
@pytest.mark.parametrize("key", all_games())
def test_the_note_and_its_tap_share_the_first_screen(make_world, chromium, key, javascript):
    options = {"viewport": PHONE, "java_script_enabled": javascript, "locale": "de"}
    count = len(steps(all_games()[key]))
    with serving(make_world(PBEM_BASE_URL="")) as base_url, chromium.new_context(**options) as tab:
        page = tab.new_page()
        page.goto(f"{base_url}/rules/{key}")
        expect(page.locator(".opening")).to_be_in_viewport(ratio=0.99)
        page.get_by_role("link", name="In fünf Minuten lernen").click()
        progress = page.get_by_role("progressbar")
        target = page.locator("svg:visible a[rel=next] .target")
        for number in range(1, count):
            expect(progress).to_have_attribute("value", str(number))
            for part in (target, page.locator(".banner")):
                expect(part).to_be_in_viewport(ratio=0.99)
            page.evaluate("document.getAnimations().forEach(one => one.finish())")
            box = target.bounding_box()
            page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(page.get_by_role("link", name="Partie spielen")).to_be_in_viewport(ratio=0.99)
        page.go_back()
        expect(progress).to_have_attribute("value", str(count - 1))
        assert tab.cookies() == []
