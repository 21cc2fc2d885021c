"""The mail that has not arrived, by player, and what the operator can do about it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, and_, col, func, or_, select

from pbem.accounts.delivery import resume_mail, stop_mail
from pbem.db import mails
from pbem.db.notices import make_due, notices_to_change, settle
from pbem.db.tables import Blame, MailTrouble, Notice, NoticeStatus, Player
from pbem.errors import NotFoundError
from pbem.language import _
from pbem.mail.faults import end_back_off

_MOST_SHOWN = 50
_IS_QUEUED = col(Notice.due_at).is_not(None)
_AWAITS_RETRY = and_(_IS_QUEUED, col(Notice.blame).is_not(None))
_HAS_A_FAULT = or_(Notice.status == NoticeStatus.FAILED, _AWAITS_RETRY)


@dataclass(frozen=True)
class Unreached:
    """A player whom our mail does not reach."""

    player: Player
    notice: Notice
    """The newest of theirs that was refused, or came back."""
    since: datetime

    @property
    def address(self) -> str:
        mail = mails.contents_of(self.notice)
        return mail.to if isinstance(mail, mails.NewAddress) else self.player.address

    @property
    def is_our_fault(self) -> bool:
        return self.notice.blame == Blame.OURS


@dataclass(frozen=True)
class WaitingMail:
    """The mails of one kind that are late."""

    kind: str
    label: str
    count: int
    oldest: datetime


def unreached(session: Session) -> list[Unreached]:
    """Return the players to whom a mail is being refused or has failed, newest first."""
    newest, first = func.max(Notice.id), func.min(Notice.first_refused_at)
    by_player = (
        select(newest, first)
        .join(Player)
        # What was sent before an address was changed says nothing about the new one.
        .where(_HAS_A_FAULT, Notice.link_generation == Player.link_generation)
        .group_by(col(Notice.player_id))
    )
    rows = session.exec(by_player.order_by(newest.desc()).limit(_MOST_SHOWN)).all()
    notices = ((session.get_one(Notice, notice_id), since) for notice_id, since in rows)
    return [
        Unreached(session.get_one(Player, notice.player_id), notice, since or notice.created_at)
        for notice, since in notices
    ]


def waiting_players(session: Session, now: datetime) -> list[Player]:
    """Return some of those whose mail should have left by now, and has not."""
    is_late = or_(col(Notice.due_at) <= now, and_(_IS_QUEUED, Notice.blame == Blame.OURS))
    late = select(Notice.player_id).where(is_late)
    waiting = select(Player).where(col(Player.id).in_(late), col(Player.mail_trouble).is_(None))
    return list(session.exec(waiting.limit(_MOST_SHOWN)))


def waiting_mail(session: Session, now: datetime) -> list[WaitingMail]:
    """Return each kind of mail that is due or has been tried."""
    is_late = or_(col(Notice.due_at) <= now, Notice.attempts > 0)
    late = select(Notice.kind, Notice.details, Notice.created_at).where(_IS_QUEUED, is_late)
    times = defaultdict(list)
    for kind, details, created_at in session.exec(late):
        mail = mails.KINDS[kind].model_validate(details)
        times[mail.public_kind, mail.label].append(created_at)
    return [
        WaitingMail(kind, _(label), len(queued_at), min(queued_at))
        for (kind, label), queued_at in sorted(times.items())
    ]


def retry_all(session: Session, now: datetime) -> None:
    """Try the servers, and every mail that is waiting for another try, at once."""
    end_back_off(session, now)
    make_due(session, col(Notice.blame).is_not(None), now)


def retry_player_of(session: Session, notice_id: int, now: datetime) -> None:
    """Send all that waits for this notice's player. That overrules a stop from bounces."""
    player = _player_of(session, notice_id)
    end_back_off(session, now)
    own = select(Notice.id).where(Notice.player_id == player.id, _HAS_A_FAULT)
    if player.mail_trouble or session.exec(own).first():
        resume_mail(session, player, now)


def give_up_on_player_of(session: Session, notice_id: int, now: datetime) -> None:
    """Stop mailing this notice's player, so that their matches wait no longer."""
    player = _player_of(session, notice_id)
    for notice in notices_to_change(session, Notice.player_id == player.id, _AWAITS_RETRY):
        notice.blame = Blame.THEIRS
        settle(notice, NoticeStatus.FAILED, now)
    stop_mail(session, player, MailTrouble.FAILURES, now)


def _player_of(session: Session, notice_id: int) -> Player:
    player = session.exec(select(Player).join(Notice).where(Notice.id == notice_id)).first()
    if player is None:
        raise NotFoundError(_("That mail is no longer here."))
    return player
