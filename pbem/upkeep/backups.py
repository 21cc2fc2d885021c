"""Backing the whole site up."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sqlalchemy import func, select
from sqlmodel import Session, col

from pbem.db import archive, losses
from pbem.db.archive import Rest, no_rest
from pbem.db.engine import PASSING_FAULTS, sqlite_file
from pbem.db.site_values import Job, site_value
from pbem.db.tables import Player
from pbem.errors import RefusedError
from pbem.players.operator_alerts import alert_operator
from pbem.settings import Settings
from pbem.site import Site, record_run

log = logging.getLogger(__name__)
_DAILY_BACKUPS_KEPT = 7
_SHARE_OF_A_CORE = 0.2


def back_up(site: Site, path: Path, rest: Rest = no_rest) -> None:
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
        if losses.is_empty(session.connection(), settings) and _holds_more(path, session):
            raise RefusedError(f"this site is empty, and {path} is not: name another file")
        archive.write_archive(session.connection(), settings.secret, site.now(), path, rest)
    # The backup is good even if the database is too full or broken to record it.
    with suppress(*PASSING_FAULTS):
        record_run(site, Job.BACKUP)


def back_up_daily(site: Site, rest: Rest = no_rest) -> None:
    today = daily_backup_path(site)
    if today.exists():
        return
    with site.db.reading() as session:
        if losses.is_empty(session.connection(), site.settings):
            return  # A backup of nothing would take the place of the day's real one.
    try:
        today.parent.mkdir(exist_ok=True)
        back_up(site, today, rest)
    except (OSError, RefusedError, *PASSING_FAULTS) as error:
        log.error("the daily backup failed: %s", error)
        alert_operator(site, "backup", "", str(error))
        return
    _delete_old_backups(site.settings, today)


def resting(wait: Callable[[float], object]) -> Rest:
    """Return a rest that waits so long that this thread uses only its share of a core."""
    rested_at = time.thread_time()

    def rest() -> None:
        nonlocal rested_at
        wait((time.thread_time() - rested_at) * (1 / _SHARE_OF_A_CORE - 1))
        rested_at = time.thread_time()

    return rest


def daily_backups(settings: Settings) -> list[Path]:
    return sorted(settings.backups.glob("daily-*.pbem"))


def daily_backup_path(site: Site) -> Path:
    return site.settings.backups / f"daily-{site.now():%Y-%m-%d}.pbem"


def _delete_old_backups(settings: Settings, today: Path) -> None:
    # Those of a later day were made while the system's clock was wrong, and don't count.
    until_today = [path for path in daily_backups(settings) if path <= today]
    for path in until_today[:-_DAILY_BACKUPS_KEPT]:
        path.unlink(missing_ok=True)
    # A crash leaves a file half written. After an hour, no worker can still be writing it.
    for path in settings.backups.glob(".unfinished-*"):
        if path.stat().st_mtime < today.stat().st_mtime - 3600:
            path.unlink(missing_ok=True)


def _holds_more(backup: Path, session: Session) -> bool:
    """Return whether the file is a backup of more than this empty site."""
    players = session.scalar(select(func.count(col(Player.id)))) or 0
    with suppress(RefusedError, OSError):
        rows = archive.rows_in(backup)
        return rows["player"] > players or rows["match"] + rows["league"] > 0
    return False
