"""What the benchmarks and the load test share. It needs Linux's /proc."""

import re
import tempfile
import time
from collections import Counter
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from http.client import HTTPConnection
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlencode

from tests.support.mail import SmtpServer
from tests.support.postgresql import running_cluster
from tests.support.world import World

PHONE_AGENT = "Mozilla/5.0 (Linux; Android 10; K) Chrome/130.0.0.0 Mobile Safari/537.36"
_PHONE = {"User-Agent": PHONE_AGENT, "Accept-Encoding": "gzip, deflate, br, zstd"}
_ON_DISK = "/var/tmp"  # /tmp may be in memory, where durability is free.


class CountingSink(SmtpServer):
    """It takes any number of connections, and only counts the mails of each kind."""

    def __init__(self):
        super().__init__()
        self.kinds = Counter()

    async def handle_DATA(self, server, session, envelope):
        self.kinds[re.search(rb"(?im)^X-PBEM-Kind: (\S+)", envelope.content)[1].decode()] += 1
        return "250 OK"

    @classmethod
    @contextmanager
    def running(cls):
        sink = cls()
        sink.start()
        try:
            yield sink
        finally:
            sink.stop()


class WrongAnswerError(Exception):
    pass


class Phone:
    """Asks as a phone's browser does, and notes how long each answer took."""

    def __init__(self, port: int, since: float | None = None):
        self._connection = HTTPConnection("127.0.0.1", port, timeout=30)
        self._since = since or time.monotonic()
        self.waits = []

    def ask(self, path: str, form: dict | None = None, **headers: str) -> str:
        """Get a page, or post a form and return where that leads."""
        headers |= _PHONE | {"Content-Type": "application/x-www-form-urlencoded"}
        self._connection.request("POST" if form else "GET", path, form and urlencode(form), headers)
        answer = self._connection.getresponse()
        answer.read()
        self.waits.append((now := time.monotonic()) - self._since)
        self._since = now
        if answer.status != (303 if form else 200):
            raise WrongAnswerError(f"a request got {answer.status}")
        return answer.headers.get("Location", "")

    def take_turn(self, seat_url: str, moves: list[tuple[int, str]], drafts: bool = False) -> None:
        """Open the seat's page, and post each move and load the page that follows it."""
        self.ask(seat_url)
        for step, move in moves:
            if drafts:
                self.ask(f"{seat_url}?{urlencode({'step': step, 'draft': move})}")
            following = self.ask(seat_url, {"step": step, "move": move, "form_id": step + 1})
            if "moved=" not in following:
                raise WrongAnswerError("a move was not played")
            self.ask(following.partition("#")[0])

    def close(self) -> None:
        self._connection.close()


def folder_on_disk():
    return tempfile.TemporaryDirectory(dir=_ON_DISK)


@contextmanager
def durable_cluster():
    with patch.object(tempfile, "tempdir", _ON_DISK), running_cluster(durable=True) as cluster:
        yield cluster


@contextmanager
def real_world(smtp=None, **settings):
    with folder_on_disk() as data:
        world = World(data, smtp or SmtpServer(), **settings)
        world.now = datetime.now(UTC)
        with closing(world.site.db):
            yield world


def cpu_seconds(pid: int) -> float:
    # Linux's id for a process's CPU clock. /proc counts only in hundredths of a second.
    return time.clock_gettime(~pid << 3 | 2)


def cluster_cpu_seconds(cluster) -> float:
    """Return what PostgreSQL's processes have used, with those that have ended."""
    postmaster = cluster.pid
    ended = Path(f"/proc/{postmaster}/stat").read_text().rpartition(")")[2].split()[13:15]
    seconds = cpu_seconds(postmaster) + sum(map(int, ended)) / 100
    for child in Path(f"/proc/{postmaster}/task/{postmaster}/children").read_text().split():
        with suppress(OSError):  # It has ended meanwhile.
            seconds += cpu_seconds(int(child))
    return seconds


def peak_megabytes(pid: int) -> float:
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def report(what: str, ours: float, release: float, most: float | None = None) -> None:
    """Print a figure beside the release's, and whether their ratio is at `most`."""
    verdict = (
        f", at most {most:.2g}: {'holds' if ours <= most * release else 'MISSED'}" if most else ""
    )
    print(f"{what}: {ours:.1f} against {release:.1f} = {ours / release:.2f}{verdict}", flush=True)
