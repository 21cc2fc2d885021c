"""One running site: all that the layers above need from the world outside."""

import hmac
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy.exc import DatabaseError
from sqlmodel import Session

from pbem.store.database import Database
from pbem.store.errors import SettingError
from pbem.store.settings import Settings
from pbem.store.tables import SiteFact
from pbem.store.times import system_time
from pbem.store.tokens import Signer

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
    wake_sender: Callable[[], None] = lambda: None
    """Call it after committing a notice. A worker in this process then sends it at once."""

    def random_id(self, length: int) -> str:
        return "".join(_ID_ALPHABET[byte % len(_ID_ALPHABET)] for byte in self.entropy(length))

    def base_url(self) -> str | None:
        if self.settings.base_url:
            return self.settings.base_url
        with self.db.reading() as session:
            return fact(session, "base_url")

    def remember_base_url(self, url: str) -> None:
        with self.db.writing() as session:
            session.merge(SiteFact(name="base_url", value=url))


def open_site(
    settings: Settings, now: Clock = system_time, entropy: Entropy = secrets.token_bytes
) -> Site:
    """Opens the database, and brings its schema up to date."""
    db = Database(settings.database_url)
    try:
        db.migrate()
    except DatabaseError as error:
        raise SettingError(
            f"cannot open the database ({error.orig}): check PBEM_DATA and PBEM_DATABASE_URL"
        ) from None
    with db.writing() as session:
        site_id = fact(session, "site_id") or entropy(16).hex()
        session.merge(SiteFact(name="site_id", value=site_id))
    # Tokens name rows by number. With the id in the key, they open nothing in another database.
    key = hmac.digest(settings.secret.encode(), site_id.encode(), "sha256")
    return Site(settings, db, Signer(key), now, entropy)


def fact(session: Session, name: str) -> str | None:
    row = session.get(SiteFact, name)
    return row.value if row else None
