"""Acting on a bounce: stop mailing a bad address, or else give back the time and send again."""

from datetime import timedelta

from sqlmodel import Session, col, or_, select

from pbem.accounts.delivery import count_failed_mail, stop_mail
from pbem.db.notices import notice_to_change, requeue, settle
from pbem.db.tables import Blame, FaultKind, MailFault, MailTrouble, Notice, NoticeStatus, Player
from pbem.mail.faults import clear_fault, doubling_wait, record_fault
from pbem.mail.incoming.reports import Kind, Report
from pbem.mail.refusals.blame import undo_verdicts
from pbem.mail.refusals.comparison import points_to_us
from pbem.matches.listing import unfinished_seats
from pbem.matches.turn_mail import pause_clock_after_bounce
from pbem.players.operator_alerts import alert_operator
from pbem.site import Site
from pbem.upkeep.health import stalled_before

_UNCLEAR_WAIT = timedelta(hours=1)
_LONGEST_WAIT = timedelta(hours=6)  # Each try that bounces harms a sender's reputation.


def record_bounce(
    site: Site, session: Session, player: Player, notice_id: int | None, report: Report
) -> bool:
    """Act on a report about a mail to this player. Return whether it was our fault."""
    now = site.now()
    if report.kind is Kind.COMPLAINT:
        stop_mail(session, player, MailTrouble.COMPLAINT, now)
    if not _is_about(report, player):
        return False
    is_ours = points_to_us(session, now, report.words, report.sign, {player.id: now})
    is_bad_address = report.kind is Kind.BAD_ADDRESS and not is_ours
    seats = unfinished_seats(session, player.id, now)
    if notice := notice_to_change(session, notice_id):
        sent_at = notice.settled_at or now
        notice.blame = Blame.OURS if is_ours else Blame.THEIRS
        notice.error, notice.bounced_at = report.words, now
        notice.first_refused_at = notice.first_refused_at or sent_at
        wait = doubling_wait(site, notice.attempts, _LONGEST_WAIT) if is_ours else _UNCLEAR_WAIT
        told = [
            (match, turn)
            for match, seat in seats
            if (turn := match.pending_turn(seat)) and turn.told_by == notice.id
        ]
        if is_bad_address:
            settle(notice, NoticeStatus.FAILED, now)
            for _match, turn in told:
                turn.told_by = None
        else:
            requeue(notice, now + wait)
            for match, turn in told:
                pause_clock_after_bounce(match, turn, notice, sent_at)
    if is_bad_address:
        stop_mail(session, player, MailTrouble.BAD_ADDRESS, now)
    elif not is_ours:
        count_failed_mail(session, player, now)
    return is_ours


def raise_bounce_alarm(site: Site, words: str) -> None:
    """Back off, say that our mail comes back, and clear those who were blamed for the same."""
    record_fault(site, FaultKind.BOUNCING, words, is_refusal=True)
    undo_verdicts(site, words)
    alert_operator(site, FaultKind.BOUNCING, "", words)


def end_bounce_alarm_if_quiet(site: Site) -> None:
    """End the fault once all that came back has left again, and has stayed away for a while."""
    in_doubt = select(Notice.id).where(
        Notice.blame == Blame.OURS,
        col(Notice.bounced_at).is_not(None),
        or_(col(Notice.due_at).is_not(None), col(Notice.settled_at) > stalled_before(site)),
    )
    with site.db.reading() as session:
        fault = session.get(MailFault, FaultKind.BOUNCING)
        if fault is None or fault.retry_at > site.now() or session.exec(in_doubt).first():
            return
    clear_fault(site, FaultKind.BOUNCING)


def _is_about(report: Report, player: Player) -> bool:
    """Return whether the player's own address failed, and not one that we forward to."""
    if report.kind is Kind.OUR_FAULT and not report.addresses:
        return True
    is_failure = report.kind in (Kind.BAD_ADDRESS, Kind.OUR_FAULT, Kind.FAILURE)
    return is_failure and player.address_key in report.addresses
