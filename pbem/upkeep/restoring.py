"""Restoring a backup, and telling the players that the site has gone back."""

import os
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection, MetaData, and_, select
from sqlalchemy.exc import DataError, IntegrityError
from sqlmodel import Session, col

from pbem.accounts.delivery import resend_waiting_mail
from pbem.db import archive, losses, mails, schema
from pbem.db.engine import Database, is_in_use
from pbem.db.notices import new_message_key, notices_to_change, notify, settle
from pbem.db.site_values import RESTORED_TO, Job, set_site_value, site_value
from pbem.db.tables import Match, MatchStatus, Notice, NoticeStatus, Player, Seat
from pbem.db.tables.base import new_nonce
from pbem.errors import RefusedError
from pbem.matches import outages
from pbem.matches.turn_mail import unique_occasion
from pbem.settings import Settings
from pbem.site import Clock, Site, open_site
from pbem.times import system_time


def restore(settings: Settings, path: Path, now: Clock = system_time) -> None:
    """Restore a backup into a site that has no players yet. It loads all of it or nothing."""
    heading, items = archive.read_archive(path)
    schema.require_known(heading.revision, "the backup")
    if heading.secret != settings.secret and not settings.secret_is_kept:
        raise RefusedError("PBEM_SECRET is not this backup's secret: unset it, and restore again")
    in_use = is_in_use(settings.database_url)
    with closing(Database(settings.database_url)) as db:
        losses.require_undamaged(settings, db, "restore again")
    with closing(Database(settings.database_url)) as db, db.writing() as session:
        _drop_tables_if_unused(session.connection(), in_use)
        schema.upgrade(session.connection(), heading.revision)
        try:
            archive.load_rows(session.connection(), items)
        except (KeyError, TypeError, ValueError, DataError, IntegrityError):
            raise RefusedError(f"{path} is damaged: restore another backup") from None
        schema.upgrade(session.connection())
        _renew_queued_mail(session)
        # The first heartbeat then finds the gap since the backup, and credits it to the clocks.
        set_site_value(session, "heartbeat", site_value(session, "heartbeat") or f"{heading.at} 0")
        set_site_value(session, RESTORED_TO, heading.at)
        set_site_value(session, f"{Job.BACKUP}_at", heading.at)
        if heading.secret != settings.secret:
            # Keep the old secret, since another database may still need it.
            _write_secret(settings.data / f"secret-until-{now():%Y%m%d-%H%M%S}", settings.secret)
        _write_secret(settings.data / "secret", heading.secret)
    site = open_site(replace(settings, secret=heading.secret), now)
    with closing(site.db):
        outages.heartbeat(site)
        outages.apply_site_pauses(site)
        _tell_players(site, heading.at)


def _renew_queued_mail(session: Session) -> None:
    """Give queued mails new keys. They may have left after the backup, and replies must not act."""
    for notice in notices_to_change(session, col(Notice.due_at).is_not(None)):
        notice.nonce, notice.message_key = new_nonce(), new_message_key()


def _tell_players(site: Site, went_back_to: str) -> None:
    """Mail everyone in a running match, and send their waiting turns afresh."""
    playing = (
        select(col(Seat.player_id)).join(Match).where(col(Match.status) == MatchStatus.RUNNING)
    )
    playing = playing.where(col(Seat.player_id).is_not(None), col(Seat.leave_order).is_(None))
    with site.db.writing() as session:
        player_ids = session.scalars(playing.distinct()).all()
        # The fresh turn mails name the deadlines.
        queued = and_(col(Notice.kind) == mails.Deadline.kind, col(Notice.due_at).is_not(None))
        for notice in notices_to_change(session, queued):
            settle(notice, NoticeStatus.DROPPED, site.now())
    for player_id in filter(None, player_ids):
        with site.db.writing() as session:
            player, now = session.get_one(Player, player_id), site.now()
            mail = mails.Restored(to_time=datetime.fromisoformat(went_back_to))
            notify(session, now, mail, [player_id], unique_occasion())
            resend_waiting_mail(session, player, now)


def _drop_tables_if_unused(connection: Connection, in_use: bool) -> None:
    found = MetaData()
    found.reflect(connection)
    is_ours = found.tables.keys() & {"site_fact", "site_value"} or not found.tables
    held = (found.tables[name] for name in ("player", "match", "league") if name in found.tables)
    if not is_ours or any(connection.execute(select(table).limit(1)).first() for table in held):
        raise RefusedError(
            "this site is not empty: stop pbem, and move pbem.sqlite3* out of the data folder, "
            "or point PBEM_DATABASE_URL at a new database"
        )
    if in_use:
        raise RefusedError("this site is running: stop `pbem serve` and `pbem worker` first")
    found.drop_all(connection)


def _write_secret(path: Path, secret: str) -> None:
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(secret)
        file.flush()
        os.fsync(file.fileno())
