"""What a match's page does by itself in Chromium, and where its board stands."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from pbem.games import all_games
from tests.support.chromium import DESKTOP, PHONE, serving

HIDE = """hidden => {
  Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
  document.dispatchEvent(new Event("visibilitychange"));
}"""
COUNT_FETCHES = """
  const plainFetch = fetch;
  window.fetches = 0;
  window.fetch = (...request) => (window.fetches++, plainFetch(...request));
"""


@pytest.fixture
def visit(make_world, chromium):
    world = make_world(PBEM_BASE_URL="")

    @contextmanager
    def visiting(game="baron", viewport=PHONE, javascript=True):
        options = {"viewport": viewport, "java_script_enabled": javascript}
        with serving(world) as base_url, chromium.new_context(**options) as context:
            match, page = world.start("Ada", "Ben", game=game), context.new_page()
            page.add_init_script(COUNT_FETCHES)
            page.clock.install(time=0)
            page.clock.pause_at(1000)
            yield match, page, lambda name: base_url + match.seat_url(name)

    return visiting


def waiting_player(match):
    return "Ben" if match.awaited == ["Ada"] else "Ada"


def hand_on(match):
    mover = match.awaited
    while match.awaited == mover:
        match.move_well()


def test_a_waiting_page_updates_itself(visit):
    with visit() as (match, page, url):
        page.goto(url(waiting_player(match)))
        expect(page.get_by_role("link", name="Reload")).to_be_hidden()
        entries = page.evaluate("history.length")
        hand_on(match)
        page.clock.run_for(3000)
        expect(page.get_by_role("heading", level=1)).to_have_text("It’s your turn")
        page.clock.run_for(60_000)
        assert page.evaluate("[fetches, history.length]") == [2, entries]


def test_it_never_replaces_typed_text(visit):
    with visit() as (match, page, url):
        page.goto(url(waiting_player(match)))
        page.get_by_label("Your message").fill("Good lu")
        page.get_by_label("Your message").blur()
        hand_on(match)
        page.clock.run_for(3000)
        expect(page.get_by_role("link", name="The match has moved on")).to_be_in_viewport()
        expect(page.get_by_label("Your message")).to_have_value("Good lu")
        page.get_by_role("link", name="The match has moved on").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("It’s your turn")
        expect(page.get_by_label("Your message")).to_have_value("Good lu")


def test_it_stops_while_the_tab_is_hidden_and_after_a_quarter_of_an_hour(visit):
    with visit() as (match, page, url):
        page.goto(url(waiting_player(match)))
        page.evaluate(HIDE, True)
        page.clock.run_for("10:00")
        assert page.evaluate("fetches") == 0
        page.evaluate(HIDE, False)
        page.clock.run_for("05:01")
        expect(page.get_by_role("link", name="Reload")).to_be_visible()
        page.clock.run_for("30:00")
        assert page.evaluate("fetches") == 1


def test_a_tap_shows_at_once_and_a_double_tap_counts_once(visit):
    with visit() as (match, page, url):
        page.goto(url(match.awaited[0]))
        entries, held = page.evaluate("history.length"), []
        page.route("**/*draft=*", lambda route: held.append(route))
        tile = page.locator(".board a:visible").first
        for _tap in range(2):
            tile.click()
        expect(tile).to_have_class("next tapped")
        (request,) = held
        request.continue_()
        expect(page.get_by_role("heading", level=1)).to_contain_text("Take the")
        assert page.evaluate("[fetches, history.length]") == [1, entries + 1]


def test_a_page_is_fetched_while_the_finger_is_down_and_shown_only_for_a_tap(visit):
    with visit() as (match, page, url):
        page.goto(url(match.awaited[0]))
        page.locator(".board a:visible").first.hover()
        with page.expect_response("**/*draft=*"):
            page.mouse.down()
        expect(page.get_by_role("heading", level=1)).to_have_text("It’s your turn")
        page.mouse.up()
        expect(page.get_by_role("heading", level=1)).to_contain_text("Take the")
        assert page.evaluate("fetches") == 1


def test_a_scroll_breaks_that_fetch_off_and_an_old_one_is_not_shown(visit):
    with visit() as (match, page, url):
        page.goto(url(match.awaited[0]))
        tile, held = page.locator(".board a:visible").first, []
        page.route("**/*draft=*", lambda route: held.append(route), times=1)
        with page.expect_request("**/*draft=*"):
            tile.dispatch_event("pointerdown")
        with page.expect_event("requestfailed"):
            tile.dispatch_event("pointercancel")
        with page.expect_response("**/*draft=*"):
            tile.dispatch_event("pointerdown")
        hand_on(match)
        page.clock.run_for(2000)
        tile.press("Enter")
        expect(page.get_by_role("heading", level=1)).to_contain_text("Waiting for")


def test_a_board_from_the_mail_can_be_tapped_at_once(visit):
    with visit() as (match, page, url):
        page.context.new_cdp_session(page).send("Animation.setPlaybackRate", {"playbackRate": 0})
        page.goto(url(match.awaited[0]))
        page.locator(".board a:visible").first.click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("Take the")
        page.get_by_role("link", name="Undo").press("Enter")
        expect(page.get_by_role("heading", level=1)).to_have_text("It’s your turn")
        expect(page.locator(".table")).to_have_css("pointer-events", "none")


def test_the_next_match_has_its_own_address(visit):
    with visit() as (match, page, url):
        name = waiting_player(match)
        other = match.world.start(name, "Cy")
        page.goto(own := url(name).replace(match.seat_url(name), other.seat_url(name)))
        page.goto(url(name))
        page.get_by_role("link", name="Next match").click()
        expect(page).to_have_url(own)


@pytest.mark.parametrize("game", all_games())
def test_a_whole_font_is_loaded_only_for_a_name_in_another_script(visit, game):
    with visit(game) as (match, page, url):
        address, asked = url("Ada"), []
        page.on("request", lambda request: asked.append(request.url))

        def fonts(name):
            match.world.change_player("Ben", name=name)
            page.goto(address)
            page.evaluate("document.fonts.ready")
            return sorted(set(re.findall("/(Pbem|Source)", " ".join(asked))))

        match.world.change_player("Ada", language="de")
        assert fonts("Zoë Wałęsa") == ["Pbem"]
        assert fonts("Дарья") == ["Pbem", "Source"]


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", "arrive"), ("reduce", "none")])
def test_pieces_that_changed_move_unless_motion_is_to_be_reduced(visit, motion, moves):
    with visit() as (match, page, url):
        page.emulate_media(reduced_motion=motion)
        page.goto(url(match.awaited[0]))
        page.locator(".board a:visible").first.click()
        expect(page.locator(".arrives").first).to_have_css("animation-name", moves)


@pytest.mark.parametrize("javascript", [False, True])
def test_a_new_screen_ignores_the_second_half_of_a_double_tap(visit, javascript):
    with visit(javascript=javascript) as (match, page, url):
        # The style sheet's time stands still, however slow this machine is.
        page.context.new_cdp_session(page).send("Animation.setPlaybackRate", {"playbackRate": 0})
        page.goto(f"{url(match.awaited[0])}?step={match.step}&draft=take+1")
        box, step = page.get_by_role("button", name="Confirm").bounding_box(), match.step
        middle = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
        hit = "at => document.elementFromPoint(...at).tagName"
        assert page.evaluate(hit, middle) != "BUTTON"
        page.evaluate("document.getAnimations().forEach(one => one.finish())")
        with page.expect_navigation():
            page.mouse.click(*middle)
        assert match.step == step + 1


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
@pytest.mark.parametrize("key", all_games())
def test_the_board_is_in_view_after_a_move_and_stays_put_in_looking_back(visit, key, viewport):
    with visit(key, viewport) as (match, page, url):
        for _move in range(20):
            match.move_well()
        page.goto(url(name := match.awaited[0]))
        with page.expect_navigation():
            page.locator("#moves button").last.click()
        board = page.locator(".board").bounding_box()
        assert (page.evaluate("scrollY"), 0 < board["y"] < 320) == (0, True)
        drawn = page.locator(".board svg:visible").bounding_box()
        assert drawn["width"] >= 0.65 * viewport["width"]

        page.goto(f"{url(name)}/history?board=1")
        places = set()
        for number in range(2, 10):
            page.get_by_label("One on").click()
            expect(page.get_by_role("heading", level=1)).to_contain_text(f"Board {number} ")
            places.add(page.locator(".board").bounding_box()["y"])
        assert len(places) == 1


@pytest.mark.parametrize("key", all_games())
def test_the_result_and_the_rematch_are_on_the_first_screen(visit, key):
    with visit(key) as (match, page, url):
        while match.awaited:
            match.move_well()
        page.goto(url("Ada"))
        for element in (page.locator("h1"), page.get_by_role("button", name="Ask for a rematch")):
            expect(element).to_be_in_viewport(ratio=1)
