"""An APScheduler that goes on ticking when the system's clock steps, in either direction."""

import threading
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

from pbem.store.times import system_time

_LONG_AGO = datetime(1970, 1, 2, tzinfo=UTC)


class _Every(BaseTrigger):  # type: ignore[misc]
    """Unlike APScheduler's own interval, it does not list each run that a jump ahead has missed."""

    def __init__(self, interval: timedelta) -> None:
        self.interval = interval

    def get_next_fire_time(self, _previous: datetime | None, now: datetime) -> datetime:
        return now + self.interval


class Ticker:
    def __init__(self, threads: dict[str, int]) -> None:
        self._scheduler = BackgroundScheduler(
            timezone=UTC,
            executors={name: ThreadPoolExecutor(count) for name, count in threads.items()},
            job_defaults={"misfire_grace_time": None, "coalesce": True},
        )
        self._stopping = threading.Event()
        self._watch = threading.Thread(target=self._watch_the_clock, daemon=True)

    def repeat(self, job: Callable[[], None], every: timedelta, executor: str) -> None:
        self._scheduler.add_job(job, _Every(every), executor=executor)

    def run_now(self, job: Callable[[], None], executor: str) -> None:
        self._scheduler.add_job(job, "date", run_date=_LONG_AGO, executor=executor)

    def start(self) -> None:
        self._scheduler.start()
        self._watch.start()

    def stop(self) -> None:
        self._stopping.set()
        self._watch.join()
        self._scheduler.shutdown()

    def _watch_the_clock(self) -> None:
        """APScheduler waits for times of day, which a step back would put out of reach."""
        while not self._stopping.wait(1):
            for job in self._scheduler.get_jobs():
                is_repeated = isinstance(job.trigger, _Every)
                if is_repeated and job.next_run_time - system_time() > job.trigger.interval:
                    job.modify(next_run_time=system_time())
