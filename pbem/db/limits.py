"""Rate limits, kept in the database so that they hold across processes."""

import hashlib
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session, col, delete, func, select

from pbem.db.tables import RateLimitHit
from pbem.errors import TooOftenError
from pbem.language import N_, _

HOUR = timedelta(hours=1)
DAY = timedelta(days=1)
MONTH = timedelta(days=30)
TOO_OFTEN = N_("You have done this very often today. Please try again tomorrow.")


@dataclass(frozen=True)
class Limit:
    """The most uses in each window of time."""

    name: str
    most: dict[timedelta, int]

    def spend(
        self,
        session: Session,
        who: object,
        now: datetime,
        refusal: str | None = None,
        uses: int = 1,
    ) -> None:
        """Count the uses, or raise `TooOftenError` with `refusal` if they exceed the limit."""
        if not self.allows(session, who, now, uses):
            raise TooOftenError(refusal or _(TOO_OFTEN))
        self.count(session, who, now, uses)

    def allows(self, session: Session, who: object, now: datetime, uses: int = 1) -> bool:
        own = select(func.count()).where(RateLimitHit.key == self._key(who))
        return all(
            session.exec(own.where(RateLimitHit.at > now - window)).one() + uses <= most
            for window, most in self.most.items()
        )

    def count(self, session: Session, who: object, now: datetime, uses: int = 1) -> None:
        session.add_all(RateLimitHit(key=self._key(who), at=now) for _use in range(uses))

    def take(self, session: Session, who: object, now: datetime) -> bool:
        """Count one use if the limit allows it. Return whether it does."""
        if is_allowed := self.allows(session, who, now):
            self.count(session, who, now)
        return is_allowed

    def refund(self, session: Session, who: object) -> None:
        """Take back the newest use."""
        own = select(RateLimitHit.id).where(RateLimitHit.key == self._key(who))
        newest = own.order_by(col(RateLimitHit.at).desc()).limit(1)
        session.exec(delete(RateLimitHit).where(col(RateLimitHit.id).in_(newest)))

    def _key(self, who: object) -> str:
        return f"{self.name}:{who}"


def inbox_of(address: str) -> str:
    """Return one hash for the spellings that usually reach one inbox: `A.da+x@…` and `ada@…`."""
    local, _at, domain = address.lower().rpartition("@")
    inbox = f"{local.partition('+')[0].replace('.', '')}@{domain}"
    return hashlib.sha256(inbox.encode()).hexdigest()[:32]


def forget_old_hits(session: Session, now: datetime) -> None:
    session.exec(delete(RateLimitHit).where(col(RateLimitHit.at) < now - MONTH))
