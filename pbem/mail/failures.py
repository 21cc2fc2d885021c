"""The rule for one mail that is refused, or comes back.

A status for an address that does not exist stops mail to it. After any other failure that mail
alone is tried again, and its clock stands. After a day we tell those who wait for the player. After
a week in which other mail has left, the address counts as dead. A server's words never count.
"""

import re
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from pbem.accounts.delivery import stop_mail, tell_hosts
from pbem.db import mails
from pbem.db.limits import DAY, HOUR, Limit
from pbem.db.notices import failing_since, notify, requeue, settle
from pbem.db.tables import MailTrouble, Notice, NoticeStatus, Player
from pbem.mail.faults import doubling_wait
from pbem.matches.clocks import start_clock
from pbem.matches.context import is_playing
from pbem.matches.listing import unfinished_seats
from pbem.matches.turn_mail import pause_clock_until_resent, turns_relying_on
from pbem.players.operator_alerts import queue_alert
from pbem.site import Site
from pbem.text.addresses import without_addresses
from pbem.upkeep.health import refusal_of_everyone

_WEEK = timedelta(days=7)
_LONGEST_WORDS = 500
_QUICK_RESENDS = Limit("resent", {DAY: 15})
_TELLINGS = Limit("unreached", {_WEEK: 1})
# RFC 3463 and RFC 7505. A status stands first, after a reply's code or, with qmail, after a #.
_NO_SUCH_ADDRESS = re.compile(r"(^|\b5\d\d[ :'#-]+|#|Status: )5\.1\.(1|2|3|6|10)(?!\.?\d)")


def says_no_such_address(words: str) -> bool:
    return bool(_NO_SUCH_ADDRESS.search(without_addresses(words)))


def record_refusal(site: Site, session: Session, notice: Notice, words: str) -> None:
    """Act on our own server's no to a mail."""
    wait = doubling_wait(site, notice.attempts, HOUR)
    _record_failure(site, session, notice, words, site.now(), wait)


def record_bounce(site: Site, session: Session, notice: Notice, words: str) -> None:
    """Act on a report that a mail has failed after it left."""
    notice.bounced_at = now = site.now()
    # Each try that bounces harms our reputation, and uses up some of the provider's cap.
    may_try_soon = _QUICK_RESENDS.take(session, notice.player_id, now)
    wait = doubling_wait(site, notice.attempts, 6 * HOUR) if may_try_soon else DAY
    _record_failure(site, session, notice, words, notice.settled_at or now, wait)


def _record_failure(
    site: Site, session: Session, notice: Notice, words: str, tried_at: datetime, wait: timedelta
) -> None:
    now, player = site.now(), session.get_one(Player, notice.player_id)
    notice.error = words[:_LONGEST_WORDS]
    notice.first_refused_at = since = notice.first_refused_at or tried_at
    reached = _reached_in_a_week(session, since, now)
    if says_no_such_address(words):
        _give_up(session, notice, MailTrouble.BAD_ADDRESS, now)
    elif reached:
        # If other mail has got to this very address, it works.
        _give_up(session, notice, None if player.id in reached else MailTrouble.FAILURES, now)
    else:
        marks = [mark for mark in (since + DAY, since + _WEEK) if mark > now]
        requeue(notice, min([now + wait, *marks]))
        if (failing_since(session, player.id) or now) <= now - DAY:
            _tell_those_who_wait(site, session, player, since)
    for match, turn in turns_relying_on(session, notice, now):
        # A player can forge reports, or ask for ever new mails. So the turn counts its own week.
        turn.told_by, turn.first_failed_at = None, turn.first_failed_at or tried_at
        if notice.due_at and not _reached_in_a_week(session, turn.first_failed_at, now):
            pause_clock_until_resent(match, turn, notice, tried_at)
        else:
            start_clock(match, turn)


def _give_up(session: Session, notice: Notice, why: MailTrouble | None, now: datetime) -> None:
    """Settle a mail as failed. With a reason, its player's address is dead too."""
    settle(notice, NoticeStatus.FAILED, now)
    if why and notice.kind != mails.NewAddress.kind:  # That one went to another address.
        stop_mail(session, session.get_one(Player, notice.player_id), why, now)


def _reached_in_a_week(session: Session, since: datetime, now: datetime) -> set[int]:
    """Return the ids of those who have had mail since then, once that is a week ago.

    Nobody counts while our server refuses everyone.
    """
    if now - since < _WEEK or refusal_of_everyone(session):
        return set()
    left = select(Notice.player_id).where(
        Notice.status == NoticeStatus.SENT,
        col(Notice.bounced_at).is_(None),
        col(Notice.settled_at) > since,
        col(Notice.settled_at) <= now - HOUR,  # It has had the time to come back.
    )
    return set(session.exec(left.distinct()))


def _tell_those_who_wait(site: Site, session: Session, player: Player, since: datetime) -> None:
    """Tell the operator, hosts and the others at the tables, once however many mails fail."""
    now = site.now()
    tell_hosts(session, player, now)
    others = {
        other.player_id
        for match, seat in unfinished_seats(session, player.id, now)
        for other in match.seats
        if match.running and is_playing(seat) and is_playing(other) and other.player_id
    }
    readers = [
        n for n in sorted(others - {player.id}) if _TELLINGS.take(session, f"{player.id}-{n}", now)
    ]
    notify(session, now, mails.Unreached(about=player.id), readers, (player.id, str(now.date())))
    if _TELLINGS.take(session, player.id, now):
        queue_alert(site, session, mails.Trouble(topic="unreached"), since.date())
