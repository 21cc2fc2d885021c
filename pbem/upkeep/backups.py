"""Backing the whole site up."""

import logging
from contextlib import suppress
from pathlib import Path

from sqlalchemy import select
from sqlmodel import Session, col

from pbem.db import archive, losses
from pbem.db.engine import PASSING_FAULTS, sqlite_file
from pbem.db.site_values import Job, site_value
from pbem.db.tables import Player
from pbem.errors import RefusedError
from pbem.players.operator_alerts import alert_operator
from pbem.settings import Settings
from pbem.site import Site, record_run

log = logging.getLogger(__name__)
DAILY_BACKUPS_KEPT = 7


def back_up(site: Site, path: Path) -> None:
    settings = site.settings
    own = [settings.data / "secret", settings.data / "settings.env"]
    if file := sqlite_file(settings.database_url):
        own += (Path(f"{file}{ending}") for ending in ("", "-wal", "-shm", "-journal"))
    if path.resolve() in map(Path.resolve, own):
        raise RefusedError(f"{path} is part of the site itself: name another file")
    losses.require_undamaged(settings, site.db)
    with site.db.reading() as session:
        if site_value(session, "site_id") is None:
            raise losses.missing_database_error(settings)
        if not _has_players(session) and _holds_players(path):
            raise RefusedError(f"this site is empty, and {path} is not: name another file")
        archive.write_archive(session.connection(), settings.secret, site.now(), path)
    # A database that can only be read is one more reason to have a backup.
    with suppress(*PASSING_FAULTS):
        record_run(site, Job.BACKUP)


def daily_backups(settings: Settings) -> list[Path]:
    return sorted(settings.backups.glob("daily-*.pbem"))


def daily_backup_path(site: Site) -> Path:
    return site.settings.backups / f"daily-{site.now():%Y-%m-%d}.pbem"


def back_up_daily(site: Site) -> None:
    today = daily_backup_path(site)
    if today.exists():
        return
    with site.db.reading() as session:
        if not _has_players(session):
            return  # A backup of nothing would take the place of the day's real one.
    try:
        today.parent.mkdir(exist_ok=True)
        back_up(site, today)
    except (OSError, RefusedError, *PASSING_FAULTS) as error:
        log.error("the daily backup failed: %s", error)
        alert_operator(site, "backup", "", str(error))
        return
    # Also delete files that a crash left half written, once no worker can still be writing them.
    crashed = (
        p
        for p in today.parent.glob(".unfinished-*")
        if p.stat().st_mtime < today.stat().st_mtime - 3600
    )
    # Those of a later day were made while the system's clock was wrong, and push none out.
    until_today = [path for path in daily_backups(site.settings) if path <= today]
    for old in (*until_today[:-DAILY_BACKUPS_KEPT], *crashed):
        old.unlink(missing_ok=True)


def _has_players(session: Session) -> bool:
    return session.scalar(select(col(Player.id)).limit(1)) is not None


def _holds_players(path: Path) -> bool:
    with suppress(RefusedError, OSError):
        return archive.rows_in(path)["player"] > 0
    return False
