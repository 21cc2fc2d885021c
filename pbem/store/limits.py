"""Rate limits, kept in the database so that they hold across processes."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session, col, delete, func, select

from pbem.store.errors import TooOftenError
from pbem.store.tables import Tally

HOUR = timedelta(hours=1)
DAY = timedelta(days=1)
MONTH = timedelta(days=30)


@dataclass(frozen=True)
class Limit:
    name: str
    most: dict[timedelta, int]

    def spend(
        self, session: Session, who: object, now: datetime, refusal: str, uses: int = 1
    ) -> None:
        key = f"{self.name}:{who}"
        for window, most in self.most.items():
            recent = select(func.count()).where(Tally.key == key, Tally.at > now - window)
            if session.exec(recent).one() + uses > most:
                raise TooOftenError(refusal)
        session.add_all(Tally(key=key, at=now) for _use in range(uses))


def inbox_of(address: str) -> str:
    """The same for the spellings that usually reach one inbox: `A.da+x@…` and `ada@…`."""
    local, _at, domain = address.lower().rpartition("@")
    return f"{local.partition('+')[0].replace('.', '')}@{domain}"


def forget_old_tallies(session: Session, now: datetime) -> None:
    session.exec(delete(Tally).where(col(Tally.at) < now - MONTH))
