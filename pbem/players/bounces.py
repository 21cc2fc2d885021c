"""Counting the mails that did not reach a player."""

from datetime import datetime

from sqlmodel import Session

from pbem.store.limits import MONTH, Limit
from pbem.store.tables import MailTrouble, Player

_FAILURES_FORGIVEN = Limit("mail-failure", {MONTH: 2})


def note_failure(session: Session, player: Player, now: datetime) -> None:
    """For a mail that was given up, for some other cause than a bad address or a full mailbox."""
    who = f"{player.id}-{player.link_generation}"
    if not _FAILURES_FORGIVEN.allows(session, who, now):
        player.mail_trouble = player.mail_trouble or MailTrouble.FAILURES
    _FAILURES_FORGIVEN.count(session, who, now)
