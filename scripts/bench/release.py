"""This checkout against the first release, side by side."""

import json
import os
import re
import resource
import secrets
import sqlite3
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from statistics import mean, median
from urllib.parse import urlencode

from scripts.bench.builds import builds
from scripts.bench.mail import running_sink
from scripts.bench.stage import MOVES_BEFORE
from scripts.bench.tools import cpu_seconds, load, peak_megabytes, report
from tests.support.mail import running_smtp_server
from tests.support.servers import Server

_FORM = {"Content-Type": "application/x-www-form-urlencoded"}
_WARM_UP = sum(map(len, MOVES_BEFORE.values()))
_PROVIDER_SECONDS = 0.3
_MAILS = 60
_STARTS = 9


def whole_turn() -> None:
    costs = defaultdict(lambda: ([], []))
    with ExitStack() as stack:
        sinks = [stack.enter_context(running_sink()) for _build in builds()]
        sides = [
            stack.enter_context(build.serving("turns", sink))
            for build, sink in zip(builds(), sinks, strict=True)
        ]
        # The two take turns, so that a slow minute of the machine hits both.
        for number, turns in enumerate(zip(*(b.staged["turns"] for b in builds()), strict=True)):
            for side, turn in enumerate(turns):
                cost = _play(*sides[side], turn["moves"])
                if number >= _WARM_UP:
                    costs[f"of {turn['game']}, {turn['phase']}"][side].append(cost)
                    costs["over all"][side].append(cost)
        print("mails:", *(sink.arrivals.qsize() for sink in sinks))
    for what, (ours, theirs) in sorted(costs.items()):
        report(f"a whole turn {what}, against the release, CPU", mean(ours), mean(theirs), 0.7)


def _play(server, environment, moves) -> float:
    """Make a turn's moves, open the page after each, and wait for its mail. Return the CPU."""
    before = cpu_seconds(server)
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        for path, step, move in moves:
            form = urlencode({"step": step, "move": move, "form_id": secrets.token_urlsafe(16)})
            connection.request("POST", path, form, _FORM)
            with connection.getresponse() as answer:
                answer.read()
            assert "moved" in answer.headers["Location"]
            connection.request("GET", answer.headers["Location"])
            with connection.getresponse() as page:
                page.read()
            assert page.status == 200
    in_hand = "SELECT 1 FROM notice WHERE due_at < datetime('now', '2 minutes')"
    with closing(sqlite3.connect(f"{environment['PBEM_DATA']}/pbem.sqlite3")) as db:
        while db.execute(in_hand).fetchall():
            time.sleep(0.02)
    time.sleep(0.1)
    return 1000 * (cpu_seconds(server) - before)


def late_pages() -> None:
    with running_sink() as sink:
        for name, build in zip(("ours", "the release's"), builds(), strict=True):
            with build.serving("turns", sink) as (server, _environment):
                time.sleep(5)  # A server begins with a backup, and with its first sweep.
                for game, pairs in build.staged["ends"].items():
                    rounds = [[_page(server, path) for path in pair] for pair in pairs]
                    first, last = map(median, zip(*rounds[1:], strict=True))
                    report(f"{name}: the last page of {game} against its first", last, first, 1.3)


def _page(server, path: str) -> float:
    before = cpu_seconds(server)
    assert server.ask("GET", path)[0] == 200
    time.sleep(0.02)
    return 1000 * (cpu_seconds(server) - before)


def slow_provider() -> None:
    def rate(build) -> float:
        with running_sink(_PROVIDER_SECONDS) as sink, build.serving("backlog", sink):
            times = [sink.arrivals.get(timeout=60) for _mail in range(12 + _MAILS + 1)]
        return _MAILS / (times[-1] - times[12])

    ours, theirs = map(rate, builds())
    report("mails through a provider of 300 ms, against the release", ours, theirs, unit="a second")


def start_up() -> None:
    with ExitStack() as stack:
        sides = [_site_with_replies(stack, build) for build in builds()]
        for arguments, most in ((["--help"], 0.2), (["receive"], 0.7)):
            rounds = [
                [_run(environment, arguments, replies[n]) for environment, replies in sides]
                for n in range(_STARTS)
            ]
            ours, theirs = map(median, zip(*rounds, strict=True))
            report(f"pbem {arguments[0]}, against the release, CPU", ours, theirs, most)


def _site_with_replies(stack: ExitStack, build) -> tuple[dict[str, str], list[bytes]]:
    """Return a site's environment, and replies that make a move in different matches there."""
    smtp = stack.enter_context(running_smtp_server())
    environment = stack.enter_context(build.site("backlog", smtp))
    with Server(environment):
        while len(smtp.received) < _STARTS:
            time.sleep(0.1)
    mails = smtp.received[:_STARTS]
    return environment, [m.reply(re.search("Or reply “(.*?)”", m.text)[1]) for m in mails]


def _run(environment: dict[str, str], arguments: list[str], stdin: bytes) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        [sys.executable, "-m", "pbem", *arguments],
        env={**os.environ, **environment},
        input=stdin,
        capture_output=True,
        check=True,
    )
    assert b"Usage" in done.stdout or json.loads(done.stdout)["moves"]
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def memory() -> None:
    def peak(build) -> float:
        keys = build.staged["spectator_keys"]
        boards = [("GET", f"/watch/{key}/board.png", None, {}) for key in keys]
        with running_sink() as sink, build.serving("backlog", sink) as (server, _environment):
            load(server, boards * 6)
            for _mail in range(300):
                sink.arrivals.get(timeout=60)
            return peak_megabytes(server)

    ours, theirs = map(peak, builds())
    report("peak memory with a backlog and 8 clients on board.png", ours, 180, 1, "MB")
    report("the same, against the release", ours, theirs, unit="MB")
