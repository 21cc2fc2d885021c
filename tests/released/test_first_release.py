"""What the first release made still works. Never make the files in this folder again.

`site.pbem` is its backup of a site, and `site.json` has the links that it gave out.
"""

import json
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from pbem.db.archive import load_rows, read_archive
from pbem.db.engine import Database
from pbem.db.schema import revision_of, upgrade
from pbem.mail.incoming.receiving import receive
from pbem.settings import load_settings
from pbem.upkeep.consistency import check_all
from pbem.upkeep.restoring import restore
from tests.support.commands import pbem
from tests.support.databases import on_both_databases
from tests.support.world import Match

HERE = Path(__file__).parent
GIVEN_OUT = json.loads((HERE / "site.json").read_text())
THEN = datetime.fromisoformat(GIVEN_OUT["now"])


@pytest.fixture
def world(make_world, database_url, tmp_path):
    settings = {"PBEM_DATA": str(tmp_path / "data"), "PBEM_DATABASE_URL": database_url}
    restore(load_settings(settings), HERE / "site.pbem", lambda: THEN)
    world = make_world(seed=2)
    world.now = THEN
    return world


@on_both_databases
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


def test_a_wrong_secret_leaves_its_database_as_it_is_until_that_is_adopted(tmp_path, monkeypatch):
    heading, items = read_archive(HERE / "site.pbem")
    (tmp_path / "data").mkdir()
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
