"""Collecting replies from a mailbox. Only a mail of ours is marked as read, after its commit."""

import json
import logging
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from datetime import timedelta

from imapclient import SEEN
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from pbem.db.engine import PASSING_FAULTS
from pbem.db.site_values import Job, set_site_value, site_value
from pbem.db.tables import FaultKind
from pbem.mail.faults import clear_fault, doubling_wait, is_backing_off, record_fault
from pbem.mail.incoming.connection import MailboxConnection, MailboxError
from pbem.mail.incoming.receiving import receive
from pbem.mail.incoming.reports import Kind
from pbem.players.operator_alerts import alert_operator
from pbem.settings.formats import MailServer
from pbem.site import Site, record_run
from pbem.text.raw_mail import LARGEST_MAIL
from pbem.upkeep.health import is_lasting

log = logging.getLogger(__name__)

_LONGEST_WAIT = timedelta(hours=1)
_MOST_TRIES = 30
_TRIES_THAT_HOLD_DEADLINES = 3
"""Deadlines wait for a message that fails, until it has been tried this often."""
_OLD_AFTER = timedelta(days=60)


class Inbox:
    """Keeps its connection from one poll to the next, as providers limit logins."""

    def __init__(self, site: Site, server: MailServer) -> None:
        self._site = site
        self._server = server
        self._mailbox = MailboxConnection(server)

    def poll(self, stopping: Callable[[], bool] = lambda: False) -> None:
        """Collect what is new. After a failure, leave the server alone for a while."""
        site, was_open = self._site, self._mailbox.is_open
        with site.db.reading() as session:
            if is_backing_off(session, FaultKind.MAILBOX, site.now()):
                return
        try:
            self.collect(stopping)
        except MailboxError as error:
            if was_open:  # Servers hang up on a connection that is old.
                self.poll(stopping)
                return
            log.error("replies cannot be collected: %s", error)
            fault = record_fault(site, FaultKind.MAILBOX, str(error), error.is_refusal)
            if is_lasting(site, fault):
                alert_operator(site, FaultKind.MAILBOX, "", str(error))

    def collect(self, stopping: Callable[[], bool] = lambda: False) -> None:
        """Handle the new mail in our folder and in the junk, and note that all of it is read."""
        began_at = self._site.now()
        with self._mailbox.as_mailbox_errors():
            is_complete = self._read_folder(self._mailbox.folder, stopping)
            for folder in self._mailbox.junk_folders():
                try:
                    is_complete &= self._read_folder(folder, stopping)
                except (IMAPClientAbortError, LoginError):
                    raise
                except IMAPClientError as error:
                    log.warning("the junk folder cannot be read: %s", self._server.quote(error))
        if is_complete and not stopping():
            record_run(self._site, Job.MAILBOX, began_at)
        clear_fault(self._site, FaultKind.MAILBOX)

    def close(self) -> None:
        self._mailbox.close()

    def _read_folder(self, folder: str, stopping: Callable[[], bool]) -> bool:
        """Handle what is new or due again. Return whether deadlines need wait for none of it."""
        site, server = self._site, self._server
        validity = self._mailbox.client().select_folder(folder).get(b"UIDVALIDITY")
        progress = Progress.load(site, folder, f"{server.user} {server.host} {validity}")
        found = self._mailbox.client().search(["UID", f"{progress.last + 1}:*"])
        new = sorted(uid for uid in found if uid > progress.last)
        is_first_look = progress.last == 0
        for uid in (*progress.due_again(site), *new):
            if stopping():
                break
            try:
                self._handle(uid, is_first_look)
            except PASSING_FAULTS:
                raise  # The database is in trouble, and not this message.
            except Exception as error:
                self._set_aside(progress, uid, error)
            else:
                progress.mark_read(site, uid)
        return progress.is_complete

    def _handle(self, uid: int, is_first_look: bool) -> None:
        client = self._mailbox.client()
        facts = client.fetch([uid], ["RFC822.SIZE", "FLAGS", "INTERNALDATE"]).get(uid)
        if facts is None or facts.get(b"RFC822.SIZE", 0) > LARGEST_MAIL:
            return
        # What is old and read has been dealt with, whether or not we have its fingerprint.
        if is_first_look and SEEN in facts.get(b"FLAGS", ()):
            arrived_at = facts.get(b"INTERNALDATE")
            if arrived_at and arrived_at.astimezone() < self._site.now() - _OLD_AFTER:
                return
        raw = client.fetch([uid], ["BODY.PEEK[]"]).get(uid, {}).get(b"BODY[]")
        if raw is None:
            raise IMAPClientError("the server gave no content")
        if receive(self._site, raw).kind is not Kind.UNKNOWN:
            client.add_flags([uid], [SEEN], silent=True)

    def _set_aside(self, progress: "Progress", uid: int, error: Exception) -> None:
        """Plan another try for one message, unless the whole mailbox turns out to have failed."""
        if isinstance(error, IMAPClientAbortError | OSError):
            self.close()
        self._mailbox.client().select_folder(progress.folder)
        words = f"{progress.folder}, number {uid}: {self._server.quote(error)}"
        log.warning("a mail cannot be read, and is tried again later: %s", words)
        if progress.mark_failed(self._site, uid) == _TRIES_THAT_HOLD_DEADLINES:
            alert_operator(self._site, "message", "", words)


@dataclass
class Progress:
    """How far one folder has been read.

    Numbers, and not flags, say what is new, as a person may read this mailbox too.
    """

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
        """Whether no message is left that deadlines should wait for."""
        return all(tries >= _TRIES_THAT_HOLD_DEADLINES for tries, _at in self.failed.values())

    def mark_read(self, site: Site, uid: int) -> None:
        self.failed.pop(str(uid), None)
        self._save(site, uid)

    def mark_failed(self, site: Site, uid: int) -> int:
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
