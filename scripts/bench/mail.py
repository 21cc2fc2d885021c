"""How soon a turn mail leaves, and what a backlog does."""

import asyncio
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from queue import Queue
from statistics import median

from sqlmodel import select

from pbem.db.tables import Notice, Seat
from pbem.mail.letters.composing import write
from pbem.mail.letters.context import LetterContext
from pbem.mail.outgoing.smtp import SmtpTransport
from scripts.bench.tools import (
    copies,
    cpu_seconds,
    load,
    originals,
    peak_megabytes,
    real_world,
    report,
    timed,
)
from tests.support.mail import SmtpServer
from tests.support.servers import Server

SAMPLES = 40


class Sink(SmtpServer):
    """It notes only when each mail came."""

    def __init__(self, seconds_for_each):
        super().__init__()
        self.arrivals = Queue()
        self._seconds = seconds_for_each

    async def handle_DATA(self, server, session, envelope):
        await asyncio.sleep(self._seconds)
        self.arrivals.put(time.perf_counter())
        return "250 OK"


@contextmanager
def running_sink(seconds_for_each=0.0):
    sink = Sink(seconds_for_each)
    sink.start()
    try:
        yield sink
    finally:
        sink.stop()


@contextmanager
def sinking():
    with running_sink() as sink, real_world(sink) as world:
        yield world, sink


def latency() -> None:
    with sinking() as (world, sink):
        match = next(m for m in originals(world, range(20, 30)) if _hands_over(m))
        waits, cpu = [], []
        ready = copies(world, [match], SAMPLES)
        with Server(world.environment) as server:
            server.ready()
            for one in ready:
                time.sleep(3 if one is ready[0] else 0.1)
                sink.arrivals = Queue()
                before = cpu_seconds(server)
                _method, path, body, headers = one.by_form(world.site)
                with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
                    connection.request("POST", path, body, headers)
                    connection.getresponse()
                answered = time.perf_counter()
                waits.append(1000 * (sink.arrivals.get(timeout=30) - answered))
                cpu.append(1000 * (cpu_seconds(server) - before))
        alone = timed(lambda: _write_and_send(world, ready[-1]), SAMPLES)
    report(
        "from a move's answer to its mail, against that mail alone, wall",
        median(waits),
        alone[1],
        3,
    )
    report(
        "the move and its mail, against that mail alone, CPU",
        sum(cpu[1:]) / (SAMPLES - 1),
        alone[0],
    )


def _hands_over(match) -> bool:
    """Whether its next move ends a turn of Baron."""
    return match.summary["game"] == "baron" and match.good_move()[1].verb in ("done", "knight")


def _write_and_send(world, ready) -> None:
    settings = world.site.settings
    with world.site.db.reading() as session:
        own = (
            select(Notice).join(Seat).where(Seat.match_id == ready.match_id, Notice.kind == "turn")
        )
        notice = session.exec(own.order_by(Notice.id.desc())).first()
        mail = write(LetterContext(world.site, session, notice, settings.base_url, world.now))
    with closing(SmtpTransport(world.site, settings.smtp)) as transport:
        transport.send(mail)


def backlog() -> None:
    large, small = _backlog(5000), _backlog(500)
    for what in ("wall", "CPU"):
        report(f"a mail in a backlog of 5,000 against 500, {what}", large[what], small[what])
    report("their servers' memory", large["memory"], small["memory"], unit="MB")
    report("a move during a backlog against one without, wall", large["busy"], large["idle"], 2)
    report("one process serving and working, memory", large["memory"], 150, 1, "MB")


def _backlog(count: int) -> dict[str, float]:
    with sinking() as (world, sink):
        matches = list(originals(world))
        moves = [ready.by_form(world.site) for ready in copies(world, matches, 6 * SAMPLES)]
        with Server(world.environment) as server:
            load(server.ready(), moves[: 2 * SAMPLES], clients=1, pause=0.05)
            time.sleep(3)
            idle = load(server, moves[2::3][-SAMPLES:], clients=1, pause=0.3)
            time.sleep(1)
            sink.arrivals = Queue()
            copies(world, matches, count, mail_due=True)
            first, cpu = sink.arrivals.get(timeout=60), cpu_seconds(server)
            last = max(sink.arrivals.get(timeout=60) for _mail in range(count - 1))
            cost = {
                "wall": 1000 * (last - first) / count,
                "CPU": 1000 * (cpu_seconds(server) - cpu) / count,
            }
            sink.arrivals = Queue()
            copies(world, matches, 500, mail_due=True)
            sink.arrivals.get(timeout=60)
            busy = load(server, moves[1::3][-SAMPLES:], clients=1, pause=0.3)
            return {
                **cost,
                "memory": peak_megabytes(server),
                "idle": idle.median,
                "busy": busy.median,
            }
