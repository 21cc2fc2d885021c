"""What players write at a table: talk for the others, and notes for themselves."""

from sqlalchemy import bindparam
from sqlmodel import col, select

from pbem.db import mails
from pbem.db.limits import DAY, Limit
from pbem.db.tables import ChatMessage, MatchStatus, Player, Seat
from pbem.errors import RefusedError
from pbem.language import _
from pbem.matches.context import MatchContext, is_playing
from pbem.matches.turn_mail import unique_occasion
from pbem.players.profiles import gets_mail
from pbem.text.own_links import without_own_links
from pbem.text.plain import one_line

LONGEST_MESSAGE = 500
_LONGEST_NOTES = 2000
_MESSAGES = Limit("remark", {DAY: 50})
_LATEST = (
    select(ChatMessage, Player)
    .join(Player)
    .where(ChatMessage.match_id == bindparam("match"), ChatMessage.id > bindparam("after"))
    .where(col(ChatMessage.player_id).not_in(bindparam("muted", expanding=True)))
    .order_by(col(ChatMessage.id).desc())
    .limit(bindparam("most"))
)


def say(match: MatchContext, seat: Seat, typed: str) -> str:
    """Add a message, and return a sentence that tells its writer how the others get it."""
    assert seat.player_id is not None
    text = without_own_links(one_line(typed))
    if not 1 <= len(text) <= LONGEST_MESSAGE:
        raise RefusedError(_("Please write 1 to %(most)d characters.", most=LONGEST_MESSAGE))
    _MESSAGES.spend(match.session, seat.id, match.now)
    match.session.add(
        ChatMessage(match_id=match.id, player_id=seat.player_id, text=text, at=match.now)
    )
    how = _tell_the_others(match, seat)
    if text != one_line(typed):
        return how + " " + _("We have left out a link, as it is a secret one.")
    return how


def chat_messages(
    match: MatchContext, reader: Player, most: int, after: int = 0
) -> list[tuple[ChatMessage, Player]]:
    """Return the latest messages with their authors, oldest first, without muted players."""
    if not match.may_have_messages(after):
        return []
    values = {"match": match.id, "after": after, "muted": reader.muted, "most": most}
    return list(match.session.exec(_LATEST, params=values))[::-1]


def keep_notes(seat: Seat, typed: str) -> None:
    text = "\n".join(filter(None, map(one_line, typed.splitlines())))
    if len(text) > _LONGEST_NOTES:
        raise RefusedError(_("Please keep your notes to %(most)d characters.", most=_LONGEST_NOTES))
    seat.notes = text or None


def _tell_the_others(match: MatchContext, seat: Seat) -> str:
    others = [other for other in match.seats if other.player_id and other is not seat]
    if match.running and any(map(is_playing, others)):
        return _("The others will get your message with their next turn.")
    readers = [other for other in others if (player := match.player(other)) and gets_mail(player)]
    if match.row.status != MatchStatus.OVER or not readers:
        return _("Your message is in the table talk, but nobody else has a turn to come.")
    for other in readers:
        match.notify(other, mails.Talk(), unique_occasion())
    return _("We have passed your message on.")
