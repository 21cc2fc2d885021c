"""Which answers are compressed, and how long a browser keeps the static files."""

import gzip

import brotli
import pytest

from pbem.web import static_files
from tests.support.league import League
from tests.support.world import BASE_URL


def get(browser, url, encoding="gzip, br", **headers):
    url = url if url.startswith(BASE_URL) else BASE_URL + url
    with browser.client.get(url, headers={"Accept-Encoding": encoding, **headers}) as answer:
        answer.make_sequence()
        return answer


@pytest.mark.parametrize(("encoding", "library"), [("gzip", gzip), ("br", brotli)])
def test_a_board_and_all_that_has_no_secret_is_compressed(world, encoding, library):
    match, browser = world.start("Ada", "Ben"), world.signed_in("Ada")
    seat = browser.open(match.seat_url("Ada"))
    for url, words in {
        seat.url: b"your turn",
        world.mail("Ada").links("m")[0]: b"Not confirmed yet",
        seat.link("A page for spectators"): b"Waiting for",
        "/learn/baron": b"Baron",
        seat.soup.select_one("[rel=stylesheet]")["href"]: b"@font-face",
    }.items():
        answer = get(browser, url, encoding)
        assert (answer.content_encoding, "Accept-Encoding" in answer.vary) == (encoding, True)
        assert words in library.decompress(answer.data)
        assert words in get(browser, url, "identity").data


def test_a_page_that_the_cookie_opens_is_left_as_it_is(world):
    league = League(world, 2)
    for url in ("/", league.url):
        assert get(world.signed_in("Ada"), url).content_encoding is None
    assert get(world.browser(), league.url).content_encoding == "br"
    for browser, url in ((world.signed_in("Ada"), "/settings"), (world.browser(), "/sign-in")):
        assert b'name="csrf"' in get(browser, url).data


def test_a_compressed_page_holds_no_link_that_only_the_cookie_may_have(world):
    first, second = world.start("Ada", "Ben"), world.start("Ada", "Cy")
    first.move("Ada")
    browser = world.signed_in("Ada")
    page = browser.open(first.seat_url("Ada"))
    assert second.seat_url("Ada") not in page.response.text
    assert page.follow("Next match").url.endswith(second.seat_url("Ada"))
    for not_theirs in (2, 4, 99):
        led_to = browser.open(f"{first.seat_url('Ada')}/other?seat={not_theirs}")
        assert led_to.url.endswith(first.seat_url("Ada"))


def test_a_part_of_a_file_is_not_compressed(world):
    answer = get(world.browser(), f"{static_files.url_path()}/site.css", Range="bytes=0-999")
    assert answer.data == (static_files.FOLDER / "site.css").read_bytes()[:1000]


def test_a_static_file_is_kept_for_a_year_and_any_change_gives_it_a_new_address(
    world, tmp_path, monkeypatch
):
    kept = get(world.browser(), f"{static_files.url_path()}/match.js").cache_control
    assert (kept.max_age, kept.immutable) == (365 * 24 * 3600, True)
    (font := tmp_path / "own/fonts/a.woff2").parent.mkdir(parents=True)
    monkeypatch.setattr(static_files, "FOLDER", tmp_path / "own")
    addresses = set()
    for content in ("a", "b", "a"):
        font.write_text(content)
        addresses.add(static_files.url_path.__wrapped__())
    assert len(addresses) == 2
