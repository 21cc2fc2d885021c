"""The APScheduler jobs. They only tick: what is due stands in the database."""

import logging
import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from pbem.accounts.closing import forget_strangers
from pbem.db.engine import PASSING_FAULTS
from pbem.db.site_values import Job
from pbem.leagues.sweep import sweep_leagues
from pbem.mail.faults import end_back_off
from pbem.mail.incoming.imap import Inbox
from pbem.mail.outgoing.outbox import send_due
from pbem.mail.outgoing.queue import lease, renew_leases
from pbem.mail.outgoing.throttling import retry_a_few
from pbem.mail.rechecking import recheck_matches
from pbem.matches.faults import plan_checks_after_restart
from pbem.matches.open_tables import close_lapsed_tables, queue_new_table_mails
from pbem.matches.outages import heartbeat
from pbem.matches.sweep import sweep, sweep_strong_bots
from pbem.players.digests import queue_digests
from pbem.replies.kept import play_replies_kept_for_leagues
from pbem.site import Site, record_run
from pbem.upkeep.backups import back_up_daily, resting
from pbem.upkeep.future_times import may_have_jumped, mend_future_times
from pbem.upkeep.pruning import prune

log = logging.getLogger(__name__)
_LONG_AGO = datetime(1970, 1, 2, tzinfo=UTC)
# Apart, so that slow mail or bots delay no timeout, and a long sweep delays no heartbeat.
_THREADS = {"default": 3, "mail": 1, "bots": 1, "heart": 2}


@dataclass
class _Routine:
    job: Callable[[Site], None]
    every: timedelta
    executor: str = "default"
    due: float = -math.inf
    """By `time.monotonic`."""


class Worker:
    """Call `tick` several times a second between `start` and `stop`.

    APScheduler's intervals go by the system's clock: a step back would stall them, and after a
    jump ahead it would list every run that it has missed. So `tick` says when a job is due.
    """

    def __init__(self, site: Site) -> None:
        self._site = site
        self._inbox = Inbox(site, site.settings.imap) if site.settings.imap else None
        self._send_recorded_at = _LONG_AGO
        self._adding = threading.Lock()
        self._stopping = threading.Event()
        self._scheduler = BackgroundScheduler(
            timezone=UTC,
            executors={name: ThreadPoolExecutor(count) for name, count in _THREADS.items()},
            job_defaults={"misfire_grace_time": None},
        )
        tick = site.settings.tick
        self._routines = [
            _Routine(heartbeat, tick, "heart"),
            _Routine(renew_leases, lease(site) / 3, "heart"),
            _Routine(sweep_all, tick),
            _Routine(self._read_mailbox, tick),
            _Routine(self._send, tick, "mail"),
            _Routine(self._think, tick, "bots"),
            _Routine(self._upkeep, timedelta(hours=1)),
        ]

    def start(self) -> None:
        self._site.wake_worker = self._wake
        recover_after_restart(self._site)
        self._scheduler.start()

    def tick(self) -> None:
        now = time.monotonic()
        for routine in self._routines:
            if routine.due <= now:
                routine.due = now + routine.every.total_seconds()
                self._run_soon(routine.job, routine.executor)

    def stop(self) -> None:
        """Wait for the running jobs, and start no more."""
        # The scheduler holds its lock while it waits for jobs, so none may be adding another.
        with self._adding:
            self._stopping.set()
        self._scheduler.remove_all_jobs()
        self._scheduler.shutdown()
        if self._inbox:
            self._inbox.close()

    def _wake(self) -> None:
        self._run_soon(self._send, "mail")
        self._run_soon(self._think, "bots")

    def _run_soon(self, job: Callable[[Site], None], executor: str) -> None:
        """Run a job, but never twice at once.

        Where there is one thread, a second run may wait for the first. So mail that is queued
        during a send need not wait for the next tick.
        """
        with self._adding:
            if not self._stopping.is_set():
                self._scheduler.add_job(
                    self._run,
                    "date",
                    run_date=_LONG_AGO,
                    args=[job],
                    id=job.__name__,
                    name=job.__name__,
                    replace_existing=True,
                    executor=executor,
                    max_instances=2 if _THREADS[executor] == 1 else 1,
                )

    def _run(self, job: Callable[[Site], None]) -> None:
        try:
            job(self._site)
        except PASSING_FAULTS as error:
            log.error("the database failed, and will be tried again: %s", error.orig)

    def _read_mailbox(self, _site: Site) -> None:
        if self._inbox:
            self._inbox.poll(self._stopping.is_set)

    def _upkeep(self, site: Site) -> None:
        # A large site's backup takes minutes, in which the mail must go on.
        back_up_daily(site, resting(self._stopping.wait))
        if not may_have_jumped(site):
            prune(site)
            forget_strangers(site)

    def _think(self, site: Site) -> None:
        sweep_strong_bots(site, self._stopping.is_set)

    def _send(self, site: Site) -> None:
        send_due(site, self._stopping.is_set)
        # Every turn wakes the sender, so don't spend a commit on recording each run.
        if abs(site.now() - self._send_recorded_at) >= site.settings.tick / 2:
            record_run(site, Job.OUTBOX)
            self._send_recorded_at = site.now()


def recover_after_restart(site: Site) -> None:
    """Credit the time since the last heartbeat, and try servers and matches again at once."""
    heartbeat(site)
    plan_checks_after_restart(site)
    play_replies_kept_for_leagues(site)
    # A restart is how the operator brings in a new password.
    with site.db.writing() as session:
        end_back_off(session, site.now())


def sweep_all(site: Site) -> None:
    sweep(site)
    mend_future_times(site)
    recheck_matches(site)
    sweep_leagues(site)
    close_lapsed_tables(site)
    queue_new_table_mails(site)
    queue_digests(site)
    retry_a_few(site)
    record_run(site, Job.SWEEP)
    site.wake_worker()
