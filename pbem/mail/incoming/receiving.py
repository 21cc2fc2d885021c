"""The one handler for a mail, whether it comes through a pipe or from IMAP."""

import hashlib
import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.message import Message
from email.utils import parsedate_to_datetime

from sqlalchemy.exc import SQLAlchemyError
from sqlmodel import Session

from pbem.accounts.delivery import stop_mail
from pbem.db.mails import Ask
from pbem.db.notices import notice_to_change
from pbem.db.once import spend_once
from pbem.db.tables import MailTrouble, Player
from pbem.db.tokens import REPLY_TOKEN, is_valid_generation
from pbem.errors import RefusedError
from pbem.gamekit.registry import MissingGameError
from pbem.language import speaking
from pbem.mail.doctor.probe import probe_key
from pbem.mail.failures import record_bounce
from pbem.mail.incoming.origins import bounced_notice, origin_of, quoted_keys
from pbem.mail.incoming.reports import Kind, Report, read_report
from pbem.mail.incoming.robots import calls_itself_a_robot, is_robot
from pbem.matches.context import BrokenMatchError
from pbem.matches.faults import set_aside
from pbem.matches.transaction import transaction
from pbem.replies.conversation import Conversation
from pbem.replies.quotes import QUOTE, typed_lines
from pbem.replies.reading import Origin, Reply, read_reply
from pbem.replies.wishes import wish_in
from pbem.replies.words import words_of
from pbem.site import Site
from pbem.text.addresses import addresses_in
from pbem.text.raw_mail import header, own_texts, parse, text_of

log = logging.getLogger(__name__)
# A mailbox can show its old mail as new after any number of years.
_NEVER = datetime(9000, 1, 1, tzinfo=UTC)
_MOST_WORDS_HASHED = 200_000
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,200}>")


@dataclass(frozen=True)
class Reading:
    """What an incoming mail has turned out to be."""

    kind: Kind
    origin: Origin | None = None
    reply: Reply = field(default_factory=Reply)
    report: Report | None = None


def receive(site: Site, raw: bytes, dry_run: bool = False) -> Reading:
    """Read a mail, and act on it. Only a fault of the database is raised: then try it again."""
    try:
        message = parse(raw)
        if probe := probe_key(site, header(message, "Subject")):
            with site.db.bookkeeping() as session:
                _record_once(session, probe)
            return Reading(Kind.AUTOMATIC)
        reading = _handle(site, message, dry_run)
    except SQLAlchemyError:
        raise
    except RefusedError as error:
        log.warning("%s", error)
    except Exception:
        log.exception("a mail could not be read, and is left alone")
    else:
        return reading
    return Reading(Kind.UNKNOWN)


def _handle(
    site: Site, message: Message, dry_run: bool, broken: Sequence[str | None] = ()
) -> Reading:
    """Read the mail and act on it. If a match fails, begin again without that one.

    `broken` holds the ids of those that have failed, and None if a league's game is missing.
    """
    try:
        reading = _read(site, message, broken)
        if reading.origin and not dry_run:
            _act(site, message, reading, reading.origin)
    except (BrokenMatchError, MissingGameError) as error:
        match_id = error.match_id if isinstance(error, BrokenMatchError) else None
        if match_id in broken:
            raise
        if match_id and not dry_run:
            set_aside(site, match_id, error)
        return _handle(site, message, dry_run, [*broken, match_id])
    return reading


def _read(site: Site, message: Message, broken: Sequence[str | None]) -> Reading:
    report = read_report(message)
    kind = Kind.REPLY
    if report:
        kind = report.kind
    elif is_robot(message):
        kind = Kind.AUTOMATIC
    with site.db.reading() as session:
        origin = origin_of(site, session, message, is_report=kind is not Kind.REPLY)
        if origin is None or (kind is Kind.REPLY and not site.settings.reply_to):
            return Reading(Kind.UNKNOWN)
        if kind is not Kind.REPLY:
            return Reading(kind, origin, report=report)
        lines, was_cut = typed_lines(message)
        if calls_itself_a_robot(" ".join(one for one in lines if not one.startswith(QUOTE))):
            return Reading(Kind.AUTOMATIC, origin)
        subject = REPLY_TOKEN.sub("", header(message, "Subject"))[:80].rpartition(":")[2]
        if wish_in(words_of([subject])) == Ask.UNSUBSCRIBE:
            lines.insert(0, subject)
        return Reading(kind, origin, read_reply(site, session, origin, lines, was_cut, broken))


def _act(site: Site, message: Message, reading: Reading, origin: Origin) -> None:
    key, report = _fingerprint(message, origin), reading.report
    message_id = _MESSAGE_ID.search(header(message, "Message-ID"))
    thread = message_id[0] if message_id else ""
    quoted = quoted_keys(message) if report else []
    with transaction(site, seat_id=reading.reply.only_seat_id) as session:
        player = session.get_one(Player, origin.player_id)
        if not is_valid_generation(player, origin.link_generation) or not _record_once(
            session, key
        ):
            return
        if report:
            notice_id = bounced_notice(session, quoted, origin)
            _act_on_report(site, session, player, notice_id, report)
        elif reading.kind is Kind.REPLY:
            with speaking(player.language):
                reply, times = reading.reply, (_written_at(message, site.now()), site.now())
                Conversation(site, session, player, origin, reply, key, thread, *times).act()


def _act_on_report(
    site: Site, session: Session, player: Player, notice_id: int | None, report: Report
) -> None:
    ours = addresses_in(f"{site.settings.mail_from.addr_spec} {site.settings.reply_to}")
    notice = notice_to_change(session, notice_id)
    if report.kind is Kind.COMPLAINT:
        stop_mail(session, player, MailTrouble.COMPLAINT, site.now())
    elif notice and report.is_a_failure_of(player.address, ours):
        record_bounce(site, session, notice, report.failure)


def _written_at(message: Message, now: datetime) -> datetime:
    with suppress(ValueError, OverflowError):
        at = parsedate_to_datetime(header(message, "Date"))
        return min(now, at.astimezone(UTC) if at.tzinfo else at.replace(tzinfo=UTC))
    return now


def _record_once(session: Session, key: str) -> bool:
    """Record that a mail has come. Return False if it has come before."""
    return spend_once(session, key, _NEVER)


def _fingerprint(message: Message, origin: Origin) -> str:
    """Return a key that is the same for a mail that reaches us twice, by whatever route."""
    parts = own_texts(message, "plain") or own_texts(message, "html")
    words = " ".join(map(text_of, parts)).split(maxsplit=_MOST_WORDS_HASHED)[:_MOST_WORDS_HASHED]
    identity = origin, header(message, "Message-ID") or header(message, "Date"), words
    return "mail:" + hashlib.sha256(ascii(identity).encode()).hexdigest()[:32]
