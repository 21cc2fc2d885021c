"""Real processes, on the real clock."""

import json
import os
import resource
import signal
import socket
import subprocess
import sys
import zipfile
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime
from http.client import HTTPConnection
from unittest.mock import patch
from urllib.parse import unquote, urlencode
from urllib.request import HTTPCookieProcessor, Request, build_opener, urlopen

import pytest
from bs4 import BeautifulSoup
from sqlmodel import select

from pbem.cli.http_server import LARGEST_BODY
from pbem.cli.serving import announcement
from pbem.db.tables import RateLimitHit
from pbem.web.static_files import url_path
from tests.support.commands import ROOT, eventually, pbem, process
from tests.support.mail import free_port
from tests.support.servers import Server
from tests.support.world import BASE_URL, SENDER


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
        for path in ("/rules/rival-kings", f"{url_path()}/site.css"):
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


@pytest.mark.parametrize("path", ["/club/games", "/spielb%C3%BCro"])
def test_a_site_under_a_path_keeps_its_links_and_its_cookie_there(make_world, path):
    port = free_port()
    base_url = f"http://127.0.0.1:{port}{path}"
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
    assert [cookie.path for cookie in cookies.cookiejar] == [path]
    urls = (
        tag.get(name, "") for page in pages for tag in page() for name in ("href", "src", "action")
    )
    prefix = f"{unquote(path)}/"
    assert {url[: len(prefix)] for url in urls if url.startswith("/")} == {prefix}


def serve_with_open_files(soft, hard):
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_NOFILE, ({soft}, {hard}))"
    return "-c", f"{limit}; from pbem.cli import main; main()", "serve"


@pytest.fixture
def open_idle_connections():
    limits = soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
    with ExitStack() as stack:
        yield lambda port, count: [
            stack.enter_context(socket.create_connection(("127.0.0.1", port), 60))
            for _ in range(count)
        ]
    resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def test_a_thousand_idle_connections_hold_nobody_up(world, open_idle_connections):
    program = serve_with_open_files(soft=1024, hard=4096)
    with Server(world.environment, "--no-worker", program=program) as server:
        oldest, *_others = open_idle_connections(server.ready().port, 1000)
        assert server.ask("GET", "/")[0] == 200
        # The visitor did not have to wait until one of them was closed.
        oldest.sendall(b"GET /livez HTTP/1.1\r\nHost: a\r\n\r\n")
        assert oldest.recv(100).startswith(b"HTTP/1.1 200")


def test_idle_connections_give_way_where_open_files_are_few(world, open_idle_connections):
    program = serve_with_open_files(soft=256, hard=256)
    with Server(world.environment, "--no-worker", program=program) as server:
        oldest, *_others = open_idle_connections(server.ready().port, 150)
        assert server.ask("GET", "/")[0] == 200
        assert oldest.recv(1) == b""


def test_a_request_that_is_too_large_or_broken_is_refused(world):
    def status(request):
        with socket.create_connection(("127.0.0.1", server.port), 60) as connection:
            with suppress(ConnectionError):  # It may be refused before it has all been sent.
                connection.sendall(request.encode())
            return int(connection.recv(100).split()[1])

    get, post = "GET /livez HTTP/1.1\r\nHost: a\r\n", "POST /s/a HTTP/1.1\r\nHost: a\r\n"
    chunked = f"{post}Transfer-Encoding: chunked\r\n\r\n"
    with Server(world.environment, "--no-worker") as server:
        server.ready()
        assert status(f"\r\n{get}\r\n") == 200
        assert status(f"{get}Cookie: {'a' * 32_000}\r\n\r\n") == 200
        assert status(f"{get}Cookie: {'a' * 33_000}\r\n\r\n") == 431
        assert status(f"{post}Content-Length: {LARGEST_BODY}\r\n\r\n") == 413
        assert status(chunked + "1\r\na\r\n" * 20_000 + "0\r\n\r\n") == 404
        assert status(chunked + "1\r\na\r\n" * 20_001 + "0\r\n\r\n") == 413
        assert status(chunked + "1" * 100_000) == 431
        assert status(chunked.replace("1.1", "1.0") + "0\r\n\r\n") == 400
        assert status("GET a://111 x\r\n\r\n") == 400
        assert status(f"{get}A:   \x01\r\n\r\n") == 400
        assert status(f"{get}A:{' ' * 1000}b\r\n\r\n") == 400


def test_each_request_on_a_connection_is_checked(world):
    with Server(world.environment, "--no-worker") as server:
        connection = HTTPConnection("127.0.0.1", server.ready().port, timeout=60)
        statuses = []
        for blanks in (1, 1, 1000):
            connection.request("GET", "/livez", body=" " * 2000, headers={"A": f"a{' ' * blanks}b"})
            with connection.getresponse() as answer:
                answer.read()
                statuses.append(answer.status)
    assert statuses == [200, 200, 400]


def test_sigterm_finishes_the_requests_that_run_and_those_that_wait_for_a_thread(world):
    match = world.start("Ada", "Ben")
    say = match.seat_url("Ada").removeprefix(BASE_URL) + "/say"
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    with Server(world.environment, "--no-worker") as server, ExitStack() as stack:

        def post(number):
            connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
            connection.request("POST", say, f"text=Hello+{number}", form)
            return stack.enter_context(closing(connection))

        server.ready()
        with world.site.db.writing():  # Every post has to wait for this.
            posts = [post(0)]
            assert server.ask("GET", "/livez")[0] == 200
            posts += map(post, range(1, 12))
            server.child.send_signal(signal.SIGTERM)
            with pytest.raises(subprocess.TimeoutExpired):
                server.child.wait(1.5)
        assert [connection.getresponse().status for connection in posts] == [303] * 12
        assert server.child.wait(60) == 0
    assert len(world.dump()["chat_message"]) == 12
