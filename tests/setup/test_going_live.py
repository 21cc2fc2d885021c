"""From `pbem setup` to a move by reply, through Debian's Caddy and Dovecot."""

import json
import os
import re
import shlex
import ssl
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, HTTPSHandler, Request, build_opener

import pytest
from bs4 import BeautifulSoup

from tests.support.commands import ROOT, eventually, pbem, process
from tests.support.dovecot import listens
from tests.support.mail import free_port


@contextmanager
def running_caddy(program, caddyfile, home):
    """Yields its own certificate authority. Its log is in `home`."""
    home.mkdir()
    environment = {**os.environ, "HOME": home, "XDG_DATA_HOME": home, "XDG_CONFIG_HOME": home}
    adapted = subprocess.run([program, "adapt", "--config", caddyfile], capture_output=True)
    assert (adapted.returncode, b"warn" in adapted.stderr) == (0, False), adapted.stderr
    # The port of its admin API is the one thing that tests could not have to themselves.
    config = json.loads(adapted.stdout) | {"admin": {"disabled": True}}
    (home / "config.json").write_text(json.dumps(config))
    command = [program, "run", "--config", home / "config.json"]
    with (
        (home / "log").open("w") as log,
        subprocess.Popen(command, env=environment, stderr=log) as server,
    ):
        try:
            eventually(lambda: "certificate obtained" in (home / "log").read_text())
            yield home / "caddy/pki/authorities/local/root.crt"
        finally:
            server.terminate()


def set_up(smtp, base_url, *flags):
    answers = ["--base-url", base_url, "--name", "Tuesday Club", "--operator", "op@example.org"]
    mail = ["--mail-from", "play@example.org", "--smtp-url", f"smtp://127.0.0.1:{smtp.port}"]
    outcome = pbem("setup", "--yes", "--no-dns", *answers, *mail, *flags)
    assert outcome.status == 0, outcome.err
    return outcome


@pytest.mark.parametrize("path", ["", "/club/games"])
def test_the_whole_path(caddy, smtp, dovecot, tmp_path, path):
    smtp.forward = lambda raw: b"\nTo: play" in raw and dovecot.deliver(raw)
    data, outer, inner = tmp_path / "data", free_port(), free_port()
    base_url = f"https://localhost:{outer}{path}"
    link = set_up(smtp, base_url, "--imap-url", dovecot.url, "--port", inner).out.split()[-1]
    command = shlex.split(re.search("ExecStart=(.*)", (data / "pbem.service").read_text())[1])

    with running_caddy(caddy, data / "Caddyfile", tmp_path / "caddy") as authority:
        cookies = HTTPCookieProcessor()
        browser = build_opener(
            HTTPSHandler(context=ssl.create_default_context(cafile=authority)), cookies
        )

        def visit(url, form=None):
            request = Request(url, form and urlencode(form).encode(), {"Referer": url})
            with browser.open(request) as answer:
                return BeautifulSoup(answer, "html.parser")

        with process(*command[1:], PBEM_TICK="1s") as service:
            assert base_url in service.stderr.readline()
            visit(link, {tag["name"]: tag["value"] for tag in visit(link).select("input[name]")})
            assert [cookie.secure for cookie in cookies.cookiejar] == [True]
            assert "Tuesday Club" in visit(f"{base_url}/operator").text

            with pytest.raises(HTTPError, match="404"):
                visit(f"https://localhost:{outer}/elsewhere")

            (roster := tmp_path / "roster.csv").write_text("ada@example.org\nben@example.org")
            league = pbem("league", "new", "Winter", "conquest", "--roster", roster).out.strip()
            assert pbem("league", "start", league).status == 0
            (turn,) = eventually(lambda: [mail for mail in smtp.received if mail.kind == "turn"])
            assert "Conquest" in visit(turn.seat_link).text
            dovecot.deliver(turn.reply("stop"))
            assert eventually(lambda: [mail for mail in smtp.received if mail.kind == "answer"])

            assert pbem("setup", "--yes", "--no-dns", "--name", "Friday Club").status == 0
            assert "Friday Club" in visit(turn.seat_link).text
            service.terminate()
            assert service.wait() == 0

        if not path:  # Caddy waits ten seconds for pbem to come back.
            with pytest.raises(HTTPError, match="502"):
                visit(turn.seat_link)
            assert eventually(lambda: '"status":502' in (tmp_path / "caddy/log").read_text())
    assert turn.seat_link.rpartition("/")[2] not in (tmp_path / "caddy/log").read_text()


@pytest.mark.parametrize("flags", [(), ("--compose",)])
def test_a_public_site_gets_its_certificate_and_no_compression(caddy, smtp, tmp_path, flags):
    set_up(smtp, "spielbüro.example", *flags)
    command = [caddy, "adapt", "--config", tmp_path / "data/Caddyfile"]
    config = subprocess.run(command, capture_output=True, check=True, text=True).stdout
    (server,) = json.loads(config)["apps"]["http"]["servers"].values()
    assert (server["listen"], "automatic_https" in server) == ([":443"], False)
    assert server["routes"][0]["match"] == [{"host": ["xn--spielbro-c6a.example"]}]
    assert f'"dial":"{"pbem" if flags else "127.0.0.1"}:8000"' in config
    assert 'encode"' not in config


@pytest.mark.parametrize(
    ("arguments", "is_listening", "is_healthy"),
    [
        ("worker", False, True),
        ("serve --no-worker", True, True),
        ("serve --no-worker", False, False),
    ],
)
def test_the_containers_health_check(tmp_path, arguments, is_listening, is_healthy):
    port, line = free_port(), tmp_path / "cmdline"
    line.write_text("\0".join(["python", "pbem", *arguments.split(), ""]))
    check = re.search(r"(?s)HEALTHCHECK .*?CMD (.*?)\nENTRY", (ROOT / "Dockerfile").read_text())[1]
    check = check.replace("/proc/1/cmdline", str(line)).replace("8000", str(port))
    with process("-m", "pbem", "serve", "--no-worker", "--port", port * is_listening) as server:
        server.stderr.readline()
        assert listens(port) == is_listening
        path = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
        outcome = subprocess.run(check, shell=True, env=path, capture_output=True)
    assert (outcome.returncode == 0) == is_healthy
