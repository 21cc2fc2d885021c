"""How far each folder of the mailbox has been read."""

import json
from dataclasses import asdict, dataclass, field
from datetime import timedelta

from pbem.db.site_values import set_site_value, site_value
from pbem.mail.faults import doubling_wait
from pbem.site import Site

_LONGEST_WAIT = timedelta(hours=1)
_MOST_TRIES = 30
HOPEFUL_TRIES = 3
"""Deadlines wait for a message that fails, until it has been tried this often."""


@dataclass
class Progress:
    """Numbers, and not flags, say what is new: someone may read this mailbox too."""

    folder: str
    identity: str
    """It changes whenever the folder's numbers may mean other messages."""
    last: int = 0
    failed: dict[str, tuple[int, float]] = field(default_factory=dict)
    """For the number of each message that has failed: its tries, and the time for the next."""

    @classmethod
    def load(cls, site: Site, folder: str, identity: str) -> "Progress":
        with site.db.reading() as session:
            stored = json.loads(site_value(session, f"imap:{folder}") or "{}")
        return cls(**stored) if stored.get("identity") == identity else cls(folder, identity)

    def due_again(self, site: Site) -> list[int]:
        return [int(uid) for uid, (_n, at) in self.failed.items() if at <= site.now().timestamp()]

    @property
    def is_complete(self) -> bool:
        return all(tries >= HOPEFUL_TRIES for tries, _at in self.failed.values())

    def note_read(self, site: Site, uid: int) -> None:
        self.failed.pop(str(uid), None)
        self._save(site, uid)

    def note_failed(self, site: Site, uid: int) -> int:
        """Plan another try, for about a day. Return how many there have been."""
        tries = self.failed.pop(str(uid), (0, 0))[0] + 1
        if tries < _MOST_TRIES:
            again_at = site.now() + doubling_wait(site, tries, _LONGEST_WAIT)
            self.failed[str(uid)] = tries, again_at.timestamp()
        self._save(site, uid)
        return tries

    def _save(self, site: Site, uid: int) -> None:
        self.last = max(self.last, uid)
        with site.db.bookkeeping() as session:
            set_site_value(session, f"imap:{self.folder}", json.dumps(asdict(self)))
