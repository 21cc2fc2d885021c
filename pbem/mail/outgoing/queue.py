"""A notice's way through the queue: claimed with a lease, and then settled, held or put back."""

from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from pbem.language import _
from pbem.mail.incoming.kinds import FULL_MAILBOX
from pbem.mail.letters.letter import Chat, Letter
from pbem.mail.outgoing.smtp import RefusalError, ServerError
from pbem.matches.context import MatchContext
from pbem.matches.timing import start_clock
from pbem.players.bounces import note_failure
from pbem.players.profiles import locked_player
from pbem.store.errors import NotFoundError
from pbem.store.limits import Limit
from pbem.store.locks import Lock, lock, lock_if_free, lock_matches, lock_notice, lock_player
from pbem.store.notices import drop_turn_mails, make_due, settle
from pbem.store.site import Site
from pbem.store.tables import MailTrouble, Match, Notice, NoticeKind, NoticeStatus, Player, Seat

FIRST_RETRY = timedelta(seconds=30)
LONGEST_RETRY = timedelta(hours=1)
GIVE_UP_AFTER = timedelta(hours=24)


class UnwrittenError(RefusalError):
    """Our own fault, which is retried as a refusal is."""


def lease(site: Site) -> timedelta:
    """Short, as it is how long a crash delays a mail. A living sender renews it."""
    return min(max(6 * site.settings.tick, timedelta(seconds=6)), timedelta(minutes=5))


def retry_wait(attempts: int, first: timedelta = FIRST_RETRY) -> timedelta:
    return min(LONGEST_RETRY, first * (1 << min(attempts - 1, 12)))


def claim(site: Site) -> Notice | None:
    now = site.now()
    due = (
        select(Notice).where(col(Notice.due_at) <= now).order_by(col(Notice.due_at), col(Notice.id))
    )
    with site.db.writing() as session:
        for urgent in (True, False):
            first = due.where(Notice.urgent == urgent).limit(1)
            notice = next(iter(lock_if_free(session, first)), None)
            if notice and _within_caps(site, session, notice):
                notice.due_at = now + lease(site)
                notice.attempts += 1
                notice.link_generation = session.get_one(Player, notice.player_id).link_generation
                return notice
    return None


def renew_leases(site: Site) -> None:
    if held := list(site.leases):
        with site.db.writing() as session:
            make_due(session, col(Notice.id).in_(held), site.now() + lease(site))


def finish(site: Site, claimed: Notice, sent: Letter | None) -> None:
    """Without a letter, it no longer needed sending."""
    with site.db.writing() as session:
        match, notice = _locked(site, session, claimed, sent)
        _settle(site, session, match, notice, sent)


def hold(site: Site, claimed: Notice, until: datetime) -> None:
    with site.db.writing() as session:
        _table, notice = _locked(site, session, claimed)
        if notice.status == NoticeStatus.QUEUED:
            notice.due_at, notice.held, notice.attempts = until, True, notice.attempts - 1


def put_back(site: Site, claimed: Notice, error: ServerError | RefusalError) -> None:
    """For another try, unless it has failed for good."""
    now = site.now()
    with site.db.writing() as session:
        player = locked_player(session, claimed.player_id)
        match, notice = _locked(site, session, claimed)
        if notice.status != NoticeStatus.QUEUED:
            return
        first = min(FIRST_RETRY, 3 * site.settings.tick)
        notice.error, notice.due_at = str(error), now + retry_wait(notice.attempts, first)
        if isinstance(error, RefusalError):
            notice.first_refused_at = notice.first_refused_at or now
            if error.for_good or now - notice.first_refused_at >= GIVE_UP_AFTER:
                _blame_address(session, player, notice, error, now)
                _settle(site, session, match, notice, None)
                notice.status = NoticeStatus.FAILED


def retry(session: Session, notice_id: int, now: datetime) -> None:
    """Queue a failed notice again. That also overrules a stop that bounces have caused."""
    player_id = session.exec(select(Notice.player_id).where(Notice.id == notice_id)).first()
    player = lock_player(session, player_id) if player_id else None
    notice = lock_notice(session, notice_id)
    if player is None or notice is None:
        raise NotFoundError(_("That mail is no longer here."))
    if notice.status != NoticeStatus.FAILED:
        return
    if player.mail_trouble != MailTrouble.COMPLAINT:
        player.mail_trouble = None
    notice.status, notice.due_at, notice.attempts = NoticeStatus.QUEUED, now, 0
    notice.settled_at = notice.first_refused_at = None


def _caps(site: Site, urgent: bool = True) -> Limit:
    """A twentieth of each is kept for those who are waiting to sign in."""
    caps = site.settings.mail_caps
    return Limit(
        "sent", {span: most - (0 if urgent else most // 20) for span, most in caps.items()}
    )


def _within_caps(site: Site, session: Session, notice: Notice) -> bool:
    if not site.settings.mail_caps:
        return True
    lock(session, Lock.OUTBOX)
    allowed = _caps(site, notice.urgent).allows(session, "", site.now())
    _caps(site).count(session, "", site.now(), uses=allowed)
    return allowed


def _locked(
    site: Site, session: Session, claimed: Notice, sent: Letter | None = None
) -> tuple[MatchContext | None, Notice]:
    """Lock all that settling a notice may change. A mail that was not sent uses up no cap."""
    site.leases.discard(claimed.id)
    lock_player(session, claimed.player_id)
    match = None
    if claimed.seat_id:
        match, _seat = MatchContext.at_seat(session, claimed.seat_id, site.now())
    elif sent and sent.greets:
        in_digest = select(Seat.match_id).where(col(Seat.id).in_(sent.greets))
        lock_matches(session, col(Match.id).in_(in_digest))
    if sent is None and site.settings.mail_caps:
        lock(session, Lock.OUTBOX)
        _caps(site).refund(session, "")
    # Its player may have deleted their account meanwhile, and the notice with it.
    return match, lock_notice(session, claimed.id) or claimed


def _blame_address(
    session: Session, player: Player, notice: Notice, error: RefusalError, now: datetime
) -> None:
    if notice.kind == NoticeKind.NEW_ADDRESS or notice.link_generation != player.link_generation:
        return
    if error.for_good:
        player.mail_trouble = player.mail_trouble or MailTrouble.BAD_ADDRESS
    elif not isinstance(error, UnwrittenError) and not FULL_MAILBOX.search(str(error)):
        note_failure(session, player, now)


def _settle(
    site: Site, session: Session, match: MatchContext | None, notice: Notice, sent: Letter | None
) -> None:
    called = notice.turn_id if notice.kind == NoticeKind.TURN else sent and sent.asks_for_turn
    turn = (
        next((turn for turn in match.turns.values() if turn.id == called), None) if match else None
    )
    # A call that was withdrawn for a later one leaves the clock to that one.
    if match and turn and (sent or notice.status == NoticeStatus.QUEUED):
        start_clock(match, turn)
        if sent and sent.step == match.step and notice.kind == NoticeKind.ANSWER:
            drop_turn_mails(session, turn.id, match.now)
    if sent:
        notice.shown_step = sent.step
        for seat_id in sent.greets:
            session.get_one(Seat, seat_id).greeted = True
        for talk in (block for block in sent.blocks if isinstance(block, Chat)):
            session.get_one(Seat, talk.seat_id).heard = talk.last
    settle(notice, NoticeStatus.SENT if sent else NoticeStatus.DROPPED, site.now())
