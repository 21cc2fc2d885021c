"""A request has one session at a time, and no page is made while a lock is held."""

from contextlib import contextmanager

import pytest
from flask import before_render_template, request_started
from sqlalchemy import event
from sqlmodel import Session

from pbem.accounts.api_tokens import make_token
from pbem.db.engine import ABOUT, About
from tests.support.league import League
from tests.support.posts import POSTS
from tests.support.world import BASE_URL, address

pytestmark = pytest.mark.usefixtures("without_pictures")
SITE, MATCH, READING = "site", "match", "reading"


def kind_of(session):
    about = session.info.get(ABOUT)
    return READING if about is None else SITE if about == About() else MATCH


@contextmanager
def watched(world):
    """Yields a list with the sessions of each request. Fails on an overlap, or a page in a lock."""
    requests, faults = [], []

    def still_open():
        return [session for session in requests[-1] if session.in_transaction()]

    def begun(session, *_arguments):
        if still_open():
            faults.append("a second session")
        requests[-1].append(session)

    def rendering(_app, template, **_arguments):
        if any(kind_of(session) != READING for session in still_open()):
            faults.append(f"{template.name} within a lock")

    event.listen(Session, "after_begin", begun)
    try:
        with (
            request_started.connected_to(lambda _app: requests.append([]), world.app),
            before_render_template.connected_to(rendering, world.app),
        ):
            yield requests
    finally:
        event.remove(Session, "after_begin", begun)
    assert (faults, still_open()) == ([], [])


def kinds(requests):
    return [list(map(kind_of, sessions)) for sessions in requests]


@pytest.mark.parametrize("setting", [BASE_URL, ""])
def test_a_page_reads_all_that_it_shows_in_one_session(make_world, setting):
    world = make_world(PBEM_OPERATOR=address("Org"), PBEM_BASE_URL=setting)
    world.site.remember_base_url(BASE_URL)
    league, browser = League(world, 2), world.signed_in("Org")
    (match,) = league.matches()
    urls = ["/", "/settings", "/operator", "/tables", "/nowhere", match.seat_url("Ada")]
    urls += [league.url, f"{league.url}/organise", league.ruling_url(match)]
    with watched(world) as requests:
        for url in urls:
            browser.open(url)
    assert kinds(requests) == [[READING]] * len(urls)


@pytest.mark.parametrize(
    ("endpoint", "button", "sessions"),
    [
        ("seats.move_by_link", "", [MATCH]),
        ("seats.move_by_form", "", [MATCH]),
        ("seat_forms.say", "", [MATCH]),
        ("seat_forms.plan", "", [READING, MATCH]),
        ("seat_forms.mute", "", [SITE]),
        ("settings.change", "all", [SITE]),
        ("guests.decline", "", [MATCH, READING]),
        ("new_league.create", "", [READING, SITE]),
    ],
)
def test_a_post_holds_only_what_it_changes_and_reads_outside_that(
    world, endpoint, button, sessions
):
    post = POSTS[endpoint][button](world)
    with watched(world) as requests:
        assert post.page.browser.post(*post.filled()).status == 200
    assert kinds(requests)[0] == sessions


def test_a_refusal_is_shown_after_its_transaction_and_a_preview_needs_none(world):
    browser = world.signed_in("Ada")
    settings, new_league = browser.open("/settings"), browser.open("/leagues/new")
    with watched(world) as requests:
        assert settings.press("Save", name="").status == 422
        assert new_league.press("preview", name="Club", roster=address("Ben")).status == 200
    assert kinds(requests) == [[SITE, READING], [READING]]


def test_a_move_by_api_holds_only_its_match(world):
    match = world.start("Ada", "Ben", game="conquest")
    player = world.player(match.awaited[0])
    with world.site.db.writing() as session:
        headers = {"Authorization": f"Bearer {make_token(world.site, session, player, '')}"}
    url, body = f"/api/v1/matches/{match.id}/moves", {"step": match.step, "move": "stop"}
    with watched(world) as requests:
        assert world.app.test_client().post(url, json=body, headers=headers).status_code == 200
    assert kinds(requests) == [[MATCH]]


def test_a_forged_link_takes_no_lock(world):
    url = world.start("Ada", "Ben").seat_url("Ada").replace("/1-", "/01-")
    with watched(world) as requests:
        assert world.browser().post(f"{url}/mute").status == 404
    assert kinds(requests) == [[READING]]


def test_a_forged_key_takes_no_lock(world):
    url = f"/api/v1/matches/{world.start('Ada', 'Ben').id}/moves"
    forged = {"Authorization": f"Bearer 1-1-0-1-{'a' * 24}"}
    with watched(world) as requests:
        answer = world.app.test_client().post(url, json={}, headers=forged)
    assert (answer.status_code, answer.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert kinds(requests) == [[]]
