"""What a mail asks, and so what a reply of "yes" to it does."""

from enum import StrEnum, auto
from typing import Any

from pbem.leagues.news import News
from pbem.store.tables import Notice, NoticeKind

Offer = dict[str, Any]
"""`what` is an `Ask` or a `Wish`, and the rest are its particulars. An answer keeps it in JSON."""


class Ask(StrEnum):
    MOVES = auto()
    TALK = auto()
    MATCH = auto()
    LEAGUE = auto()
    ORGANISE = auto()


INVITATIONS = (Ask.MATCH, Ask.LEAGUE, Ask.ORGANISE)


def offer_in(notice: Notice | None) -> Offer:
    """Return what the notice's mail asks, or an empty dict."""
    if notice is None:
        return {}
    if notice.kind == NoticeKind.INVITATION:
        return {"what": Ask.MATCH, "seat": notice.seat_id}
    if notice.kind == NoticeKind.LEAGUE_INVITATION:
        asked = {key: notice.details.get(key) for key in ("league", "is_for_a_place")}
        return {"what": Ask.LEAGUE, "at": notice.created_at.isoformat(), **asked}
    if notice.details.get("news") == News.ORGANISER_ASKED:
        return {"what": Ask.ORGANISE, "league": notice.details["league"]}
    return notice.details.get("offer") or {}
