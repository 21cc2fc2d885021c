"""The README's commands, as real processes."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, build_opener

from bs4 import BeautifulSoup

from pbem.games import all_games
from pbem.settings import GivenValues, settings_from
from tests.support.commands import ROOT, eventually

README = (ROOT / "README.md").read_text()
LINK = re.compile(r'(?:\]\(|src=")(?!http)([\w./-]*)#?([\w-]*)')


@contextmanager
def making(target):
    """Yields the lines that it prints, and ends it as Ctrl+C would."""
    # However old it is, make must not rebuild the environment that these tests are running in.
    command = ["make", "--silent", "--assume-old=.venv/ready", target, "ARGS=--port 0"]
    with subprocess.Popen(
        command, cwd=ROOT, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as child:
        try:
            yield child.stderr
        finally:
            os.killpg(child.pid, signal.SIGINT)
            child.stderr.read()


def link_in(lines, part):
    return next(line.split()[-1] for line in lines if part in line)


def visit(browser, url, **form):
    with browser.open(url, urlencode(form).encode() or None) as response:
        return BeautifulSoup(response, "html.parser")


def test_these_are_all_its_commands():
    assert re.findall(r"(?m)^make (\w+)", README) == ["run", "demo", "test"]


def test_make_run_leads_to_a_turn_mail():
    browser = build_opener(HTTPCookieProcessor())
    with making("run") as lines:
        csrf = visit(browser, inbox := link_in(lines, "/mailbox/")).input["value"]
        visit(browser, inbox, csrf=csrf, game="rival-kings", name="Ada")
        assert eventually(lambda: "Your turn 1" in visit(browser, inbox).text)


def test_make_demo_has_a_league_in_mid_season_and_a_turn_in_each_game(tmp_path):
    browser = build_opener(HTTPCookieProcessor())
    with making("demo") as lines:
        sign_in, inbox = link_in(lines, "/in/"), link_in(lines, "/mailbox/")
        home = visit(browser, sign_in, csrf=visit(browser, sign_in).input["value"])
        league = visit(browser, urljoin(sign_in, home.select_one("a[href^='/leagues/']")["href"]))
        assert "Tuesday Club" in league.h1.text
        assert league.select("a[href*='/watch/']")
        for game in all_games().values():
            assert eventually(lambda game=game: game.title in visit(browser, inbox).text)
    assert not (tmp_path / "data").exists()


def test_the_manual_lists_the_settings_that_there_are(tmp_path):
    settings_from(tmp_path, given := GivenValues({}))
    listed = set(re.findall(r"PBEM_\w+", (ROOT / "docs/settings.md").read_text()))
    assert listed == {"PBEM_DATA", *(name.removesuffix("_FILE") for name in given.asked_for)}


def test_every_link_in_the_manual_leads_somewhere():
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        for path, anchor in LINK.findall(page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
