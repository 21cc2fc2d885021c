"""The rule for one mail that is refused, or comes back.

A status for an address that does not exist stops mail to it. After any other failure that mail
alone is tried again, and its clock stands. After a day we tell those who wait for the player. After
a week in which other mail has left, the address counts as dead. A server's words never count.
"""

import re
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from pbem.accounts.delivery import stop_mail
from pbem.db import mails
from pbem.db.limits import DAY, HOUR, Limit
from pbem.db.notices import notify, requeue, settle
from pbem.db.tables import MailTrouble, Notice, NoticeStatus, Player
from pbem.mail.faults import doubling_wait
from pbem.matches.clocks import start_clock
from pbem.matches.context import is_playing
from pbem.matches.listing import unfinished_seats
from pbem.matches.turn_mail import pause_clock_after_bounce, turns_relying_on
from pbem.players.operator_alerts import queue_alert
from pbem.site import Site
from pbem.text.addresses import without_addresses

_WEEK = timedelta(days=7)
_LONGEST_WORDS = 500
_TELLINGS = Limit("unreached", {_WEEK: 1})
# RFC 3463 and RFC 7505. A status stands first, after a reply's code or, with qmail, after a #.
_NO_SUCH_ADDRESS = re.compile(r"(^|\b5\d\d[ :'#-]+|#|Status: )5\.1\.(1|2|3|6|10)(?!\.?\d)")


def says_no_such_address(words: str) -> bool:
    return bool(_NO_SUCH_ADDRESS.search(without_addresses(words)))


def record_refusal(site: Site, session: Session, notice: Notice, words: str) -> None:
    """Act on our own server's no to a mail."""
    notice.first_refused_at = since = notice.first_refused_at or site.now()
    _retry_or_give_up(site, session, notice, words, since, longest_wait=HOUR)


def record_bounce(site: Site, session: Session, notice: Notice, words: str) -> None:
    """Act on a report that a mail has failed after it left."""
    now, sent_at = site.now(), notice.settled_at or site.now()
    notice.first_refused_at, notice.bounced_at = notice.first_refused_at or sent_at, now
    turns = turns_relying_on(session, notice, now)
    # Players can forge reports, and get new mails to forge more. So the turn counts the week too.
    for _match, turn in turns:
        turn.first_bounced_at = turn.first_bounced_at or sent_at
    since = min([notice.first_refused_at, *(turn.first_bounced_at or now for _m, turn in turns)])
    # Each try that bounces harms a sender's reputation.
    _retry_or_give_up(site, session, notice, words, since, longest_wait=6 * HOUR)
    for match, turn in turns:
        turn.told_by = None
        if notice.due_at:
            pause_clock_after_bounce(match, turn, notice, sent_at)


def _retry_or_give_up(
    site: Site,
    session: Session,
    notice: Notice,
    words: str,
    since: datetime,
    longest_wait: timedelta,
) -> None:
    now, player = site.now(), session.get_one(Player, notice.player_id)
    notice.error = words[:_LONGEST_WORDS]
    # A mail to a new address says nothing about the player's own.
    is_own_address = notice.kind != mails.NewAddress.kind
    reached = _reached_between(session, since, now - HOUR) if now - since >= _WEEK else set()
    if not (says_no_such_address(words) or reached):
        marks = [mark for mark in (since + DAY, since + _WEEK) if mark > now]
        requeue(notice, min([now + doubling_wait(site, notice.attempts, longest_wait), *marks]))
        if is_own_address and now - since >= DAY:
            _tell_those_who_wait(site, session, player, since)
        return
    settle(notice, NoticeStatus.FAILED, now)
    if is_own_address and says_no_such_address(words):
        stop_mail(session, player, MailTrouble.BAD_ADDRESS, now)
    elif is_own_address and player.id not in reached:
        stop_mail(session, player, MailTrouble.FAILURES, now)
    else:  # The address works, so only this mail is given up.
        for match, turn in turns_relying_on(session, notice, now):
            start_clock(match, turn)


def _reached_between(session: Session, start: datetime, end: datetime) -> set[int]:
    """Return the ids of the players to whom a mail has left in that time, and stayed away."""
    left = select(Notice.player_id).where(
        Notice.status == NoticeStatus.SENT,
        col(Notice.bounced_at).is_(None),
        col(Notice.settled_at) > start,
        col(Notice.settled_at) <= end,
    )
    return set(session.exec(left.distinct()))


def _tell_those_who_wait(site: Site, session: Session, player: Player, since: datetime) -> None:
    """Tell the operator and the others at the player's tables, once however many mails fail."""
    now = site.now()
    if not _TELLINGS.allows(session, player.id, now):
        return
    _TELLINGS.count(session, player.id, now)
    others = {
        other.player_id
        for match, seat in unfinished_seats(session, player.id, now)
        for other in match.seats
        if match.running and is_playing(seat) and is_playing(other) and other.player_id
    }
    readers = sorted(others - {player.id})
    notify(session, now, mails.Unreached(about=player.id), readers, (player.id, str(now.date())))
    queue_alert(site, session, mails.Trouble(topic="unreached"), since.date())
