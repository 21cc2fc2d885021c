import os

import pytest
from hypothesis import settings

from tests.support.chromium import launched_chromium
from tests.support.dovecot import running_dovecot
from tests.support.mail import running_smtp_server
from tests.support.world import World

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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


@pytest.fixture
def smtp():
    with running_smtp_server() as server:
        yield server


@pytest.fixture
def make_world(tmp_path, smtp):
    worlds = []

    def make(**settings):
        worlds.append(World(tmp_path / "data", smtp, **settings))
        return worlds[-1]

    yield make
    for world in worlds:
        world.site.db.close()


@pytest.fixture
def world(make_world):
    return make_world()


@pytest.fixture
def dovecot():
    with running_dovecot() as mailbox:
        yield mailbox


@pytest.fixture(scope="session")
def chromium():
    with launched_chromium() as browser:
        yield browser
