"""Finding what the site holds of one person, and erasing it."""

import json
import quopri
import re
from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, String, cast
from sqlmodel import Session, and_, col, delete, or_, select, update

from pbem.db import mails
from pbem.db.limits import inbox_of
from pbem.db.notices import notices_to_change
from pbem.db.tables import (
    ApiToken,
    ChatMessage,
    Delivery,
    FormReceipt,
    KeptReply,
    MailboxMessage,
    MailFault,
    Match,
    Member,
    Notice,
    Player,
    RateLimitHit,
    Ruling,
    Seat,
    UnreadLine,
    Vacation,
)
from pbem.players.profiles import NEUTRAL_NAME, blank_address, guessed_name

_ERASED = "…"
_PERSONAL_FIELDS = ("name", "known_as", "text", "reason")
"""The fields of a mail that hold the name or the words of whoever is its `sender` or `by`."""


def is_written_by(player: Player) -> ColumnElement[bool]:
    """Return the condition on a notice that it carries the player's words to someone else."""
    kinds = [
        name
        for name, kind in mails.KINDS.items()
        if issubclass(kind, mails.Message | mails.Announcement | mails.EntryNews)
    ]
    authors = (col(Notice.details)[field].as_integer() == player.id for field in ("sender", "by"))
    return and_(col(Notice.kind).in_(kinds), or_(*authors))


def typed_by_others(session: Session, player: Player) -> list[str]:
    """Return the names and addresses that hosts and organisers have typed for the player."""
    found = set()
    for table in (Seat, Member):
        own = select(table.typed_name, table.typed_address).where(table.player_id == player.id)
        found |= {text for pair in session.exec(own) for text in pair if text}
    return sorted(found)


def erase_from_others_rows(session: Session, player: Player) -> None:
    """Erase the player's name and words from other people's mail, receipts and leagues."""
    for notice in notices_to_change(session, is_written_by(player)):
        # The row stays, so that a reply to it can be told that nobody is there.
        erased = {field: _ERASED for field in _PERSONAL_FIELDS if notice.details.get(field)}
        notice.details = notice.details | erased
    _erase_reasons(session, player)
    names = {player.name, player.address, guessed_name(player.address)}
    _erase_mentions(session, names.union(typed_by_others(session, player)))


def erase_own_rows(session: Session, player: Player) -> None:
    """Erase what is stored under the player. Their row stays, blank, to keep results whole."""
    session.flush()
    for model in (Notice, ChatMessage, Vacation, UnreadLine, KeptReply):
        session.exec(delete(model).where(col(model.player_id) == player.id))
    for table in (Seat, Member):
        own = update(table).where(col(table.player_id) == player.id)
        session.exec(own.values(typed_name=None, typed_address=None))
    session.exec(update(Seat).where(col(Seat.player_id) == player.id).values(notes=None))
    session.exec(update(Match).where(col(Match.host_id) == player.id).values(note=""))
    session.exec(update(ApiToken).where(col(ApiToken.player_id) == player.id).values(label=""))
    session.exec(delete(MailboxMessage).where(col(MailboxMessage.recipient) == player.address))
    for_the_inbox = col(RateLimitHit.key).endswith(f":{inbox_of(player.address)}")
    session.exec(delete(RateLimitHit).where(for_the_inbox))
    address = blank_address(player)
    blank = Player(address=address, address_key=address, name=NEUTRAL_NAME, delivery=Delivery.NONE)
    player.sqlmodel_update(blank.model_dump(exclude={"id", "banned", "link_generation"}))
    session.flush()


def offers_made_by(session: Session, player: Player) -> Sequence[Member]:
    """Return the members whom the player has asked to be a substitute, with a reason."""
    return session.exec(
        select(Member).where(col(Member.offer)["by"].as_integer() == player.id)
    ).all()


def _erase_reasons(session: Session, player: Player) -> None:
    """Erase the reasons that the player gave as an organiser. The rulings themselves stand."""
    for member in offers_made_by(session, player):
        member.offer = {**(member.offer or {}), "reason": _ERASED}
    own = update(Ruling).where(col(Ruling.organiser_id) == player.id)
    session.exec(own.values(reason=_ERASED))


def _erase_mentions(session: Session, names: Collection[str]) -> None:
    """Erase the servers' words, the receipts and the built-in mailbox's mail with these names."""
    for model, words in ((Notice, col(Notice.error)), (MailFault, col(MailFault.words))):
        quotes = (words.icontains(name, autoescape=True) for name in names)
        session.exec(update(model).where(or_(*quotes)).values({words: _ERASED}))
    stored = cast(FormReceipt.result, String)
    named = (stored.contains(json.dumps(name)[1:-1], autoescape=True) for name in names)
    # Without its outcome, a receipt still keeps its form from acting twice.
    session.exec(update(FormReceipt).where(or_(*named)).values(result=None))
    mention = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, names))})(?!\w)")
    for message in session.exec(select(MailboxMessage)).all():
        if mention.search(quopri.decodestring(message.raw).decode(errors="replace")):
            session.delete(message)
