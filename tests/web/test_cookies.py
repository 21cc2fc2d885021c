"""Where the session's cookie goes, and what it takes to be signed in by it."""

import pytest

from pbem.web.static_files import url_path
from tests.support.world import BASE_URL


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        (f"{url_path()}/site.css", {}, 200),
        (f"{url_path()}/site.css", {"Range": "bytes=0-9"}, 206),
        (f"{url_path()}/site.css", {"If-None-Match": "*"}, 304),
    ],
)
def test_what_may_be_cached_neither_sets_nor_varies_on_a_cookie(world, path, headers, status):
    with world.sign_in("Ada").client.get(BASE_URL + path, headers=headers) as answer:
        assert (answer.status_code, answer.cache_control.public) == (status, True)
        assert "Set-Cookie" not in answer.headers
        assert "Cookie" not in answer.vary


@pytest.mark.parametrize(
    "path", ["/", "/robots.txt", f"{url_path()}/gone.css", "/api/v1/openapi.json"]
)
def test_any_other_answer_renews_the_sign_in_and_is_never_cached(world, path):
    with world.sign_in("Ada").client.get(BASE_URL + path) as answer:
        assert answer.headers["Cache-Control"] == "no-store"
        assert "Expires=" in answer.headers["Set-Cookie"]


def test_a_cookie_without_its_players_nonce_is_signed_out(world):
    browser = world.signed_in("Ada")
    world.change_player("Ada", nonce="")
    with browser.client.session_transaction(base_url=BASE_URL) as cookie:
        cookie["player"] = cookie["player"][:2]
    assert browser.open("/settings").heading == "Sign in"


def test_the_cookies_own_csrf_value_is_no_token(world):
    page = world.signed_in("Ada").open("/settings")
    with page.browser.client.session_transaction(base_url=BASE_URL) as cookie:
        unsigned = cookie["csrf"]
    assert page.press("Save", name="Eve", csrf=unsigned).status == 400
