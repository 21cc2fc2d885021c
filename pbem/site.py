"""One running site, with its settings, database, clock and chance, and how it is opened."""

import hmac
import secrets
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import TableClause, column, table
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session

from pbem.db import losses
from pbem.db.archive import write_archive
from pbem.db.engine import PASSING_FAULTS, DamagedError, Database, sqlite_file
from pbem.db.schema import newest_revision, require_known, revision_of, upgrade
from pbem.db.site_values import Job, set_last_run, set_site_value, site_value
from pbem.db.tokens import Signer
from pbem.errors import SettingError
from pbem.settings import Settings
from pbem.settings.folder import make_data_folder
from pbem.times import system_time

Clock = Callable[[], datetime]
Entropy = Callable[[int], bytes]
# Without the letters and digits that are easily mistaken for each other.
_ID_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"


@dataclass
class Site:
    settings: Settings
    db: Database
    signer: Signer
    now: Clock
    entropy: Entropy
    wake_worker: Callable[[], None] = lambda: None
    """Call it after a commit, so that this process's worker sends mail and plays bots at once."""
    leases: set[int] = field(default_factory=set)
    """The ids of the notices that this process is sending now."""
    one_connection_until: datetime | None = None
    """Set when the mail server has objected to several connections at once."""

    def random_id(self, length: int) -> str:
        return "".join(_ID_ALPHABET[byte % len(_ID_ALPHABET)] for byte in self.entropy(length))

    def base_url(self, session: Session) -> str | None:
        """Return PBEM_BASE_URL, or else the address at which the site was last served."""
        return self.settings.base_url or site_value(session, "base_url")

    def read_base_url(self) -> str | None:
        """Like `base_url`, for a caller that has no session open."""
        if self.settings.base_url:
            return self.settings.base_url
        with self.db.reading() as session:
            return self.base_url(session)

    def remember_base_url(self, url: str) -> None:
        with self.db.writing() as session:
            set_site_value(session, "base_url", url)


def open_site(
    settings: Settings,
    now: Clock = system_time,
    entropy: Entropy = secrets.token_bytes,
    may_be_new: bool = True,
) -> Site:
    """Open the database, bring its schema up to date, and return the site."""
    make_room(settings)
    db = Database(settings.database_url)
    try:
        # Ask this before the database, which another process may be making just now.
        has_run_before = losses.is_folder_used(settings)
        with db.reading() as session:
            revision = revision_of(session.connection())
            require_known(revision, "the database")
            # Before any migration, whose backup would otherwise carry the wrong secret.
            site_id = _checked_site_id(session, settings.secret, revision)
        if site_id is None and (has_run_before or not may_be_new):
            raise losses.missing_database_error(settings)
        if site_id is None or revision != newest_revision():
            site_id = _set_up(db, settings, now(), entropy)
        if not has_run_before:
            losses.mark_folder_as_used(settings)
    except DBAPIError as error:
        with closing(db):
            if isinstance(error, DamagedError) or not isinstance(error, PASSING_FAULTS):
                losses.require_undamaged(settings, db)
        raise SettingError(
            f"cannot open the database ({error.orig}): check PBEM_DATA and PBEM_DATABASE_URL"
        ) from None
    except SettingError:
        db.close()
        raise
    return Site(settings, db, _signer_for(settings.secret, site_id), now, entropy)


def make_room(settings: Settings) -> None:
    """Make the data folder and SQLite's file, if they are missing, for their owner alone."""
    make_data_folder(settings.data)
    if file := sqlite_file(settings.database_url):
        with suppress(OSError):  # It is there, or else opening it will say what is wrong.
            file.touch(0o600, exist_ok=False)


def adopt_secret(session: Session, secret: str) -> None:
    """Make this the secret that the database expects. It needs no migration first."""
    revision = revision_of(session.connection())
    if site_id := _id_and_secret_check(session, revision).get("site_id"):
        values = _values_table(revision)
        change = values.update().values(value=_secret_check(secret, site_id))
        session.connection().execute(change.where(values.c.name == "secret_check"))


def record_run(site: Site, job: Job, at: datetime | None = None) -> None:
    """Save when a job last ran, for `last_run`."""
    with site.db.bookkeeping() as session:
        set_last_run(session, job, at or site.now())


def _signer_for(secret: str, site_id: str) -> Signer:
    # Tokens name rows by number, so the site's id in the key voids them in any other database.
    return Signer(hmac.digest(secret.encode(), site_id.encode(), "sha256"))


def _set_up(db: Database, settings: Settings, now: datetime, entropy: Entropy) -> str:
    """Migrate the database and give a new site its id. SQLite is backed up first.

    Return the id. If several processes start together, one does this and the others find it done.
    """
    with db.writing() as session:
        revision = revision_of(session.connection())
        require_known(revision, "the database")
        site_id = _checked_site_id(session, settings.secret, revision)
        if revision != newest_revision():
            if revision and db.is_sqlite:
                settings.backups.mkdir(exist_ok=True)
                copy = settings.backups / f"before-leaving-schema-{revision}.pbem"
                write_archive(session.connection(), settings.secret, now, copy)
            upgrade(session.connection())
        if site_id is None:
            site_id = entropy(16).hex()
            set_site_value(session, "site_id", site_id)
            set_site_value(session, "secret_check", _secret_check(settings.secret, site_id))
    return site_id


def _checked_site_id(session: Session, secret: str, revision: str | None) -> str | None:
    """Return the site's id, or None for a new site. Refuse a secret that is not the site's."""
    stored = _id_and_secret_check(session, revision)
    site_id = stored.get("site_id")
    if site_id and stored.get("secret_check") != _secret_check(secret, site_id):
        raise SettingError(
            "this is not the secret that the database was made with, so no mailed link would "
            'work: set PBEM_SECRET to the right one. Every backup holds it, as "secret" in the '
            "first line that `zcat FILE` prints. If it is lost for good, run `pbem adopt-secret`"
        )
    return site_id


def _id_and_secret_check(session: Session, revision: str | None) -> dict[str, str]:
    if revision is None:
        return {}
    values = _values_table(revision)
    wanted = values.select().where(values.c.name.in_(["site_id", "secret_check"]))
    return {row.name: row.value for row in session.connection().execute(wanted)}


def _values_table(revision: str | None) -> TableClause:
    """Return the table of site values as it is at that revision."""
    name = "site_fact" if revision == "0001" else "site_value"
    return table(name, column("name"), column("value"))


def _secret_check(secret: str, site_id: str) -> str:
    return _signer_for(secret, site_id).derive("secret check")
