import logging

import pytest
from sqlmodel import select

from pbem.cli.startup import RedactingFormatter
from pbem.db.tables import LogEntry, Player
from pbem.db.tokens import Purpose
from tests.support.world import BASE_URL, address


def test_pages_are_kept_from_caches_referers_and_frames(world):
    world.start("Ada", "Ben")
    mail = world.mail("Ada")
    for url in ("/", "/nowhere", mail.seat_link, mail.links("m")[0]):
        page = world.open(url)
        headers = page.response.headers
        assert (headers["Cache-Control"], headers["Referrer-Policy"]) == ("no-store", "no-referrer")
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert "unsafe" not in headers["Content-Security-Policy"]
        assert not page.soup.select("[style], style, script:not([src])")


@pytest.mark.parametrize("url", ["/settings", "/matches/new", "/sign-out", "/sign-in", "/welcome"])
def test_a_cookie_form_needs_its_csrf_token(world, url):
    browser = world.sign_in("Ada")
    browser.open("/settings")
    for token in ({}, {"csrf": "gueßed"}):
        assert browser.post(url, {"name": "Eve", "zone": "UTC", **token}).status == 400
    assert browser.open("/settings").value("name") == "Ada"


def test_an_oversized_request_is_refused(world):
    match = world.start("Ada", "Ben")
    data = {"step": 2, "move": match.page("Ada").moves[0], "padding": "x" * 300_000}
    page = world.browser().post(world.mail("Ada").seat_link, data)
    assert (page.status, len(match.awaited)) == (413, 2)
    assert "256 KB" in page.text


def test_links_never_come_from_the_requests_host(world):
    browser = world.browser()
    browser.base_url = "http://evil.example"
    browser.open("/sign-in").press(address=address("Ada"))
    assert world.mail("Ada").links("in")[0].startswith(BASE_URL)


def test_a_fault_is_logged_without_the_token(world, caplog, monkeypatch):
    match = world.start("Ada", "Ben")
    link = world.mail("Ada").seat_link
    with world.site.db.writing() as session:
        session.get(LogEntry, (match.id, 0)).body = {}
    away = world.mail("Ada").link("I’m away")
    monkeypatch.setattr("pbem.web.account.vacation.render_template", None)
    assert (world.open(link).status, world.open(away).status) == (503, 500)
    assert "GET /away/<token> failed" in caplog.text
    assert f"match {match.id} is set aside" in caplog.text
    assert (link[-24:] in caplog.text, away[-24:] in caplog.text) == (False, False)


@pytest.mark.parametrize("purpose", Purpose)
def test_the_log_shows_no_kind_of_token(world, purpose):
    world.sign_in("Ada")
    with world.site.db.reading() as session:
        token = world.site.signer.sign(purpose, session.exec(select(Player)).one(), 7)
    record = logging.makeLogRecord({"msg": "Serving %s failed", "args": (f"/{purpose}/{token}",)})
    assert RedactingFormatter().format(record) == "Serving … failed"


def test_health(world):
    assert world.open("/healthz").status == 200
