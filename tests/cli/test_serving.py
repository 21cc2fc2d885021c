"""Real processes, on the real clock."""

import json
import os
import signal
import subprocess
import sys
import zipfile
from datetime import UTC, datetime
from unittest.mock import patch
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, Request, build_opener, urlopen

import pytest
from bs4 import BeautifulSoup
from sqlmodel import select

from pbem.cli.serving import announcement
from pbem.store.tables import RateLimitHit
from tests.support.commands import ROOT, eventually, pbem, process
from tests.support.mail import free_port
from tests.support.world import SENDER


def fetch(url, method="GET"):
    with urlopen(Request(url, method=method), timeout=60) as response:
        return response.read().decode()


def test_app_py_serves_and_times_out_with_nobody_looking(smtp):
    settings = {"PBEM_SMTP_URL": f"smtp://127.0.0.1:{smtp.port}", "PBEM_MAIL_FROM": SENDER}
    with process("app.py", "--port", 0, PBEM_TICK="1s", **settings) as server:
        base_url = server.stderr.readline().split()[3].rstrip(",")
        made = pbem(
            "match", "new", "rival-kings", "ada@example.org", "bot", "--clock=1s", "--misses=1"
        )
        eventually(lambda: any(mail.kind == "result" for mail in smtp.received))
        assert smtp.received[0].seat_link.startswith(base_url)
        assert "Bot Alder won" in fetch(smtp.received[0].seat_link)
        server.send_signal(signal.SIGTERM)
        assert server.wait(60) == 0
    assert json.loads(pbem("match", "show", made.out.strip()).out)["status"] == "over"


def test_a_move_wakes_the_sender_without_waiting_for_a_tick(smtp):
    settings = {"PBEM_SMTP_URL": f"smtp://127.0.0.1:{smtp.port}", "PBEM_MAIL_FROM": SENDER}
    pbem("match", "new", "rival-kings", "ada@example.org", "ben@example.org")
    with process("-m", "pbem", "serve", "--port", 0, PBEM_TICK="1d", **settings):
        eventually(lambda: len(smtp.received) == 2)
        first, second = smtp.received
        fetch(first.links("m")[0], "POST")
        fetch(second.links("m")[0], "POST")
        assert eventually(lambda: smtp.received[2:])[0].recipient == first.recipient


def test_a_wheel_serves_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "installed")
    home = {"PBEM_DATA": "", "XDG_DATA_HOME": str(tmp_path / "home")}
    with process("-m", "pbem", "serve", "--port", 0, cwd=tmp_path / "installed", **home) as server:
        first, _second, third = (server.stderr.readline() for _ in range(3))
        assert first.strip().endswith(str(tmp_path / "home" / "pbem"))
        assert "Play against bots" in fetch(third.strip())
        for path in ("/rules/rival-kings", "/static/site.css"):
            assert fetch(first.split()[3].rstrip(",") + path)


def test_a_taken_port_is_one_line(smtp):
    outcome = pbem("serve", "--port", smtp.port)
    assert outcome.status == 1
    assert "choose another --host or --port" in outcome.err


def test_a_remote_mail_server_with_loopback_links_gets_a_warning(make_world):
    site = make_world(PBEM_SMTP_URL="smtps://mail.example.org").site
    assert "nobody else can open" in " ".join(announcement(site, "http://127.0.0.1:8000"))
    assert "nobody else" not in " ".join(announcement(site, "https://play.example.org"))


@pytest.mark.parametrize(("proxy", "sender"), [("", "127.0.0.1"), ("127.0.0.1", "203.0.113.7")])
def test_forwarded_headers_count_only_from_a_trusted_proxy(world, proxy, sender):
    with process("-m", "pbem", "serve", "--port", 0, PBEM_TRUSTED_PROXY=proxy) as server:
        url = server.stderr.readline().split()[3].rstrip(",") + "/sign-in"
        browser = build_opener(HTTPCookieProcessor())
        csrf = BeautifulSoup(browser.open(url), "html.parser").find("input")["value"]
        form = urlencode({"csrf": csrf, "address": "ada@example.org"}).encode()
        browser.open(Request(url, form, {"X-Forwarded-For": "203.0.113.7"})).close()
    with world.site.db.reading() as session:
        assert f"sign-in-from:{sender}" in session.exec(select(RateLimitHit.key)).all()


def test_a_site_under_a_path_keeps_its_links_and_its_cookie_there(make_world):
    port = free_port()
    base_url = f"http://127.0.0.1:{port}/club/games"
    world = make_world(PBEM_BASE_URL=base_url)
    world.now = datetime.now(UTC)
    world.start("Ada", "bot")
    seat_link = world.mail("Ada").seat_link
    cookies = HTTPCookieProcessor()
    browser = build_opener(cookies)

    def visit(url, form=None):
        with browser.open(url, form and urlencode(form).encode()) as answer:
            return BeautifulSoup(answer, "html.parser")

    with process("-m", "pbem", "serve", "--port", port, **world.environment) as server:
        server.stderr.readline()
        with patch.dict(os.environ, world.environment):
            link = pbem("player", "link", "ada@example.org").out.strip()
        fields = {field["name"]: field["value"] for field in visit(link).select("input[name]")}
        pages = [visit(link, fields), visit(base_url), visit(seat_link)]
        assert fetch(f"http://127.0.0.1:{port}/livez") == "ok\n"
    assert pages[1].h1.text == "My matches"
    assert [cookie.path for cookie in cookies.cookiejar] == ["/club/games"]
    urls = (
        tag.get(name, "") for page in pages for tag in page() for name in ("href", "src", "action")
    )
    assert {url[:12] for url in urls if url.startswith("/")} == {"/club/games/"}


def test_the_first_releases_cookie_for_the_whole_host_is_dropped(make_world):
    app = make_world(PBEM_BASE_URL="http://localhost/club").app
    own = app.session_interface.get_signing_serializer(app).dumps({"csrf": "x"})
    for wider, is_dropped in ((own, True), ("another-sites", False)):
        headers = {"Cookie": f"pbem={own}; pbem={wider}"}
        answer = app.test_client(use_cookies=False).get("/livez", headers=headers)
        assert any("Path=/;" in f"{c};" for c in answer.headers.getlist("Set-Cookie")) == is_dropped
