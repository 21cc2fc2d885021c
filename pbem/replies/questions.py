"""What a mail asks, and so what a reply of "yes" to it does."""

from enum import StrEnum, auto
from typing import Any

from pbem.db import mails
from pbem.db.tables import Notice

Question = dict[str, Any]
"""`what` is an `Ask` or a `Wish`, and the other keys are its details.

An answer stores it as JSON, in its field `offer`.
"""


class Ask(StrEnum):
    """What we can ask unprompted. We also ask to confirm a `Wish`."""

    MOVES = auto()
    TALK = auto()
    MATCH = auto()
    LEAGUE = auto()
    ORGANISE = auto()


INVITATIONS = (Ask.MATCH, Ask.LEAGUE, Ask.ORGANISE)


def question_in(notice: Notice | None) -> Question:
    """Return what the notice's mail asks, or an empty dict."""
    if notice is None:
        return {}
    match mails.contents_of(notice):
        case mails.Invitation():
            return {"what": Ask.MATCH, "seat": notice.seat_id}
        case mails.LeagueInvitation(league=league, is_for_a_place=for_a_place):
            at = notice.created_at.isoformat()
            return {"what": Ask.LEAGUE, "at": at, "league": league, "is_for_a_place": for_a_place}
        case mails.OrganiserAsked(league=league):
            return {"what": Ask.ORGANISE, "league": league}
        case mails.Answer(offer=question):
            return question
    return {}
