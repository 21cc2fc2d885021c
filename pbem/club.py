"""What the operator says about the site: its name, its texts, and who may see its members."""

from dataclasses import dataclass
from enum import StrEnum, auto

from sqlmodel import Session, col, func, select

from pbem.db.site_values import set_site_value, site_value
from pbem.db.tables import SiteValue
from pbem.errors import RefusedError
from pbem.language import _, alternatives
from pbem.text.plain import LONGEST_NAME, one_line

KEYS = ("name", "contact", "welcome", "imprint", "privacy", "visibility")
LONGEST_LINK = 400
LONGEST_TEXT = 100_000
_PREFIX = "club_"
# Every page and mail runs this query, so it loads only the beginning of each text.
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


def club_text(session: Session, key: str) -> str:
    return site_value(session, _PREFIX + key) or ""


def set_club_value(session: Session, key: str, typed: str) -> None:
    """Save one of `club.KEYS`. An empty value removes it."""
    set_site_value(session, _PREFIX + key, clean_club_value(key, typed))


def clean_club_value(key: str, typed: str) -> str:
    most = LONGEST_NAME if key in ("name", "visibility") else LONGEST_TEXT
    text = typed.replace("\r\n", "\n").strip()
    if len(text) > most:
        raise RefusedError(_("That is more than %(most)d characters.", most=most))
    if "\0" in text or text.startswith(("%PDF", "{\\rtf", "PK\x03\x04")):
        raise RefusedError(_("That is not plain text. Please paste the text itself."))
    if key == "name":
        text = one_line(text)
    if key == "visibility":
        text = text.lower()
        if text not in ("", *Visibility):
            known = alternatives(Visibility)
            raise RefusedError(_("The visibility must be %(known)s.", known=known))
    return text.encode(errors="replace").decode()
