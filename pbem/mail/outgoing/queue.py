"""A notice's way through the queue: claimed with a lease, and then finished or put back."""

from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from pbem.db import mails
from pbem.db.notices import (
    drop_turn_mails,
    make_due,
    notice_to_change,
    notices_to_change,
    settle,
    skipping_locked,
)
from pbem.db.tables import Match, Notice, NoticeStatus, Player, Seat, Turn
from pbem.mail.letters.letter import Chat, Letter
from pbem.mail.letters.relevance import tests_a_verdict
from pbem.mail.letters.writing import Mail
from pbem.mail.outgoing import caps
from pbem.matches.clocks import start_clock
from pbem.matches.context import MatchContext
from pbem.matches.turn_mail import record_player_told
from pbem.site import Site

# Every move runs this, so it is built once. Naming both urgencies lets it use the index.
_ANY_DUE = (
    select(Notice.id)
    .where(col(Notice.urgent).in_([True, False]))
    .where(col(Notice.due_at) <= bindparam("now"))
    .limit(1)
)


@dataclass(frozen=True)
class Claim:
    notice: Notice
    was_due_at: datetime
    """Its place in the queue, which it gets back if the server fails."""


def lease(site: Site) -> timedelta:
    """Return how long a claim lasts, which is how long a crash delays a mail."""
    return min(max(6 * site.settings.tick, timedelta(seconds=6)), timedelta(minutes=5))


def renew_leases(site: Site) -> None:
    if held := list(site.leases):
        with site.db.bookkeeping() as session:
            make_due(session, col(Notice.id).in_(held), site.now() + lease(site))


def is_any_due(site: Site) -> bool:
    with site.db.reading() as session:
        return session.exec(_ANY_DUE, params={"now": site.now()}).first() is not None


def claim(site: Site, but_for: Collection[int] = (), least_tried: bool = False) -> Claim | None:
    """Take the next notice that is due, if the caps allow another mail.

    Leave out those to the players whose ids are in `but_for`.
    """
    now = site.now()
    due = select(Notice).where(col(Notice.due_at) <= now)
    if but_for:
        due = due.where(col(Notice.player_id).not_in(but_for))
    if least_tried:
        due = due.order_by(col(Notice.attempts))
    due = due.order_by(col(Notice.due_at), col(Notice.id)).limit(1)
    with site.db.bookkeeping() as session:
        for urgent in (True, False):
            notice = session.exec(skipping_locked(due.where(Notice.urgent == urgent))).first()
            if notice and caps.take_one(site, session, urgent):
                claimed = Claim(notice, notice.due_at or now)
                notice.link_generation = session.get_one(Player, notice.player_id).link_generation
                notice.due_at = now + lease(site)
                notice.attempts += 1
                break
        else:
            return None
    site.leases.add(claimed.notice.id)
    return claimed


def finish(site: Site, claimed: Claim, mail: Mail) -> None:
    """Mark a notice as sent, and let the clocks run that were waiting for it."""
    site.leases.discard(claimed.notice.id)
    letter, now = mail.letter, site.now()
    with _transaction_for(site, mail) as session:
        # Its player may have deleted their account meanwhile, and the notice with it.
        notice = notice_to_change(session, claimed.notice.id) or claimed.notice
        if notice.bounced_at != claimed.notice.bounced_at:
            return  # Its bounce was quicker than we were.
        for match, turn in _open_turns(session, letter.asks_for_turns, now):
            if match.seat_of(turn).player_id == notice.player_id:
                record_player_told(match, turn, notice.id)
                if _spares_turn_mail(claimed.notice, letter, match):
                    drop_turn_mails(session, turn.id, now)
        for seat_id in letter.greets:
            session.get_one(Seat, seat_id).greeted = True
        for talk in (block for block in letter.blocks if isinstance(block, Chat)):
            session.get_one(Seat, talk.seat_id).heard = talk.last
        if mail.replaces:
            for repeat in notices_to_change(session, col(Notice.id).in_(mail.replaces)):
                if repeat.status == NoticeStatus.QUEUED:
                    settle(repeat, NoticeStatus.DROPPED, now)
        notice.shown_step = letter.step
        if letter.steps:
            digest = mails.contents_of(notice).model_copy(update={"steps": letter.steps})
            notice.details = digest.model_dump(mode="json")
        settle(notice, NoticeStatus.SENT, now)


def drop(site: Site, claimed: Claim) -> None:
    """Settle a notice that no longer needs sending. No clock goes on waiting for it."""
    seat_id = claimed.notice.seat_id
    with site.db.writing(seat_id=seat_id) if seat_id else site.db.bookkeeping() as session:
        # One that was withdrawn for a later mail leaves the clock to that one.
        if notice := still_queued(site, session, claimed):
            waiting = [notice.turn_id] if notice.kind == mails.Turn.kind else []
            for match, turn in _open_turns(session, waiting, site.now()):
                start_clock(match, turn)
            settle(notice, NoticeStatus.DROPPED, site.now())


def hold(site: Site, claimed: Claim, until: datetime) -> None:
    """Put a notice back until the end of its player's quiet hours."""
    with putting_back(site, claimed) as notice:
        notice.due_at, notice.held, notice.attempts = until, True, notice.attempts - 1


def release(site: Site, claimed: Claim, error: str) -> None:
    """Give a notice back its place in the queue, as the server has failed."""
    with putting_back(site, claimed) as notice:
        notice.due_at = claimed.was_due_at
        notice.first_refused_at = notice.first_refused_at or site.now()
        notice.error = notice.error if notice.blame else error


@contextmanager
def putting_back(site: Site, claimed: Claim) -> Iterator[Notice]:
    """Yield the row of a mail that did not leave. If it was withdrawn, changes go nowhere."""
    with site.db.bookkeeping() as session:
        yield still_queued(site, session, claimed) or claimed.notice


def still_queued(site: Site, session: Session, claimed: Claim) -> Notice | None:
    """End the claim on an unsent mail. Return its row, unless it was withdrawn."""
    site.leases.discard(claimed.notice.id)
    notice = notice_to_change(session, claimed.notice.id)
    caps.give_back(site, session)
    return notice if notice and notice.status == NoticeStatus.QUEUED else None


def _transaction_for(site: Site, mail: Mail) -> AbstractContextManager[Session]:
    """Return the least that covers all that a mail's leaving changes."""
    if mail.letter.match_id:
        return site.db.writing(mail.letter.match_id)
    is_digest = bool(mail.letter.steps or mail.letter.asks_for_turns)
    return site.db.writing() if is_digest or mail.replaces else site.db.bookkeeping()


def _open_turns(
    session: Session, turn_ids: Collection[int | None], now: datetime
) -> list[tuple[MatchContext, Turn]]:
    """Return those of the turns that are still open, each with its match."""
    if not turn_ids:
        return []
    still_open = col(Turn.id).in_(turn_ids), col(Turn.ended_at).is_(None)
    rows = session.exec(select(Match, Turn).join(Turn).where(*still_open))
    return [(MatchContext(session, row, now), turn) for row, turn in rows]


def _spares_turn_mail(notice: Notice, letter: Letter, match: MatchContext) -> bool:
    is_fresh_answer = notice.kind == mails.Answer.kind and letter.step == match.step
    return is_fresh_answer or notice.kind == mails.Digest.kind or tests_a_verdict(notice)
