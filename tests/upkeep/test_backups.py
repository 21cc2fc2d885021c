import gzip
import shutil
from datetime import timedelta
from itertools import count
from pathlib import Path

import pytest
from sqlalchemy import text

from pbem.db import schema
from pbem.db.archive import rows_in
from pbem.db.tables import Match
from pbem.errors import RefusedError
from pbem.settings import load_settings
from pbem.site import open_site
from pbem.upkeep.backups import back_up, back_up_daily, daily_backups, resting
from pbem.upkeep.consistency import check_all
from pbem.upkeep.restoring import restore
from tests.support.commands import pbem
from tests.support.databases import needs_sqlite_file, on_both_databases
from tests.support.league import League
from tests.support.world import START, address
from tests.support.world import Match as Played

KEPT = Path(__file__).parent / "format-1.pbem"


@pytest.fixture(params=["into sqlite", pytest.param("into postgresql", marks=pytest.mark.heavy)])
def restored(request, make_world, tmp_path):
    """Restores a file into a new site, whose clock shows `now`."""

    def make(file, now):
        url = request.getfixturevalue("cluster").new_database() if "post" in request.param else ""
        settings = {"PBEM_DATA": str(tmp_path / "new"), "PBEM_DATABASE_URL": url}
        restore(load_settings(settings), file, lambda: now)
        world = make_world(seed=2, **settings)
        world.now = now
        return world

    return make


@on_both_databases
def test_a_site_moves_with_its_links_and_the_gap_is_credited(world, restored, tmp_path):
    league, match = League(world, 2), world.start("Cy", "Dee", game="baron")
    mail = world.mail(match.awaited[0])
    world.skip(hours=1)
    deadline, before = match.deadline(match.awaited[0]), league.summary
    back_up(world.site, tmp_path / "site.pbem")
    late_comer = world.start("Eve", "bot").seat_url("Eve")

    match.world = league.world = world = restored(
        tmp_path / "site.pbem", world.now + timedelta(days=9)
    )
    assert match.deadline(match.awaited[0]) == deadline + timedelta(days=9)
    assert league.summary == before
    assert world.open(mail.links("m")[0]).press().heading == "Your turn is not finished"
    world.start("Flo", "bot")
    assert world.open(late_comer).status == 410
    assert not any(fault for _id, fault in check_all(world.site))


def test_the_kept_backup_opens_and_plays_on(restored):
    """Never make this file again: it stands for what people have stored."""
    world = restored(KEPT, START + timedelta(days=400))
    checked = dict(check_all(world.site))
    assert (len(checked), set(checked.values())) == (9, {None})
    for match in (Played(world, match_id) for match_id in checked):
        if match.awaited:
            assert match.move(match.awaited[0]).status == 200
    page = world.sign_in("Ada").open("/").follow("Tuesday Club")
    assert "Season 1 Ada" in page.text
    assert world.open(KEPT.with_suffix(".link").read_text().strip()).status == 200


def test_a_damaged_backup_or_a_site_in_use_changes_nothing(world, tmp_path):
    match, whole = world.start("Ada", "bot"), KEPT.read_bytes()
    with pytest.raises(RefusedError, match="not empty"):
        restore(world.site.settings, KEPT)
    assert match.page("Ada").status == 200
    empty = load_settings({"PBEM_DATA": str(tmp_path / "new")})
    lines = gzip.decompress(whole).splitlines(keepends=True)
    cut = (lines[:-2], lines[-1:], [b'{"pbem_backup": 1}\n', *lines[1:]])
    for content in (b"", b"hello", whole[:-200], *(gzip.compress(b"".join(c)) for c in cut)):
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(RefusedError, match="not a whole backup"):
            restore(empty, tmp_path / "bad")
    restore(empty, KEPT)
    assert [path.read_text() for path in empty.data.glob("secret-*")] == [empty.secret]


@on_both_databases
def test_a_running_site_is_not_restored_into(world):
    with pytest.raises(RefusedError, match="this site is running"):
        restore(world.site.settings, KEPT)
    world.site.db.close()
    restore(world.site.settings, KEPT)


def test_a_backup_needs_a_site_and_overwrites_none_of_its_files(tmp_path):
    assert "there is no site" in pbem("backup", tmp_path / "copy").err
    open_site(load_settings()).db.close()
    for name in ("pbem.sqlite3", "pbem.sqlite3-wal", "secret"):
        assert "part of the site itself" in pbem("backup", tmp_path / "data" / name).err


def test_a_week_of_daily_backups_is_kept_and_a_failure_is_mailed(make_world):
    world = make_world(PBEM_OPERATOR=address("Op"))
    settings = world.site.settings
    back_up_daily(world.site)
    assert daily_backups(settings) == []
    world.sign_in("Ada")
    for _half_day in range(18):
        back_up_daily(world.site)
        world.skip(hours=12)
    assert [path.stem[-2:] for path in daily_backups(settings)] == [
        f"{day:02}" for day in range(6, 13)
    ]
    shutil.rmtree(settings.backups)
    settings.backups.write_text("in the way")
    for _hour in range(2):
        back_up_daily(world.site)
    assert [mail.subject for mail in world.send()] == ["The daily backup failed: pbem"]


@needs_sqlite_file
def test_a_backup_is_made_before_a_migration(make_world, monkeypatch, tmp_path):
    make_world().start("Ada", "bot")
    old, migrations = schema.newest_revision(), shutil.copytree(schema._MIGRATIONS, tmp_path / "m")
    script = f"revision, down_revision = '9999', '{old}'\ndef upgrade(): pass"
    (migrations / "versions" / "9999_later.py").write_text(script)
    monkeypatch.setattr(schema, "_MIGRATIONS", migrations)
    (copy,) = make_world().site.settings.backups.iterdir()
    assert (copy.name, b"ada@" in gzip.decompress(copy.read_bytes())) == (
        f"before-leaving-schema-{old}.pbem",
        True,
    )


@on_both_databases
def test_a_wrong_secret_or_a_newer_schema_refuses_to_start(make_world, monkeypatch):
    world = make_world()
    with pytest.raises(RefusedError, match="not the secret"):
        make_world(PBEM_SECRET="another")
    for name, value in {**world.environment, "PBEM_SECRET": "another"}.items():
        monkeypatch.setenv(name, value)
    assert (pbem("adopt-secret", "--yes").status, pbem("check").status) == (0, 0)
    with world.site.db.writing() as session:
        session.exec(text("UPDATE alembic_version SET version_num = '9999'"))
    assert "upgrade pbem" in pbem("check").err


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ("UPDATE seat SET score = 99", "scores"),
        ("DELETE FROM log_entry WHERE step = 1", "other entries"),
        ("UPDATE match SET seed = 'x'", "not what its seed gives"),
        ("UPDATE turn SET ended_at = opened_at", "open turns"),
    ],
)
def test_check_names_a_match_that_disagrees_with_its_log(world, monkeypatch, change, fault):
    match = world.start("Ada", "Ben")
    monkeypatch.setattr("pbem.cli.upkeep.existing_site", lambda: world.site)
    assert pbem("check").status == 0
    with world.site.db.writing() as session:
        session.exec(text(change))
    outcome = pbem("check")
    assert (outcome.status, outcome.out.startswith(match.id), fault in outcome.out) == (
        1,
        True,
        True,
    )


@on_both_databases
def test_a_snapshot_can_be_damaged_or_thrown_away(world):
    match = world.start("Ada", "Ben", game="baron")
    moves = match.page(match.awaited[0]).moves
    for spoil in (lambda kept: kept[:12] + b"cos\nsystem\n(S'exit 1'\ntR.", lambda kept: None):
        with world.site.db.writing() as session:
            row = session.get(Match, match.id)
            row.snapshot = spoil(row.snapshot)
        assert match.page(match.awaited[0]).moves == moves


def test_the_daily_backup_rests_four_times_as_long_as_it_works(world, monkeypatch):
    world.start("Ada", "Ben")
    cpu, waits = count(), []
    monkeypatch.setattr("pbem.upkeep.backups.time.thread_time", lambda: next(cpu))
    back_up_daily(world.site, resting(waits.append))
    (file,) = daily_backups(world.site.settings)
    # Once after each line that is written, and after each batch that is read back.
    assert waits == [4] * (2 * len(rows_in(file)) + 2)
