"""What the operator says about the site: its name, its texts, and who may see its members."""

from dataclasses import dataclass
from enum import StrEnum, auto

from sqlmodel import Session, col, func, select

from pbem.store.site import site_value
from pbem.store.tables import SiteValue

KEYS = ("name", "contact", "welcome", "imprint", "privacy", "visibility")
LONGEST_LINK = 400
_PREFIX = "club_"
# Every page and mail runs this, and needs no long text.
_BEGINNINGS = select(SiteValue.name, func.substr(SiteValue.value, 1, LONGEST_LINK + 1)).where(
    col(SiteValue.name).in_([_PREFIX + key for key in KEYS])
)


class Visibility(StrEnum):
    PUBLIC = auto()
    UNLISTED = auto()
    """Whoever has a page's address may see it, unless a stranger could guess that address."""
    MEMBERS = auto()


@dataclass(frozen=True)
class Club:
    own_name: str = ""
    visibility: Visibility = Visibility.UNLISTED
    contact: str = ""
    """Only its beginning, if it is a longer text."""
    has_imprint: bool = False
    has_privacy: bool = False

    @classmethod
    def load(cls, session: Session) -> "Club":
        found = {name.removeprefix(_PREFIX): text for name, text in session.exec(_BEGINNINGS)}
        return cls(
            found.get("name", ""),
            Visibility(found.get("visibility") or cls.visibility),
            found.get("contact", ""),
            bool(found.get("imprint")),
            bool(found.get("privacy")),
        )

    @property
    def name(self) -> str:
        return self.own_name or "pbem"


def stored_name(key: str) -> str:
    return _PREFIX + key


def club_text(session: Session, key: str) -> str:
    return site_value(session, stored_name(key)) or ""
