"""Signed tokens for links.

A token reads `1-7-0-12-0-31.play.B-MAC`: the version, its holder, the holder's link generation,
the purpose's own numbers, any words, and the signature. The purpose is signed but not spelled out.
So are the nonces of the rows that it names, which makes it worthless if a restore undoes them.
We do not use itsdangerous here, whose tokens are longer and do not survive being lower-cased.
"""

import hmac
import re
from base64 import b32encode
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from sqlmodel import Session

from pbem.db.tables import ApiToken, LogEntry, Member, Notice, Player, Seat
from pbem.db.tables.base import SignedRow
from pbem.errors import RefusedError
from pbem.language import N_, _

_VERSION = 1
_SIGNATURE_BYTES = 15
_SEAL_LETTERS = 8
_NONCE_OF_NO_ROW = "?"
# With the mailbox's own name, a reply token must fit the 64 characters before an address's @.
_REPLY_SIGNATURE_LETTERS = 16
REPLY_TOKEN = re.compile(r"(?<![0-9])1(?:-[0-9]{1,10}){3,5}-[a-z2-7]{16}")
_TOKEN = re.compile(
    r"(?P<body>(?P<numbers>\d+(?:-\d+){2,})(?P<words>\.[\w.-]+)?)-(?P<signature>[a-z2-7]{16,24})",
    re.A,
)


class Purpose(StrEnum):
    """What a token is for. Each value is also the first part of its links' path."""

    MOVE = "m"
    SEAT = "s"
    INVITATION = "i"
    SIGN_IN = "in"
    NEW_ADDRESS = "address"
    MEMBER = "l"
    ORGANISER = "o"
    ENROL = "e"
    TABLE = "t"
    UNSUBSCRIBE = "u"
    AWAY = "away"
    READER = "reader"
    """Shows a members-only page to a mail's reader, and opens nothing else."""
    API = "api"
    REPLY = "reply"
    ANSWER = "answer"
    """For a reply to one particular mail, and not to a position."""


_TABLE_OF_FIRST_NUMBER: dict[Purpose, type[SignedRow]] = {
    **dict.fromkeys((Purpose.MOVE, Purpose.SEAT, Purpose.INVITATION, Purpose.REPLY), Seat),
    Purpose.MEMBER: Member,
    Purpose.ENROL: Member,
    Purpose.SIGN_IN: Notice,
    Purpose.NEW_ADDRESS: Notice,
    Purpose.ANSWER: Notice,
    Purpose.API: ApiToken,
}
"""A token's first number is a row's id. If a seat's token has a third, that is a step."""


UNDONE = N_(
    "This site has gone back to a backup, which undid what this link was for. "
    "Use the one in your newest mail, or sign in."
)


_GONE_MESSAGES = {
    **dict.fromkeys(
        (Purpose.MEMBER, Purpose.ENROL),
        N_(
            "The organiser has withdrawn this invitation, or it was undone when the site went back "
            "to a backup."
        ),
    ),
    **dict.fromkeys(
        (Purpose.SIGN_IN, Purpose.NEW_ADDRESS),
        N_("This link has expired. Please ask for a new one."),
    ),
}


class BadLinkError(RefusedError):
    pass


class DeadLinkError(BadLinkError):
    """The error for a link that was ours, but has been voided, been used or expired."""


class GoneLinkError(DeadLinkError):
    """The error for a link whose rows have been pruned, or undone by a restore."""

    def __init__(self, message: str, holder: Player) -> None:
        super().__init__(message)
        self.holder = holder
        """Whoever now has the number of the link's holder, who may be someone else."""


@dataclass(frozen=True)
class Claim:
    holder: Player
    numbers: tuple[int, ...]
    text: str


class Signer:
    def __init__(self, key: bytes) -> None:
        self._key = key

    def sign(
        self,
        purpose: Purpose,
        holder: Player,
        *numbers: int,
        text: str = "",
        nonces: Sequence[str] = (),
    ) -> str:
        """Return a token. `nonces` are those of the rows that the numbers name."""
        head = "-".join(map(str, (_VERSION, holder.id, holder.link_generation, *numbers)))
        body = ".".join((head, *text.split()))
        return f"{body}-{self._signature(purpose, body, [holder.nonce, *nonces])}"

    def numbers(self, purpose: Purpose, token: str) -> tuple[int, ...]:
        """Return a token's numbers, without the database. Only `read` tells if it still works."""
        return tuple(map(int, self._parts(purpose, token)["numbers"].split("-")[3:]))

    def read(self, session: Session, purpose: Purpose, token: str) -> Claim:
        """Check a token, and return what it claims."""
        found = self._parts(purpose, token)
        body, signature = found["body"], found["signature"]
        _version, holder_id, generation, *numbers = map(int, found["numbers"].split("-"))
        holder = session.get(Player, holder_id)
        if holder is None or generation > holder.link_generation:
            raise DeadLinkError(_(UNDONE))
        if not is_valid_generation(holder, generation):
            raise DeadLinkError(
                _("This link has been switched off. Use the one in your newest mail, or sign in.")
            )
        nonces = [holder.nonce, *_nonces(session, purpose, numbers)]
        if not hmac.compare_digest(signature, self._signature(purpose, body, nonces)):
            raise GoneLinkError(_(_GONE_MESSAGES.get(purpose, UNDONE)), holder)
        return Claim(holder, tuple(numbers), " ".join((found["words"] or "").split(".")[1:]))

    def derive(self, label: str) -> str:
        """Return a secret derived from the key, different for each label."""
        digest = hmac.digest(self._key, label.encode(), "sha256")
        return b32encode(digest[:_SIGNATURE_BYTES]).decode().lower()

    def _parts(self, purpose: Purpose, token: str) -> re.Match[str]:
        found = _TOKEN.fullmatch(token)
        if not found or not self._is_ours(purpose, found["body"], found["signature"]):
            raise BadLinkError(
                _("This link is incomplete, or it is not one of ours. Try it again from the mail.")
            )
        return found

    def _signature(self, purpose: Purpose, body: str, nonces: Sequence[str] = ()) -> str:
        """Return the signature of a token's body, and of any nonces.

        With nonces it ends in a seal, which can be checked without them. That tells a link whose
        rows have gone from a forged one.
        """
        letters = _REPLY_SIGNATURE_LETTERS if purpose in (Purpose.REPLY, Purpose.ANSWER) else None
        if not any(nonces):
            return self.derive(f"{purpose}/{body}")[:letters]
        bound = self.derive(f"bound/{purpose}/{body}/{'/'.join(nonces)}")[:letters]
        return self._sealed(purpose, body, bound[:-_SEAL_LETTERS])

    def _sealed(self, purpose: Purpose, body: str, bound: str) -> str:
        return bound + self.derive(f"seal/{purpose}/{body}/{bound}")[:_SEAL_LETTERS]

    def _is_ours(self, purpose: Purpose, body: str, signature: str) -> bool:
        sealed = self._sealed(purpose, body, signature[:-_SEAL_LETTERS])
        own = (sealed, self._signature(purpose, body))
        return any(hmac.compare_digest(signature, one) for one in own)


def is_valid_generation(player: Player, link_generation: int | None) -> bool:
    """Return whether a link, key or cookie of that generation still stands for the player."""
    return player.link_generation == link_generation and not player.banned


def position_nonce(session: Session, match_id: str, step: int) -> str:
    """Return the nonce of the log's entry that led to that step."""
    return _nonce_of(session.get(LogEntry, (match_id, step - 1))) if step else ""


def _nonces(session: Session, purpose: Purpose, numbers: Sequence[int]) -> list[str]:
    """Return the present nonces of the rows that a token's numbers name."""
    if (table := _TABLE_OF_FIRST_NUMBER.get(purpose)) is None:
        return []
    row = session.get(table, numbers[0])
    if isinstance(row, Seat) and len(numbers) > 2:
        return [row.nonce, position_nonce(session, row.match_id, numbers[2])]
    return [_nonce_of(row)]


def _nonce_of(row: SignedRow | None) -> str:
    return row.nonce if row else _NONCE_OF_NO_ROW
