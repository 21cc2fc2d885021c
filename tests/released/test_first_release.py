"""What the first release made still works. Never make the files in this folder again.

`site.pbem` is its backup of a site, `site.json` has the links and the cookie that it gave out, and
`games.zip` has its games' folders.
"""

import json
import subprocess
import sys
import zipfile
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from pbem.mail.incoming.receiving import receive
from pbem.matches.checking import check_all
from pbem.store.archive import load_rows, read_archive
from pbem.store.database import Database
from pbem.store.schema import revision_of, upgrade
from pbem.store.settings import load_settings
from pbem.upkeep.restoring import restore
from tests.support.commands import ROOT, pbem
from tests.support.world import BASE_URL, SENDER, Match

HERE = Path(__file__).parent
GIVEN_OUT = json.loads((HERE / "site.json").read_text())
THEN = datetime.fromisoformat(GIVEN_OUT["now"])
WITHIN_THAT_YEAR = int(datetime.fromisoformat("2027-01-01T00:00Z").timestamp())
WITH_OLD_GAMES = """
import sys
import pbem.games
pbem.games.__path__[:] = [sys.argv.pop(1)]
from pbem.cli import main
from pbem.games import all_games
from pbem.mail.outgoing.outbox import send_due
from pbem.store.settings import load_settings
from pbem.store.site import open_site
from pbem.web import create_app

site = open_site(load_settings())
for key in all_games():
    for arguments in (["match", "new", key, "ada@example.org", "bot"], ["check"]):
        try:
            main(arguments)
        except SystemExit as stop:
            assert not stop.code
    assert create_app(site).test_client().get(f"/rules/{key}").status_code == 200
send_due(site)
print(sys.modules["pbem.games.baron"].__file__)
"""


@pytest.fixture
def world(make_world, database_url, tmp_path):
    settings = {"PBEM_DATA": str(tmp_path / "data"), "PBEM_DATABASE_URL": database_url}
    restore(load_settings(settings), HERE / "site.pbem", lambda: THEN)
    world = make_world(seed=2)
    world.now = THEN
    return world


def test_its_data_is_whole_under_the_new_names_and_its_links_work(world):
    match = Match(world, GIVEN_OUT["match"])
    assert {fault for _id, fault in check_all(world.site)} == {None}
    assert match.deadline("Ada") == datetime.fromisoformat(GIVEN_OUT["deadline"])
    assert match.seat("Eve")["left"]
    page = world.open(GIVEN_OUT["seat"])
    assert "Eve: Good luck" in page.text
    assert "Credited 3 hours" in page.text
    assert "Pauses before your deadline 1 day 21 hours" in page.text
    assert "Ada: Thanks" in page.press("Say it", text="Thanks").text
    world.sweep()
    standings = world.open(f"/leagues/{GIVEN_OUT['league']}").soup.select(".standings b")
    assert [points.get_text() for points in standings] == ["2", "1", "0"]

    for link in ("move", "invitation", "sign_in", "away", "unsubscribe"):
        assert world.open(GIVEN_OUT[link]).press().status == 200, link
    for link in ("member", "watch"):
        assert world.open(GIVEN_OUT[link]).status == 200, link
    reply = f"To: {GIVEN_OUT['reply_to']}\r\n\r\nsay Hello".encode()
    receive(world.site, reply)
    assert "Ada: Hello" in match.page("Dee").text
    key = {"Authorization": f"Bearer {GIVEN_OUT['api_key']}"}
    assert world.app.test_client().get("/api/v1/turns", headers=key).status_code == 200


def test_a_page_that_it_left_open_can_be_posted_with_its_cookie(world, monkeypatch):
    # The cookie was signed by the real clock, and lasts a year.
    monkeypatch.setattr(
        "itsdangerous.TimestampSigner.get_timestamp", lambda _self: WITHIN_THAT_YEAR
    )
    browser = world.browser()
    browser.client.set_cookie("pbem", GIVEN_OUT["cookie"], domain="play.example.org")
    page = browser.post("/settings", {"csrf": GIVEN_OUT["csrf"], "name": "Adele"})
    assert page.value("name") == "Adele"


def test_a_wrong_secret_leaves_its_database_as_it_is_until_that_is_adopted(tmp_path, monkeypatch):
    heading, items = read_archive(HERE / "site.pbem")
    with closing(Database(load_settings().database_url)) as db:
        with db.writing() as session:
            upgrade(session.connection(), heading.revision)
            load_rows(session.connection(), items)
        assert "not the secret" in pbem("check").err
        with db.reading() as session:
            assert revision_of(session.connection()) == "0001"
    assert (pbem("adopt-secret", "--yes").status, pbem("check").status) == (0, 0)
    monkeypatch.setenv("PBEM_DATA", str(tmp_path / "new"))
    assert pbem("restore", tmp_path / "data/backups/before-leaving-schema-0001.pbem").status == 0


@pytest.mark.parametrize("place", ["games", "packages"])
def test_its_games_play_from_their_folders_as_they_were(
    tmp_path, smtp, monkeypatch, packages, place
):
    zipfile.ZipFile(HERE / "games.zip").extractall(tmp_path / place)
    for folder in list(packages.folder.iterdir()):
        packages.install(folder.name, key=folder.name.replace("_", "-"))
    monkeypatch.setenv("PYTHONPATH", str(packages.folder))
    monkeypatch.setenv("PBEM_BASE_URL", BASE_URL)
    monkeypatch.setenv("PBEM_SMTP_URL", f"smtp://127.0.0.1:{smtp.port}")
    monkeypatch.setenv("PBEM_MAIL_FROM", SENDER)
    command = [sys.executable, "-c", WITH_OLD_GAMES, tmp_path / "games"]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.stdout.splitlines()[-1].startswith(str(tmp_path)), run.stderr
    assert [len(mail.pictures) for mail in smtp.received] == [1, 1, 1]
