"""Offering a busy hour's mix at one rate, and measuring what becomes of it."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from random import Random

from psycopg import Connection

from scripts.load import queues
from scripts.load.outcome import Outcome
from scripts.load.players import Visit, take_turn
from scripts.load.population import StoredMatch
from scripts.load.site import LargeSite

# For each turn that a player takes.
HOME_PAGES, REMINDERS, TIMEOUTS = 0.25, 0.1, 0.02
_BROWSERS = 64
_LONGEST_DRAIN_SECONDS = 60
_LOOK_EVERY_SECONDS = 0.25


class OutOfMatchesError(Exception):
    pass


def offer(
    site: LargeSite,
    unused: list[StoredMatch],
    rate: float,
    seconds: float,
    rng: Random,
    league_id: str | None = None,
    browsing: bool = False,
) -> Outcome:
    """Let players come at random moments, whether or not the site keeps up, and then let it drain.

    Each turn, reminder and timeout takes a match from `unused`, which no process has seen yet.
    The league's season starts with the first turns.
    """

    def moments(share: float) -> list[tuple[StoredMatch, float]]:
        count = round(rate * seconds * share)
        if count > len(unused):
            raise OutOfMatchesError
        return [(unused.pop(), at) for at in sorted(rng.uniform(0, seconds) for _ in range(count))]

    turns, reminders, timeouts = moments(1), moments(REMINDERS), moments(TIMEOUTS)
    connection, sink = site.connection, site.world.smtp
    began, began_at = time.monotonic(), datetime.now(UTC)
    mails, cpu = sink.kinds.copy(), site.cpu()
    for due, make_due in ((reminders, queues.remind_at), (timeouts, queues.time_out_at)):
        for match, at in due:
            make_due(connection, match.seat_id, began_at + timedelta(seconds=at))
    if league_id:
        queues.start_season_at(connection, league_id, began_at)
    visits = [Visit(match, began + at, rng.random() < HOME_PAGES) for match, at in turns]
    watch = _Watch(connection, visits)
    with ThreadPoolExecutor(_BROWSERS) as browsers:
        for visit in visits:
            watch.until(visit.due)
            browsers.submit(take_turn, site.world, site.server.port, visit, browsing)
        watch.until(began + seconds)
        cpu_under_load, lags = site.cpu(), queues.lags(connection)
        browsers.shutdown(cancel_futures=True)
    lags = {"turns": time.monotonic() - began - seconds, **lags}
    watch.drain()
    return Outcome(
        rate=rate,
        visits=visits,
        mails=sink.kinds - mails,
        mail_delays=queues.mail_delays(connection, began_at),
        lags=lags,
        cores={part: (cpu_under_load[part] - cpu[part]) / seconds for part in cpu},
        cpu={part: spent - cpu[part] for part, spent in site.cpu().items()},
        faults=queues.faults(connection),
    )


class _Watch:
    """Waits, and meanwhile releases the mail that follows the turns which have ended."""

    def __init__(self, connection: Connection, visits: list[Visit]) -> None:
        self._connection, self._open, self._next_look = connection, visits, 0.0

    def until(self, moment: float) -> None:
        while (now := time.monotonic()) < moment:
            if now >= self._next_look:
                self._release()
                self._next_look = now + _LOOK_EVERY_SECONDS
            time.sleep(max(0, min(moment, self._next_look) - time.monotonic()))

    def drain(self) -> None:
        """Wait until two looks in a row find nothing due: a mail in hand is not seen."""
        self._release()
        give_up, idle = time.monotonic() + _LONGEST_DRAIN_SECONDS, 0
        while idle < 2 and time.monotonic() < give_up:
            time.sleep(_LOOK_EVERY_SECONDS)
            idle = 0 if any(queues.lags(self._connection).values()) else idle + 1

    def _release(self) -> None:
        ended = {visit.match.seat_id for visit in self._open if visit.ended}
        if ended:
            self._open = [visit for visit in self._open if visit.match.seat_id not in ended]
            queues.release_held_mail(self._connection, list(ended))
