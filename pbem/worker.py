"""The APScheduler jobs. They only tick: what is due stands in the database."""

import threading
from datetime import UTC

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from pbem.leagues.sweep import sweep_leagues
from pbem.mail.incoming.imap import Inbox
from pbem.mail.outbox import send_due
from pbem.matches.deadlines import sweep
from pbem.matches.halts import beat
from pbem.players.reach import queue_digests
from pbem.players.signing_in import forget_expired_tokens
from pbem.store.limits import forget_old_tallies
from pbem.store.site import Site


class Worker:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._send_pending = threading.Event()
        self._inbox = Inbox(site, site.settings.imap) if site.settings.imap else None
        self._stopping = threading.Event()
        self._scheduler = BackgroundScheduler(
            timezone=UTC,
            # A slow mail server must delay no timeout, and a long sweep is no outage.
            executors={
                "default": ThreadPoolExecutor(4),
                "mail": ThreadPoolExecutor(1),
                "heart": ThreadPoolExecutor(1),
            },
            job_defaults={"misfire_grace_time": None, "coalesce": True},
        )

    def start(self) -> None:
        site, add_job = self._site, self._scheduler.add_job
        site.wake_sender = self._wake_sender
        tick = site.settings.tick.total_seconds()
        beat(site)
        add_job(beat, "interval", [site], seconds=tick, executor="heart")
        add_job(sweep_all, "interval", [site], seconds=tick)
        add_job(self._wake_sender, "interval", seconds=tick)
        if self._inbox:
            add_job(self._inbox.poll, "interval", [self._stopping.is_set], seconds=tick)
        add_job(tidy, "interval", [site], hours=1)
        self._scheduler.start()
        self._wake_sender()

    def stop(self) -> None:
        """Finishes the mail and the sweep that are in hand."""
        self._stopping.set()
        self._scheduler.shutdown()
        if self._inbox:
            self._inbox.close()

    def _wake_sender(self) -> None:
        # A call during a send queues one more, so no notice has to wait for the next tick.
        if not self._send_pending.is_set() and not self._stopping.is_set():
            self._send_pending.set()
            self._scheduler.add_job(self._send, executor="mail")

    def _send(self) -> None:
        self._send_pending.clear()
        send_due(self._site, self._stopping.is_set)


def sweep_all(site: Site) -> None:
    sweep(site)
    sweep_leagues(site)
    queue_digests(site)
    site.wake_sender()


def tidy(site: Site) -> None:
    with site.db.writing() as session:
        forget_old_tallies(session, site.now())
        forget_expired_tokens(session, site.now())
