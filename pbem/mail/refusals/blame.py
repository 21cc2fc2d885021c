"""Acting on whose fault a refusal is, and undoing a verdict that proves wrong."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, or_, select, update

from pbem.accounts.delivery import count_failed_mail, resume_mail, stop_mail
from pbem.db import mails
from pbem.db.notices import notice_to_change, requeue, settle
from pbem.db.tables import Blame, MailTrouble, Notice, NoticeStatus, Player
from pbem.mail.faults import back_off_wait, doubling_wait
from pbem.mail.letters.composing import Mail
from pbem.mail.outgoing import queue
from pbem.mail.outgoing.smtp import RefusalError
from pbem.mail.refusals.comparison import COMPARED_FOR
from pbem.mail.refusals.server_words import Sign, are_alike, blames_recipient, sounds_temporary
from pbem.matches.clocks import start_clock
from pbem.matches.listing import unfinished_seats
from pbem.players.operator_alerts import alert_operator
from pbem.site import Site

_LONGEST_RETRY = timedelta(hours=1)
_GIVE_UP_AFTER = timedelta(hours=24)


@dataclass(frozen=True)
class Refused:
    """A mail that the server has refused, and that is still claimed."""

    claim: queue.Claim
    mail: Mail
    error: RefusalError

    @property
    def notice(self) -> Notice:
        return self.claim.notice


def blame_us(site: Site, claimed: queue.Claim, words: str) -> None:
    """Set a mail aside for a while, as it cannot leave by our fault. No clock starts."""
    now = site.now()
    with queue.putting_back(site, claimed) as notice:
        notice.first_refused_at = since = notice.first_refused_at or now
        notice.blame, notice.error, notice.bounced_at = Blame.OURS, words, None
        notice.due_at = now + back_off_wait(site, notice.attempts, since)
    if notice.kind != mails.Trouble.kind:
        alert_operator(site, "stuck", "", words)


def blame_recipient(site: Site, refused: Refused, blame: Blame) -> None:
    """Retry the mail for a day, or stop mailing an address that does not exist.

    If only the server's words suggest a bad address, and no status says so, do both.
    """
    now, error = site.now(), refused.error
    with site.db.writing() as session:
        player = session.get_one(Player, refused.notice.player_id)
        seats = unfinished_seats(session, player.id, now)
        notice = queue.end_claim(site, session, refused.claim)
        if notice is None:
            return
        if notice.blame in (None, Blame.OURS) or notice.first_refused_at is None:
            notice.first_refused_at = now
        notice.blame, notice.error, notice.bounced_at = blame, error.words, None
        notice.due_at = retry_at = now + doubling_wait(site, notice.attempts, _LONGEST_RETRY)
        is_sure = _is_bad_address(error) and blames_recipient(error.words)
        has_failed = is_sure or now - notice.first_refused_at >= _GIVE_UP_AFTER
        if has_failed:
            settle(notice, NoticeStatus.FAILED, now)
        # A mail to a new address, or to a former one, says nothing about the player's own.
        if refused.mail.recipient != player.address:
            return
        if has_failed or error.is_permanent:
            for match, seat in seats:
                turn = match.pending_turn(seat)
                if turn and turn.id in refused.mail.letter.asks_for_turns:
                    start_clock(match, turn)
        if has_failed or (_is_bad_address(error) and not player.mail_trouble):
            _hold_against_address(session, player, error, site)
            if not has_failed:
                requeue(notice, retry_at)  # Stopping the player's mail has withdrawn it.


def acquit_recipient(site: Site, claimed: queue.Claim) -> None:
    """Resume a player's mail, as the one for which they were blamed has left after all."""
    with site.db.writing() as session:
        player = session.get_one(Player, claimed.notice.player_id)
        if notice := notice_to_change(session, claimed.notice.id):
            notice.blame = None
            resume_mail(session, player, site.now(), notice.first_refused_at)


def others_blamed_alike(site: Site, refused: Refused, blame: Blame) -> bool:
    """Return whether someone else has lately had this verdict, for a refusal like this one."""
    others = select(Notice.error).where(
        Notice.blame == blame, _is_recent(site), Notice.player_id != refused.notice.player_id
    )
    with site.db.reading() as session:
        return any(are_alike(words or "", refused.error.words) for words in session.exec(others))


def confirm_presumed_blame(site: Site) -> None:
    """Turn presumed blame into certain blame, now that a mail has got through."""
    presumed = col(Notice.blame) == Blame.PRESUMED
    with site.db.reading() as session:
        if session.exec(select(Notice.id).where(presumed).limit(1)).first() is None:
            return
    with site.db.writing() as session:
        session.exec(update(Notice).where(presumed).values(blame=Blame.THEIRS))


def undo_verdicts(site: Site, words: str) -> None:
    """Clear those who were lately blamed for a refusal like this one, which has proved ours."""
    now = site.now()
    blamed = select(Notice).where(
        col(Notice.blame).in_([Blame.PRESUMED, Blame.THEIRS]),
        _is_recent(site),
        Notice.status != NoticeStatus.SENT,
    )
    with site.db.reading() as session:
        newest_first = session.exec(blamed.order_by(col(Notice.id).desc()))
        wronged = {n.player_id: n for n in newest_first if are_alike(n.error or "", words)}
    for player_id, first in wronged.items():
        with site.db.writing() as session:
            resume_mail(session, session.get_one(Player, player_id), now, first.first_refused_at)


def _is_recent(site: Site) -> ColumnElement[bool]:
    """Return the condition for a verdict that can still be undone: a new or a presumed one."""
    lately = col(Notice.first_refused_at) > site.now() - COMPARED_FOR
    return or_(Notice.blame == Blame.PRESUMED, lately)


def _is_bad_address(error: RefusalError) -> bool:
    if not error.is_permanent or error.sign is Sign.BUSY_MAILBOX:
        return False
    is_plain_no = error.at_recipient and not sounds_temporary(error.words)
    return error.sign is Sign.BAD_ADDRESS or (is_plain_no and not error.words.startswith("552"))


def _hold_against_address(
    session: Session, player: Player, error: RefusalError, site: Site
) -> None:
    if _is_bad_address(error):
        stop_mail(session, player, MailTrouble.BAD_ADDRESS, site.now())
    elif error.sign is not Sign.BUSY_MAILBOX:
        count_failed_mail(session, player, site.now())
