"""Checking and saving what the operator says about the site."""

from sqlmodel import Session

from pbem.errors import RefusedError
from pbem.language import _, alternatives
from pbem.players.profiles import LONGEST_NAME
from pbem.store.club import Visibility, stored_name
from pbem.store.site import set_site_value
from pbem.text.plain import one_line

LONGEST_TEXT = 100_000


def set_club_value(session: Session, key: str, typed: str) -> None:
    """Save one of `club.KEYS`. An empty value removes it."""
    most = LONGEST_NAME if key in ("name", "visibility") else LONGEST_TEXT
    text = typed.replace("\r\n", "\n").strip()
    if len(text) > most:
        raise RefusedError(_("That is more than %(most)d characters.", most=most))
    if "\0" in text or text.startswith(("%PDF", "{\\rtf", "PK\x03\x04")):
        raise RefusedError(_("That is not plain text. Please paste the text itself."))
    if key == "name":
        text = one_line(text)
    if key == "visibility" and (text := text.lower()) not in ("", *Visibility):
        raise RefusedError(_("The visibility must be %(known)s.", known=alternatives(Visibility)))
    set_site_value(session, stored_name(key), text.encode(errors="replace").decode())
