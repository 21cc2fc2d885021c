"""Restoring a backup, and telling the players that the site has gone back."""

import os
from contextlib import closing
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection, MetaData, select
from sqlalchemy.exc import DataError, IntegrityError
from sqlmodel import Session, col

from pbem.accounts.delivery import resend_waiting_mail
from pbem.db import archive, losses, mails, schema
from pbem.db.engine import Database, is_in_use
from pbem.db.notices import drop_queued, new_message_key, notices_to_change, notify
from pbem.db.site_values import RESTORED_TO, Job, set_last_run, set_site_value
from pbem.db.tables import Match, MatchStatus, Notice, Player, Seat
from pbem.db.tables.base import new_nonce
from pbem.errors import RefusedError
from pbem.matches import outages
from pbem.matches.turn_mail import unique_occasion
from pbem.settings import Settings
from pbem.site import Clock, make_room
from pbem.times import system_time


def restore(settings: Settings, path: Path, now: Clock = system_time) -> None:
    """Restore a backup into a site that has no players yet, but for its operator.

    One transaction loads it and tells the players, so even if killed it does all or nothing.
    """
    heading, items = archive.read_archive(path)
    schema.require_known(heading.revision, "the backup")
    if settings.given_secret not in ("", heading.secret):
        raise RefusedError("PBEM_SECRET is not this backup's secret: unset it, and restore again")
    went_back_to = datetime.fromisoformat(heading.at)
    make_room(settings)
    in_use = is_in_use(settings.database_url)
    with closing(Database(settings.database_url)) as db:
        losses.require_undamaged(settings, db, "restore again")
    with closing(Database(settings.database_url)) as db, db.writing() as session:
        _drop_tables_if_unused(session.connection(), settings, in_use)
        schema.upgrade(session.connection(), heading.revision)
        try:
            archive.load_rows(session.connection(), items)
        except (KeyError, TypeError, ValueError, DataError, IntegrityError):
            raise RefusedError(f"{path} is damaged: restore another backup") from None
        schema.upgrade(session.connection())
        _renew_queued_mail(session)
        outages.pause_since_backup(session, went_back_to, now())
        _tell_players(session, went_back_to, now())
        set_site_value(session, RESTORED_TO, heading.at)
        set_last_run(session, Job.BACKUP, went_back_to)
        if heading.secret != settings.secret:
            # Keep the old secret, since another database may still need it.
            _write_secret(settings.data / f"secret-until-{now():%Y%m%d-%H%M%S}", settings.secret)
        _write_secret(settings.data / "secret", heading.secret)
    losses.mark_folder_as_used(settings)


def _renew_queued_mail(session: Session) -> None:
    """Give queued mails new keys. They may have left after the backup, and replies must not act."""
    for notice in notices_to_change(session, col(Notice.due_at).is_not(None)):
        notice.nonce, notice.message_key = new_nonce(), new_message_key()


def _tell_players(session: Session, went_back_to: datetime, now: datetime) -> None:
    """Mail everyone in a running match, and send their waiting turns afresh."""
    playing = select(col(Seat.player_id)).join(Match).where(col(Seat.leave_order).is_(None))
    playing = playing.where(col(Match.status) == MatchStatus.RUNNING)
    players = session.scalars(select(Player).where(col(Player.id).in_(playing))).all()
    drop_queued(session, mails.Deadline, True, now)  # The fresh turn mails name the deadlines.
    ids = [player.id for player in players]
    notify(session, now, mails.Restored(to_time=went_back_to), ids, unique_occasion())
    for player in players:
        resend_waiting_mail(session, player, now)


def _drop_tables_if_unused(connection: Connection, settings: Settings, in_use: bool) -> None:
    found = MetaData()
    found.reflect(connection)
    is_ours = found.tables.keys() & {"site_fact", "site_value"} or not found.tables
    if not (is_ours and losses.is_empty(connection, settings)):
        raise RefusedError(
            "this site is not empty. If a restore was cut off, it had finished. To restore anew, "
            "stop pbem, and move pbem.sqlite3* out of the data folder, "
            "or point PBEM_DATABASE_URL at a new database"
        )
    if in_use:
        raise RefusedError("this site is running: stop `pbem serve` and `pbem worker` first")
    found.drop_all(connection)


def _write_secret(path: Path, secret: str) -> None:
    draft = path.with_name(f"{path.name}.new")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(secret)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
