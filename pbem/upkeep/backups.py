"""Backing the whole site up, and restoring it."""

import logging
import os
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection, MetaData, select
from sqlalchemy.exc import DataError, IntegrityError
from sqlmodel import col

from pbem.matches import outages
from pbem.players.operator import alert_operator
from pbem.store import archive, schema
from pbem.store.database import PASSING_FAULTS, Database, is_in_use, sqlite_file
from pbem.store.errors import RefusedError
from pbem.store.locks import Lock, lock
from pbem.store.settings import Settings
from pbem.store.site import Clock, Site, open_site, set_site_value, site_value
from pbem.store.tables import Player
from pbem.store.times import system_time

log = logging.getLogger(__name__)
DAILY_BACKUPS_KEPT = 7
_GENERATIONS_BEGIN = datetime.fromisoformat("2026-01-01T00:00:00Z")


def back_up(site: Site, path: Path) -> None:
    settings = site.settings
    own = [settings.data / "secret", settings.data / "settings.env"]
    if file := sqlite_file(settings.database_url):
        own += (Path(f"{file}{ending}") for ending in ("", "-wal", "-shm", "-journal"))
    if path.resolve() in map(Path.resolve, own):
        raise RefusedError(f"{path} is part of the site itself: name another file")
    with site.db.reading() as session:
        archive.write_archive(session.connection(), settings.secret, site.now(), path)


def daily_backups(settings: Settings) -> list[Path]:
    return sorted(settings.backups.glob("daily-*.pbem"))


def back_up_daily(site: Site) -> None:
    today = site.settings.backups / f"daily-{site.now():%Y-%m-%d}.pbem"
    if not site.db.is_sqlite or today.exists():
        return
    with site.db.reading() as session:
        if session.scalar(select(col(Player.id)).limit(1)) is None:
            return  # A backup of nothing would take the place of the day's real one.
    try:
        today.parent.mkdir(exist_ok=True)
        back_up(site, today)
    except (OSError, *PASSING_FAULTS) as error:
        log.error("the daily backup failed: %s", error)
        alert_operator(site, "backup", "", str(error))
        return
    # Also delete files that a crash left half written, once no worker can still be writing them.
    crashed = (
        p
        for p in today.parent.glob(".unfinished-*")
        if p.stat().st_mtime < today.stat().st_mtime - 3600
    )
    for old in (*daily_backups(site.settings)[:-DAILY_BACKUPS_KEPT], *crashed):
        old.unlink(missing_ok=True)


def restore(settings: Settings, path: Path, now: Clock = system_time) -> None:
    """Restore a backup into a site that has no players yet. It loads all of it or nothing."""
    heading, items = archive.read_archive(path)
    schema.require_known(heading.revision, "the backup")
    if heading.secret != settings.secret and not settings.secret_is_kept:
        raise RefusedError("PBEM_SECRET is not this backup's secret: unset it, and restore again")
    in_use = is_in_use(settings.database_url)
    with closing(Database(settings.database_url)) as db, db.writing() as session:
        lock(session, Lock.SCHEMA)
        _clear_empty_site(session.connection(), in_use)
        schema.upgrade(session.connection(), heading.revision)
        try:
            archive.load_rows(session.connection(), items)
        except (KeyError, TypeError, ValueError, DataError, IntegrityError):
            raise RefusedError(f"{path} is damaged: restore another backup") from None
        schema.upgrade(session.connection())
        # The first heartbeat then finds the gap since the backup, and credits it to the clocks.
        set_site_value(session, "heartbeat", site_value(session, "heartbeat") or f"{heading.at} 0")
        minutes = int((now() - _GENERATIONS_BEGIN).total_seconds() // 60)
        set_site_value(session, "first_generation", str(max(1000, minutes)))
        if heading.secret != settings.secret:
            # Keep the old secret, since another database may still need it.
            _keep_secret(settings.data / f"secret-until-{now():%Y%m%d-%H%M%S}", settings.secret)
        _keep_secret(settings.data / "secret", heading.secret)
    site = open_site(replace(settings, secret=heading.secret), now)
    with closing(site.db):
        outages.heartbeat(site)
        outages.apply_site_pauses(site)


def _clear_empty_site(connection: Connection, in_use: bool) -> None:
    found = MetaData()
    found.reflect(connection)
    is_ours = found.tables.keys() & {"site_fact", "site_value"} or not found.tables
    held = (found.tables[name] for name in ("player", "match", "league") if name in found.tables)
    if not is_ours or any(connection.execute(select(table).limit(1)).first() for table in held):
        raise RefusedError(
            "this site is not empty: point PBEM_DATA or PBEM_DATABASE_URL at a new one"
        )
    if in_use:
        raise RefusedError("this site is running: stop `pbem serve` and `pbem worker` first")
    found.drop_all(connection)


def _keep_secret(path: Path, secret: str) -> None:
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(secret)
        file.flush()
        os.fsync(file.fileno())
