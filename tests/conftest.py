import gc
import os

import pytest
from hypothesis import settings

from tests.support import savings
from tests.support.chromium import launched_chromium
from tests.support.databases import put_migrated_sqlite
from tests.support.dovecot import running_dovecot
from tests.support.lock_audit import audited
from tests.support.mail import running_smtp_server
from tests.support.packages import Packages
from tests.support.postgresql import running_cluster
from tests.support.world import World

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--postgresql", action="store_true", help="run on PostgreSQL what would run on SQLite"
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "heavy: a drill, or needs a program other than Python")


def pytest_itemcollected(item):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    needs_a_program = {"caddy", "chromium", "cluster", "dovecot"} & set(item.fixturenames)
    if needs_a_program or parameters.get("database_url") == "postgresql":
        item.add_marker("heavy")


def pytest_collection_modifyitems(items):
    # The long ones go first, so that no worker is left alone with them at the end.
    items.sort(key=lambda item: item.path.parent.name != "whole")
    # Looking for garbage, above all in the imported libraries, would take much of the time.
    gc.freeze()
    gc.set_threshold(50_000, 50, 50)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI skips nothing: {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def _no_settings_from_outside(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("PBEM_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PBEM_DATA", str(tmp_path / "data"))


@pytest.fixture(autouse=True)
def lock_breaches():
    with audited() as breaches:
        yield breaches
    assert breaches == []


@pytest.fixture(autouse=True, scope="session")
def _each_picture_drawn_once():
    with savings.each_picture_drawn_once():
        yield


@pytest.fixture(autouse=True)
def _engines_reused():
    with savings.engines_reused():
        yield


@pytest.fixture
def without_pictures(monkeypatch):
    """For tests that are not about a mail's board. Its scene is made, but not painted or sent."""
    monkeypatch.setattr("pbem.mail.letters.match_parts.to_png", lambda _scene: b"a picture")


@pytest.fixture
def smtp():
    with running_smtp_server() as server:
        yield server


@pytest.fixture(scope="session")
def cluster():
    with running_cluster() as started:
        yield started


@pytest.fixture
def database_url(request, tmp_path, monkeypatch):
    """Empty for SQLite, which then takes its usual place. Commands find the same database."""
    default = "postgresql" if request.config.getoption("postgresql") else "sqlite"
    if getattr(request, "param", default) == "postgresql":
        url = request.getfixturevalue("cluster").emptied_database()
        monkeypatch.setenv("PBEM_DATABASE_URL", url)
        return url
    put_migrated_sqlite(tmp_path / "data")
    return ""


@pytest.fixture
def make_world(tmp_path, smtp, database_url):
    worlds = []

    def make(**settings):
        worlds.append(
            World(tmp_path / "data", smtp, **{"PBEM_DATABASE_URL": database_url, **settings})
        )
        return worlds[-1]

    yield make
    for world in worlds:
        world.site.db.close()


@pytest.fixture
def world(make_world):
    return make_world()


@pytest.fixture
def packages(tmp_path, monkeypatch):
    (folder := tmp_path / "packages").mkdir()
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    yield (installed := Packages(folder))
    installed.forget()


@pytest.fixture
def dovecot():
    with running_dovecot() as mailbox:
        yield mailbox


@pytest.fixture(scope="session")
def chromium():
    with launched_chromium() as browser:
        yield browser
