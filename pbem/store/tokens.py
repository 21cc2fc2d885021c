"""Signed tokens for links.

A token reads `1-7-0-12-0-31.play.B-MAC`: the version, its holder, the holder's link generation,
the purpose's own numbers, any words, and the signature. The purpose is signed but not spelled out.
We do not use itsdangerous here, whose tokens are longer and do not survive being lower-cased.
"""

import hmac
import re
from base64 import b32encode
from dataclasses import dataclass
from enum import StrEnum

from sqlmodel import Session

from pbem.language import _
from pbem.store.errors import RefusedError
from pbem.store.locks import lock_player
from pbem.store.tables import Player

_VERSION = 1
_SIGNATURE_BYTES = 15
# With the mailbox's own name, a reply token must fit the 64 characters before an address's @.
_REPLY_SIGNATURE_LETTERS = 16
REPLY_TOKEN = re.compile(r"(?<![0-9])1(?:-[0-9]{1,10}){5}-[a-z2-7]{16}")
_TOKEN = re.compile(
    r"(?P<body>(?P<numbers>\d+(?:-\d+){2,})(?P<words>\.[\w.-]+)?)-[a-z2-7]{16,24}", re.A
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
    TABLE = "t"
    UNSUBSCRIBE = "u"
    AWAY = "away"
    READER = "reader"
    """It stands in the query of a page that only members may see, and opens nothing else."""
    API = "api"
    REPLY = "reply"


class BadLinkError(RefusedError):
    pass


class DeadLinkError(BadLinkError):
    """The error for a link that was ours, but has been voided, been used or expired."""


@dataclass(frozen=True)
class Claim:
    holder: Player
    numbers: tuple[int, ...]
    text: str


def is_current(player: Player, link_generation: int | None) -> bool:
    """Return whether a link, key or cookie of that generation still stands for the player."""
    return player.link_generation == link_generation and not player.banned


class Signer:
    def __init__(self, key: bytes) -> None:
        self._key = key

    def sign(self, purpose: Purpose, holder: Player, *numbers: int, text: str = "") -> str:
        head = "-".join(map(str, (_VERSION, holder.id, holder.link_generation, *numbers)))
        body = ".".join((head, *text.split()))
        return self._signed(purpose, body)

    def _signed(self, purpose: Purpose, body: str) -> str:
        letters = _REPLY_SIGNATURE_LETTERS if purpose == Purpose.REPLY else None
        return f"{body}-{self.derive(f'{purpose}/{body}')[:letters]}"

    def read(self, session: Session, purpose: Purpose, token: str) -> Claim:
        """Check a token, and return what it claims. A writing session locks its holder first."""
        found = _TOKEN.fullmatch(token)
        if not found or not hmac.compare_digest(token, self._signed(purpose, found["body"])):
            raise BadLinkError(
                _("This link is incomplete, or it is not one of ours. Try it again from the mail.")
            )
        _version, holder_id, generation, *numbers = map(int, found["numbers"].split("-"))
        holder = lock_player(session, holder_id)
        if holder is None or not is_current(holder, generation):
            raise DeadLinkError(
                _("This link has been switched off. Use the one in your newest mail, or sign in.")
            )
        return Claim(holder, tuple(numbers), " ".join((found["words"] or "").split(".")[1:]))

    def derive(self, label: str) -> str:
        """Return a secret derived from the key, different for each label."""
        digest = hmac.digest(self._key, label.encode(), "sha256")
        return b32encode(digest[:_SIGNATURE_BYTES]).decode().lower()
