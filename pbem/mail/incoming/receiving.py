"""The one handler for a mail, whether it comes through a pipe or from IMAP."""

import hashlib
import logging
import re
from dataclasses import dataclass, field
from datetime import timedelta
from email.message import Message

from sqlalchemy.exc import SQLAlchemyError
from sqlmodel import Session

from pbem.display.perspective import Perspective
from pbem.display.typed_moves import ParsedReply, parse_reply
from pbem.language import LANGUAGES, speaking
from pbem.mail.incoming import replies
from pbem.mail.incoming.kinds import AWAY_TEXT, ROBOT_TEXT, Kind, kind_of
from pbem.mail.incoming.message import header, own_texts, parse, text_of
from pbem.mail.incoming.origins import Origin, origin_of
from pbem.mail.incoming.quotes import readings
from pbem.matches.context import MatchContext
from pbem.matches.transaction import transaction
from pbem.players.bounces import note_failure
from pbem.players.profiles import locked_player
from pbem.store.errors import RefusedError
from pbem.store.notices import notify
from pbem.store.once import spend_once
from pbem.store.site import Site
from pbem.store.tables import MailTrouble, NoticeKind, Player, Seat
from pbem.store.tokens import is_current

log = logging.getLogger(__name__)
_REMEMBERED_FOR = timedelta(days=90)
_PROBE = re.compile(r"pbem test (\w{12})-(\w{24})")


@dataclass(frozen=True)
class Reading:
    kind: Kind
    origin: Origin | None = None
    parsed: ParsedReply = field(default_factory=ParsedReply)


def receive(site: Site, raw: bytes, dry_run: bool = False) -> Reading:
    """Only a fault of the database gets out, and then the mail must be tried again."""
    try:
        message = parse(raw)
        if probe := _probe_in(site, message):
            with site.db.writing() as session:
                _is_new(site, session, probe)
            return Reading(Kind.AUTOMATIC)
        reading = _read(site, message)
        if reading.origin and not dry_run:
            _act(site, message, reading, reading.origin)
    except SQLAlchemyError:
        raise
    except RefusedError as error:
        log.warning("%s", error)
    except Exception:
        log.exception("a mail could not be read, and is left alone")
    else:
        return reading
    return Reading(Kind.UNKNOWN)


def probe_subject(site: Site, key: str) -> str:
    return f"pbem test {key}-{site.signer.derive(f'probe/{key}')}"


def _probe_in(site: Site, message: Message) -> str | None:
    found = _PROBE.match(header(message, "Subject"))
    return found[1] if found and found[0] == probe_subject(site, found[1]) else None


def _read(site: Site, message: Message) -> Reading:
    kind = kind_of(message)
    with site.db.reading() as session:
        origin = origin_of(site, session, message, is_report=kind is not Kind.REPLY)
        if origin is None or (kind is Kind.REPLY and not site.settings.reply_to):
            return Reading(Kind.UNKNOWN)
        if kind is not Kind.REPLY:
            return Reading(kind, origin)
        parsed, texts = ParsedReply(), list(readings(message))
        if origin.seat_id:
            seat = session.get_one(Seat, origin.seat_id)
            match = MatchContext.load(session, seat.match_id, site.now())
            parsed = _parse_for_seat(texts, match, seat, session.get_one(Player, origin.player_id))
    words = " ".join(line for lines in texts for line in lines)
    asks = parsed.moves or parsed.commands or parsed.chat_messages or parsed.plan
    if ROBOT_TEXT.search(words) or (AWAY_TEXT.search(words) and not asks):
        return Reading(Kind.AUTOMATIC, origin)
    return Reading(kind, origin, parsed)


def _parse_for_seat(
    texts: list[list[str]], match: MatchContext, seat: Seat, player: Player
) -> ParsedReply:
    def read(language: str) -> ParsedReply:
        with speaking(language):
            seen = Perspective.of(match, seat.number)
            return next(filter(None, (parse_reply(lines, seen) for lines in texts)), ParsedReply())

    own = read(player.language)
    if own.moves or (own and not own.unreadable):
        return own
    # They may have changed their language since the mail that they answer.
    others = (read(language) for language in LANGUAGES if language != player.language)
    return next((parsed for parsed in others if parsed.moves and not parsed.unreadable), own)


def _act(site: Site, message: Message, reading: Reading, origin: Origin) -> None:
    key, now = _fingerprint(message, origin), site.now()
    thread = "".join(re.findall(r"<[!-;=?-~]{1,200}>", header(message, "Message-ID"))[:1])
    with transaction(site) as session:
        player = locked_player(session, origin.player_id)
        if not is_current(player, origin.link_generation) or not _is_new(site, session, key):
            return
        match reading.kind:
            case Kind.BAD_ADDRESS:
                player.mail_trouble = player.mail_trouble or MailTrouble.BAD_ADDRESS
            case Kind.COMPLAINT:
                player.mail_trouble = MailTrouble.COMPLAINT
            case Kind.FAILURE:
                note_failure(session, player, now)
            case Kind.REPLY if origin.seat_id and origin.step is not None:
                match, seat = MatchContext.at_seat(session, origin.seat_id, now)
                if seat.player_id == player.id:
                    with speaking(player.language):
                        replies.act_on(match, seat, origin.step, reading.parsed, key, thread)
            case Kind.REPLY if replies.may_answer_idly(session, player.id, now):
                notify(session, now, NoticeKind.ANSWER, player.id, key, thread=thread)


def _is_new(site: Site, session: Session, key: str) -> bool:
    return spend_once(session, key, site.now() + _REMEMBERED_FOR)


def _fingerprint(message: Message, origin: Origin) -> str:
    """The same for a mail that reaches us twice, by whatever route."""
    parts = own_texts(message, "plain") or own_texts(message, "html")
    words = [word for part in parts for word in text_of(part).split()]
    identity = origin, header(message, "Message-ID") or header(message, "Date"), words
    return "mail:" + hashlib.sha256(ascii(identity).encode()).hexdigest()[:32]
