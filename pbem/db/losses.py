"""Noticing that a site's database has been lost, and saying how to get it back."""

from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection, column, func, inspect, select, table, true

from pbem.db.archive import rows_in
from pbem.db.engine import Database, sqlite_file
from pbem.db.schema import newest_revision, revision_of
from pbem.db.tables import Row
from pbem.errors import RefusedError, SettingError
from pbem.settings import Settings
from pbem.times import system_time

_MARKER_FILE = "has-run"


def is_folder_used(settings: Settings) -> bool:
    """Return whether the data folder shows that a site has run in it."""
    return (settings.data / _MARKER_FILE).exists() or any(settings.backups.glob("*.pbem"))


def mark_folder_as_used(settings: Settings) -> None:
    with suppress(OSError):  # A folder that cannot be written only goes without this guard.
        (settings.data / _MARKER_FILE).touch()


def is_empty(connection: Connection, settings: Settings) -> bool:
    """Return whether the site, of any revision, has nothing but what `pbem setup` gives it."""
    others = func.lower(column("address")) != (settings.operator or "").lower()
    wanted = {"match": true(), "league": true(), "player": others}
    return not any(
        connection.scalar(select(true()).select_from(table(name)).where(wanted[name]).limit(1))
        for name in wanted.keys() & inspect(connection).get_table_names()
    )


def backups_in(settings: Settings) -> list[Path]:
    """Return the folder's backups, the newest first. Any that are dated in the future come last."""
    now = system_time().timestamp()
    made = {path: path.stat().st_mtime for path in settings.backups.glob("*.pbem") if path.exists()}
    return sorted(made, key=lambda path: (made[path] > now + 1, -made[path]))


def missing_database_error(settings: Settings) -> SettingError:
    where = sqlite_file(settings.database_url) or "PBEM_DATABASE_URL"
    if not is_folder_used(settings):
        return SettingError(
            f"there is no site at {where}: set PBEM_DATA to your site's folder, "
            "or make one with `pbem setup`"
        )
    return SettingError(
        f"a site has run in {settings.data}, but the database at {where} is missing or empty: "
        f"{_restore_advice(settings)}. To begin anew instead, point PBEM_DATA at a new folder"
    )


def require_undamaged(settings: Settings, db: Database, cure: str = "") -> None:
    """Refuse a damaged database. `cure` replaces the usual advice on what to restore."""
    if damage := db.damage() or _missing_table(db):
        file = sqlite_file(settings.database_url)
        away = f"move {file}* to another folder" if file else "point PBEM_DATABASE_URL at a new one"
        raise SettingError(
            f"the database is damaged ({damage}): {away}, and {cure or _restore_advice(settings)}"
        )


def _missing_table(db: Database) -> str | None:
    with db.reading() as session:
        if revision_of(session.connection()) != newest_revision():
            return None
        found = inspect(session.connection()).get_table_names()
    return next((f"no table {name}" for name in Row.metadata.tables if name not in found), None)


def _restore_advice(settings: Settings) -> str:
    for path in backups_in(settings):
        with suppress(RefusedError, OSError):
            rows_in(path)
            return f"run `pbem restore {path}`, which is the newest whole backup here"
    return "run `pbem restore FILE` with your newest backup"
