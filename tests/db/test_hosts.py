"""Databases, zones and settings as hosts really have them."""

import zoneinfo
from datetime import timedelta

import pytest

from pbem.settings import load_settings
from pbem.upkeep.backups import back_up
from pbem.upkeep.consistency import check_all
from pbem.upkeep.restoring import restore
from tests.support.commands import pbem
from tests.support.databases import on_postgresql
from tests.support.league import League
from tests.support.postgresql import running_cluster


def use(world, file):
    match = League(world, 2).matches()[0]
    world.change_player("Ada", name="Zoë 李")
    world.send()
    assert match.deadline(match.awaited[0]) == world.now + timedelta(days=3)
    for _move in range(8):
        match.move_well()
    assert (world.player("Ada").name, set(dict(check_all(world.site)).values())) == (
        "Zoë 李",
        {None},
    )
    back_up(world.site, file)


def test_behind_pgbouncer(make_world, cluster, tmp_path):
    with cluster.behind_pgbouncer() as url:
        use(world := make_world(PBEM_DATABASE_URL=url), tmp_path / "site.pbem")
        world.site.db.close()
    with cluster.behind_pgbouncer() as url:
        restore(
            load_settings({"PBEM_DATA": str(tmp_path), "PBEM_DATABASE_URL": url}),
            tmp_path / "site.pbem",
        )


def test_in_sql_ascii_and_a_far_zone(make_world, cluster, tmp_path):
    url = cluster.new_database("ENCODING 'SQL_ASCII' TEMPLATE template0")
    cluster.sql(f"ALTER DATABASE {url.rpartition('/')[2]} SET timezone = 'Pacific/Kiritimati'")
    use(make_world(PBEM_DATABASE_URL=url), tmp_path / "site.pbem")


@pytest.mark.heavy
def test_with_tls_and_a_home_folder_that_cannot_be_read(make_world, tmp_path, monkeypatch):
    (tmp_path / "home").symlink_to(tmp_path / "home")  # Not even root gets into this one.
    with running_cluster() as cluster:
        cluster.offer_tls()
        url = cluster.new_database() + "?sslmode=require"
        monkeypatch.setenv("HOME", str(tmp_path / "home"))
        assert make_world(PBEM_DATABASE_URL=url).start("Ada", "bot").awaited == ["Ada"]


def test_a_database_that_is_read_only_for_a_while_gives_503(make_world, cluster):
    name = (url := cluster.new_database()).rpartition("/")[2]
    world = make_world(PBEM_DATABASE_URL=url)
    page = world.start("Ada", "Ben").page("Ada")
    cluster.sql(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    cluster.sql(
        f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'"
    )
    assert page.play(page.moves[0]).status == 503
    cluster.sql(f"ALTER DATABASE {name} RESET default_transaction_read_only")
    # The page that said so has opened a connection of its own, which is read-only too.
    assert [page.play(page.moves[0]).status for _try in range(2)][-1] == 200


def test_a_database_that_cannot_take_a_backup_says_why(cluster, tmp_path, monkeypatch):
    pbem("match", "new", "baron", "李 <li@example.org>", "bot")
    pbem("backup", tmp_path / "backup")
    cluster.sql("CREATE ROLE guest LOGIN")
    urls = {
        "not in UTF8": cluster.new_database("ENCODING 'LATIN1' TEMPLATE template0"),
        "permission denied": cluster.new_database().replace("pbem@", "guest@"),
    }
    for why, url in urls.items():
        monkeypatch.setenv("PBEM_DATABASE_URL", url)
        refused = pbem("restore", tmp_path / "backup")
        assert (refused.status, refused.err.count("\n"), why in refused.err) == (1, 1, True)


@on_postgresql
def test_a_database_whose_tables_are_gone_gives_503(make_world, cluster):
    world = make_world(PBEM_DATABASE_URL=cluster.new_database())
    with world.site.db.writing() as session:
        session.connection().exec_driver_sql("DROP SCHEMA public CASCADE")
    assert (world.open("/").status, world.health()[0]) == (503, 503)


def test_an_sqlite_that_is_too_old_is_named(monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 26, 0))
    assert "needs 3.34 or newer" in pbem("worker").err


def test_zones_come_from_the_package_that_we_pin():
    assert zoneinfo.TZPATH == ()
    assert zoneinfo.ZoneInfo("Europe/Kyiv")


def test_a_name_in_the_file_that_we_do_not_use_gets_a_warning(tmp_path, caplog):
    (tmp_path / "settings.env").write_text(
        "SSL_CERT_FILE=x\nPBEM_TICK=5s\nPBEM_SMPT_URL=x\nPBEM_SECRET_FILE="
    )
    load_settings({"PBEM_DATA": str(tmp_path)})
    assert [record.args for record in caplog.records] == [("PBEM_SMPT_URL",), ("SSL_CERT_FILE",)]
