import pytest
from playwright.sync_api import expect

from pbem.mail.outgoing.mailbox import mailbox_key
from tests.support.chromium import PHONE, serving


@pytest.mark.parametrize("javascript", [True, False])
def test_a_newcomer_plays_a_turn_from_the_built_in_mailbox(make_world, chromium, javascript):
    world = make_world(PBEM_SMTP_URL="", PBEM_BASE_URL="")
    options = {"viewport": PHONE, "timezone_id": "Asia/Tokyo", "java_script_enabled": javascript}
    with serving(world) as base_url, chromium.new_context(**options) as context:
        page, complaints = context.new_page(), []
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(f"{base_url}/mailbox/{mailbox_key(world.site)}")
        page.get_by_role("button", name="Play against bots").click()
        letter = page.frame_locator("iframe")
        expect(letter.get_by_text("Please move by").last).to_contain_text(
            "at 18:00." if javascript else "at 09:00."
        )
        expect(letter.get_by_role("img")).to_have_js_property("complete", True)
        letter.get_by_role("link", name="Play the").first.click()
        page.get_by_role("button", name="Make this move").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("It’s your turn")
        for _ in range(8):
            if page.get_by_text("Choose a character in secret").count():
                break
            with page.expect_navigation():
                page.locator("#moves button").first.click()
        expect(page.locator(".board")).to_contain_text("second card")
        assert complaints == []
