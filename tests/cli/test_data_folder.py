"""Which commands may make a site, and whose its files are."""

import os
import shutil

import pytest

from pbem.upkeep.backups import back_up_daily, daily_backups
from tests.support.commands import ROOT, pbem
from tests.support.databases import on_both_databases

BACKUP = ROOT / "tests/upkeep/format-1.pbem"


@pytest.fixture
def usual_folder(monkeypatch, tmp_path):
    """pbem is installed outside a checkout, and PBEM_DATA is not set."""
    monkeypatch.delenv("PBEM_DATA")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    for module in ("pbem.settings.folder", "pbem.cli.startup"):
        monkeypatch.setattr(f"{module}.CHECKOUT", None)
    return tmp_path / "home" / "pbem"


@pytest.mark.parametrize(
    "command",
    [
        "adopt-secret --yes",
        "backup copy",
        "check",
        "clocks stop",
        "doctor",
        "league rerate",
        "match new baron ada@example.org bot",
        "player link ada@example.org",
        "receive",
        "site set name Club",
        "worker",
    ],
)
def test_a_command_that_finds_no_site_says_where_it_looked_and_makes_nothing(usual_folder, command):
    outcome = pbem(*command.split())
    assert outcome.status == (75 if command == "receive" else 1)
    assert f"no site at {usual_folder}" in outcome.err
    assert not usual_folder.parent.exists()


def test_a_restore_makes_the_site_that_the_others_then_find(usual_folder):
    assert pbem("restore", BACKUP).status == 0
    assert pbem("clocks", "stop").status == 0
    assert (usual_folder / "pbem.sqlite3").exists()


@pytest.mark.parametrize("command", [("clocks", "stop"), ("restore", BACKUP)])
def test_a_new_database_is_private_in_a_folder_that_is_not(tmp_path, command):
    (tmp_path / "data").mkdir(mode=0o755)
    assert pbem(*command).status == 0
    assert (tmp_path / "data/pbem.sqlite3").stat().st_mode & 0o777 == 0o600


def test_a_named_folder_gets_a_site(tmp_path):
    assert pbem("site", "set", "name", "Club").status == 0
    assert (tmp_path / "data" / "pbem.sqlite3").exists()


def test_a_site_with_only_its_operator_can_be_restored_into(monkeypatch):
    monkeypatch.setenv("PBEM_BASE_URL", "https://play.example.org")
    monkeypatch.setenv("PBEM_OPERATOR", "Op@example.org")
    assert pbem("player", "link", "Op@example.org").status == 0
    monkeypatch.setenv("PBEM_OPERATOR", "another@example.org")
    assert "not empty" in pbem("restore", BACKUP).err
    monkeypatch.setenv("PBEM_OPERATOR", "op@example.org")
    assert pbem("restore", BACKUP).status == 0


@on_both_databases
def test_a_site_with_only_its_operator_replaces_no_real_backup(make_world, monkeypatch, tmp_path):
    world = make_world(PBEM_OPERATOR="op@example.org")
    world.sign_in("Op")
    monkeypatch.setenv("PBEM_OPERATOR", "op@example.org")
    real = shutil.copy(BACKUP, tmp_path)
    assert "this site is empty" in pbem("backup", real).err
    assert [pbem("backup", tmp_path / "own").status for _night in range(2)] == [0, 0]
    back_up_daily(world.site)
    assert daily_backups(world.site.settings) == []


def test_what_a_command_makes_belongs_to_the_owner_of_the_folder(tmp_path):
    (data := tmp_path / "data").mkdir()
    (earlier := data / "notes").touch()
    owner = os.geteuid() or 65534  # Only root can make a file in another's folder.
    os.chown(data, owner, -1)
    assert pbem("restore", BACKUP).status == 0
    assert {path.stat().st_uid for path in data.iterdir() if path != earlier} == {owner}
    assert earlier.stat().st_uid == os.geteuid()
