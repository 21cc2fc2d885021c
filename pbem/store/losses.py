"""Noticing that a site's database has been lost, and saying how to get it back."""

from contextlib import suppress
from pathlib import Path

from sqlalchemy import make_url

from pbem.store.database import Database, sqlite_file
from pbem.store.errors import SettingError
from pbem.store.settings import Settings

_MARK = "has-run"


def has_run(settings: Settings) -> bool:
    """Return whether the data folder shows that a site has run on the database that is set."""
    with suppress(FileNotFoundError):
        return (settings.data / _MARK).read_text() == _place(settings)
    return _place(settings) == "pbem.sqlite3" and newest_backup(settings) is not None


def note_run(settings: Settings) -> None:
    with suppress(OSError):  # A folder that cannot be written only goes without this guard.
        (settings.data / _MARK).write_text(_place(settings))


def newest_backup(settings: Settings) -> Path | None:
    return max(settings.backups.glob("*.pbem"), key=lambda path: path.stat().st_mtime, default=None)


def lost(settings: Settings) -> SettingError:
    if not has_run(settings):
        where = sqlite_file(settings.database_url) or _place(settings)
        return SettingError(f"there is no site at {where}: check PBEM_DATA and PBEM_DATABASE_URL")
    return SettingError(
        f"a site has run here, but its database ({_place(settings)}) is missing or empty: "
        f"{_way_back(settings)}. To begin anew instead, point PBEM_DATA at a new folder"
    )


def require_sound(settings: Settings, db: Database, cure: str = "") -> None:
    if damage := db.damage():
        raise SettingError(
            f"the database is damaged ({damage}): move {sqlite_file(settings.database_url)}* "
            f"to another folder, and {cure or _way_back(settings)}"
        )


def _way_back(settings: Settings) -> str:
    if newest := newest_backup(settings):
        return f"run `pbem restore {newest}`, which is the newest backup here"
    return "run `pbem restore FILE` with your newest backup"


def _place(settings: Settings) -> str:
    """Return which database is set, in words that outlast a moved folder or a new password."""
    if file := sqlite_file(settings.database_url):
        return file.name if file.parent == settings.data else str(file)
    url = make_url(settings.database_url)
    return f"{url.host}:{url.port}/{url.database}"
