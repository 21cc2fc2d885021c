"""A notice's way through the queue.

A sender claims it, within the provider's caps on mails an hour and a day. Every claim ends in one
of three ways: the notice is marked as sent, is dropped, or is put back.
"""

from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import bindparam
from sqlmodel import Session, col, exists, func, select

from pbem.db import mails
from pbem.db.limits import Limit
from pbem.db.notices import (
    drop_turn_mails,
    make_due,
    notice_to_change,
    notices_to_change,
    settle,
    skipping_locked,
)
from pbem.db.site_values import set_site_value
from pbem.db.tables import FaultKind, MailFault, Match, Notice, NoticeStatus, Player, Seat, Turn
from pbem.mail.failures import record_refusal
from pbem.mail.faults import SERVER_FAULTS, clear_fault, is_backing_off
from pbem.mail.letters.composing import Mail
from pbem.mail.letters.letter import Chat, Letter
from pbem.mail.outgoing.throttling import record_server_refused
from pbem.matches.clocks import start_clock
from pbem.matches.context import MatchContext
from pbem.matches.loading import matches_where
from pbem.matches.turn_mail import record_player_told
from pbem.site import Site

# Every mail runs these, so they are built once.
_FIRST_DUE = skipping_locked(
    select(Notice.id)
    .where(col(Notice.due_at) <= bindparam("now"))
    .where(col(Notice.player_id).not_in(bindparam("but_for", expanding=True)))
    .order_by(col(Notice.due_at), col(Notice.id))
    .limit(1)
    .correlate(None)
)
# Asking for each urgency in turn lets it use the index.
_FIRSTS = [_FIRST_DUE.where(Notice.urgent == urgent).scalar_subquery() for urgent in (True, False)]
_NEXT = skipping_locked(
    select(Notice, Player.link_generation, exists().where(col(MailFault.kind).in_(SERVER_FAULTS)))
    .join(Player)
    .where(Notice.id == func.coalesce(*_FIRSTS))
)
_MATCHES_OF_TURNS = select(Turn.match_id).where(
    col(Turn.id).in_(bindparam("turns", expanding=True))
)
_WITH_TURNS = matches_where(col(Match.id).in_(_MATCHES_OF_TURNS.correlate(None)))


@dataclass(frozen=True)
class Claim:
    notice: Notice
    """A copy from the moment of the claim. Its row may change while the mail is on its way."""
    was_due_at: datetime
    """Its place in the queue, which it gets back if the server fails."""
    follows_a_fault: bool
    """Whether the server has failed or refused a mail since it last took one."""


# Claiming


def claim(site: Site, but_for: Collection[int]) -> Claim | None:
    """Take the next notice that is due, urgent ones first, if the server and its caps allow it.

    Leave out those to the players whose ids are in `but_for`.
    """
    now = site.now()
    with site.db.bookkeeping() as session:
        found = session.exec(_NEXT, params={"now": now, "but_for": list(but_for)}).first()
        if found is None:
            return None
        notice, link_generation, has_fault = found
        if has_fault and is_backing_off(session, FaultKind.SENDING, now):
            return None
        if not _count_against_caps(site, session, notice.urgent):
            return None
        claimed = Claim(notice, notice.due_at or now, has_fault)
        notice.link_generation = link_generation
        notice.due_at = now + lease(site)
        notice.attempts, notice.held = notice.attempts + 1, False
    site.leases.add(notice.id)
    return claimed


def lease(site: Site) -> timedelta:
    """Return how long a claim lasts, which is how long a crash delays a mail."""
    return min(max(6 * site.settings.tick, timedelta(seconds=6)), timedelta(minutes=5))


def renew_leases(site: Site) -> None:
    """Extend this process's claims, so that a slow mail is not sent by another process too."""
    if held := list(site.leases):
        with site.db.bookkeeping() as session:
            make_due(session, col(Notice.id).in_(held), site.now() + lease(site))


# When the mail has left


def mark_sent(site: Site, claimed: Claim, mail: Mail) -> None:
    """Settle a notice as sent, and record what its player now knows."""
    site.leases.discard(claimed.notice.id)
    now = site.now()
    with _transaction_for(site, mail) as session:
        # Its player may have deleted their account meanwhile, and the notice with it.
        notice = notice_to_change(session, claimed.notice.id) or claimed.notice
        if notice.bounced_at != claimed.notice.bounced_at:
            return  # Its bounce was quicker than we were.
        _mark_turns_told(session, claimed.notice, mail.letter, now)
        _record_what_was_shown(session, notice, mail.letter)
        notice.subject_hash = mail.subject_hash
        _drop_repeats(session, mail.replaces, now)
        settle(notice, NoticeStatus.SENT, now)


def _transaction_for(site: Site, mail: Mail) -> AbstractContextManager[Session]:
    """Return the transaction with the smallest lock that covers what `mark_sent` changes."""
    letter = mail.letter
    if letter.match_id:
        return site.db.writing(letter.match_id)
    is_digest = letter.steps or letter.asks_for_turns
    if is_digest or mail.replaces:
        return site.db.writing()
    return site.db.bookkeeping()


def _mark_turns_told(session: Session, notice: Notice, letter: Letter, now: datetime) -> None:
    """Start the clocks of the turns that the letter asks its reader to play."""
    reader = notice.player_id, notice.link_generation
    for match, turn in _open_turns(session, letter.asks_for_turns, now):
        player = match.player(match.seat_of(turn))
        # While the mail was on its way, the seat may have changed hands, or its links been voided.
        if player and (player.id, player.link_generation) == reader:
            record_player_told(match, turn, notice.id)
            if _replaces_turn_mail(notice, letter, match):
                drop_turn_mails(session, turn.id, now)


def _replaces_turn_mail(notice: Notice, letter: Letter, match: MatchContext) -> bool:
    """Return whether the letter says all that a queued "It's your turn" would."""
    is_fresh_answer = notice.kind == mails.Answer.kind and letter.step == match.step
    return is_fresh_answer or notice.kind == mails.Digest.kind


def _record_what_was_shown(session: Session, notice: Notice, letter: Letter) -> None:
    """Keep the next mail from repeating a greeting or chat, and tie a reply to these positions."""
    for seat_id in letter.greets:
        session.get_one(Seat, seat_id).greeted = True
    for block in letter.blocks:
        if isinstance(block, Chat):
            session.get_one(Seat, block.seat_id).heard = block.last
    notice.shown_step = letter.step
    if letter.steps:
        digest = mails.contents_of(notice).model_copy(update={"steps": letter.steps})
        notice.details = digest.model_dump(mode="json")


def _drop_repeats(session: Session, notice_ids: Collection[int], now: datetime) -> None:
    if notice_ids:
        for repeat in notices_to_change(session, col(Notice.id).in_(notice_ids)):
            if repeat.status == NoticeStatus.QUEUED:
                settle(repeat, NoticeStatus.DROPPED, now)


def _open_turns(
    session: Session, turn_ids: Collection[int | None], now: datetime
) -> list[tuple[MatchContext, Turn]]:
    """Return those of the turns that are still open, each with its match."""
    if not turn_ids:
        return []
    matches = MatchContext.load_all(session, _WITH_TURNS, now, turns=list(turn_ids))
    return [(one, turn) for one in matches for turn in one.turns.values() if turn.id in turn_ids]


# When it has not


def drop(site: Site, claimed: Claim) -> None:
    """Settle a notice that no longer needs sending. No clock goes on waiting for it."""
    seat_id, now = claimed.notice.seat_id, site.now()
    transaction = site.db.writing(seat_id=seat_id) if seat_id else site.db.bookkeeping()
    with transaction as session:
        notice = _end_claim(site, session, claimed)
        if notice is None:
            return  # It was withdrawn for a later mail, which will start the clock.
        if notice.kind == mails.Turn.kind:
            for match, turn in _open_turns(session, [notice.turn_id], now):
                start_clock(match, turn)
        settle(notice, NoticeStatus.DROPPED, now)


def postpone(site: Site, claimed: Claim, until: datetime) -> None:
    """Put a notice back for later."""
    with _putting_back(site, claimed) as notice:
        notice.due_at = until
        notice.held = True


def release(site: Site, claimed: Claim) -> None:
    """Give a notice back its place in the queue, as the server has failed."""
    with _putting_back(site, claimed) as notice:
        notice.due_at = claimed.was_due_at


def mark_refused(site: Site, claimed: Claim, words: str) -> None:
    """Record that the server has taken our sender, and then said no to this mail."""
    with site.db.writing() as session:
        record_server_refused(site, session, words, not claimed.notice.first_refused_at)
        if notice := _end_claim(site, session, claimed):
            record_refusal(site, session, notice, words)
    clear_fault(site, FaultKind.SENDING)


@contextmanager
def _putting_back(site: Site, claimed: Claim) -> Iterator[Notice]:
    """End a claim, which then was no attempt, and yield the notice to change."""
    with site.db.bookkeeping() as session:
        # If it was withdrawn, no change is stored.
        notice = _end_claim(site, session, claimed) or claimed.notice
        notice.attempts -= 1
        yield notice


def _end_claim(site: Site, session: Session, claimed: Claim) -> Notice | None:
    """End the claim on a mail that did not leave. Return its row, unless it was withdrawn."""
    site.leases.discard(claimed.notice.id)
    notice = notice_to_change(session, claimed.notice.id)
    if site.settings.mail_caps:
        _caps(site).refund(session, "")
    return notice if notice and notice.status == NoticeStatus.QUEUED else None


# The provider's caps


def _count_against_caps(site: Site, session: Session, urgent: bool) -> bool:
    """Count one mail if the caps allow it. Return whether they do."""
    if not site.settings.mail_caps:
        return True
    # Senders who write the same row take turns, so no two can both take the last mail.
    set_site_value(session, "caps_counted", "")
    return _caps(site, with_reserve=urgent).take(session, "", site.now())


def _caps(site: Site, with_reserve: bool = True) -> Limit:
    """Return the caps. A twentieth of each is reserved for urgent mail, such as a sign-in link."""
    caps = site.settings.mail_caps
    if not with_reserve:
        caps = {span: most - most // 20 for span, most in caps.items()}
    return Limit("sent", caps)
