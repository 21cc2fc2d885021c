"""The APScheduler jobs. They only tick: what is due stands in the database."""

import logging
import threading
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from pbem.accounts.forgetting import forget_strangers
from pbem.leagues.sweep import sweep_leagues
from pbem.mail.incoming.bounces import end_alarm_if_quiet
from pbem.mail.incoming.imap import Inbox
from pbem.mail.outgoing.outbox import send_due
from pbem.mail.outgoing.queue import lease, renew_leases
from pbem.matches.deadlines import sweep, think
from pbem.matches.missing_games import follow_games
from pbem.matches.open_tables import close_lapsed_tables, tell_of_new_tables
from pbem.matches.outages import heartbeat
from pbem.players.digests import queue_digests
from pbem.store.database import PASSING_FAULTS
from pbem.store.health import Job, note_work
from pbem.store.mail_faults import end_back_off
from pbem.store.site import Site
from pbem.ticking import Ticker
from pbem.upkeep.backups import back_up_daily
from pbem.upkeep.future_times import may_have_jumped, mend_future_times
from pbem.upkeep.pruning import prune

log = logging.getLogger(__name__)
_HOUR = timedelta(hours=1)


class Worker:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._inbox = Inbox(site, site.settings.imap) if site.settings.imap else None
        self._send_pending = threading.Event()
        self._think_pending = threading.Event()
        self._noted_at: datetime | None = None
        self._adding = threading.Lock()
        self._stopping = threading.Event()
        # A slow mail server or bot must delay no timeout, and a long sweep is no outage.
        self._ticker = Ticker({"default": 5, "mail": 1, "bots": 1, "heart": 2})

    def start(self) -> None:
        site, tick = self._site, self._site.settings.tick
        site.wake_sender = self._wake_sender
        start_afresh(site)
        self._repeat(heartbeat, tick, "heart")
        self._repeat(renew_leases, lease(site) / 3, "heart")
        self._repeat(sweep_all, tick)
        self._repeat(lambda _site: self._wake_sender(), tick)
        self._repeat(_upkeep, _HOUR)
        if inbox := self._inbox:
            self._repeat(lambda _site: inbox.poll(self._stopping.is_set), tick)
        self._ticker.run_now(partial(self._run, _upkeep), "default")
        self._ticker.start()
        self._wake_sender()

    def stop(self) -> None:
        """Finish the mail and the sweep that are in hand."""
        # The scheduler holds its lock while it waits for jobs, so none may be adding another.
        with self._adding:
            self._stopping.set()
        self._ticker.stop()
        if self._inbox:
            self._inbox.close()

    def _repeat(
        self, job: Callable[[Site], None], every: timedelta, executor: str = "default"
    ) -> None:
        self._ticker.repeat(partial(self._run, job), every, executor)

    def _run(self, job: Callable[[Site], None]) -> None:
        try:
            job(self._site)
        except PASSING_FAULTS as error:
            log.error("the database failed, and will be tried again: %s", error.orig)

    def _wake_sender(self) -> None:
        # A call during a send queues one more, so no notice has to wait for the next tick.
        with self._adding:
            if not self._send_pending.is_set() and not self._stopping.is_set():
                self._send_pending.set()
                self._ticker.run_now(partial(self._run, self._send), "mail")
            if not self._think_pending.is_set() and not self._stopping.is_set():
                self._think_pending.set()
                self._ticker.run_now(partial(self._run, self._think), "bots")

    def _think(self, site: Site) -> None:
        self._think_pending.clear()
        think(site, self._stopping.is_set)

    def _send(self, site: Site) -> None:
        self._send_pending.clear()
        send_due(site, self._stopping.is_set)
        # Every move wakes the sender, and a commit for each would cost more than the waking.
        if not self._noted_at or abs(site.now() - self._noted_at) >= site.settings.tick / 2:
            note_work(site, Job.OUTBOX)
            self._noted_at = site.now()


def start_afresh(site: Site) -> None:
    """Credit the time since the last heartbeat, and try the mail servers without further wait."""
    heartbeat(site)
    follow_games(site)
    # A restart is how the operator brings in a new password.
    with site.db.writing() as session:
        end_back_off(session, site.now())


def sweep_all(site: Site) -> None:
    sweep(site)
    mend_future_times(site)
    sweep_leagues(site)
    close_lapsed_tables(site)
    tell_of_new_tables(site)
    queue_digests(site)
    end_alarm_if_quiet(site)
    note_work(site, Job.SWEEP)
    site.wake_sender()


def _upkeep(site: Site) -> None:
    back_up_daily(site)
    if not may_have_jumped(site):
        prune(site)
        forget_strangers(site)
