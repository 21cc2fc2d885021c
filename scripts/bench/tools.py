"""Filling a site quickly, loading a server, and reading what that cost. It needs Linux's /proc."""

import http.client
import json
import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from datetime import UTC, datetime
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlencode

from sqlmodel import func, select

from pbem.db.notices import drop_turn_mails
from pbem.db.tables import ApiToken, LogEntry, Match, Notice, Player, Seat, Turn
from pbem.db.tokens import Purpose
from pbem.games import all_games
from pbem.matches.clocks import start_clock
from pbem.matches.context import edit_match
from tests.support.mail import SmtpServer
from tests.support.world import World

CLIENTS = 8


@dataclass
class Cost:
    """In milliseconds, for one request."""

    cpu: float
    wall: float
    median: float
    slowest: float
    """The 99th percentile."""

    @classmethod
    def typical(cls, costs):
        return cls(*map(median, zip(*map(astuple, costs), strict=True)))


@dataclass
class Ready:
    """A match in which someone has a move to make."""

    match_id: str
    player: Player
    seat_id: int
    step: int
    move: str

    def by_form(self, site):
        token = site.signer.sign(Purpose.SEAT, self.player, self.seat_id, 0)
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        return "POST", f"/s/{token}", urlencode({"step": self.step, "move": self.move}), form

    def by_api(self, site):
        headers = {
            "Authorization": f"Bearer {site.signer.sign(Purpose.API, self.player, self.player.id)}"
        }
        body = json.dumps({"step": self.step, "move": self.move})
        return "POST", f"/api/v1/matches/{self.match_id}/moves", body, headers


@contextmanager
def real_world(smtp=None, **settings):
    Path("build").mkdir(exist_ok=True)  # /tmp may be in memory, where durability is free.
    with tempfile.TemporaryDirectory(dir="build") as data:
        world = World(Path(data).resolve(), smtp or SmtpServer(), **settings)
        world.now = datetime.now(UTC)
        with closing(world.site.db):
            yield world


def originals(world, moves=range(20, 30)):
    """Matches of every game, caught at successive moves, with their clocks running."""
    for key in all_games():
        for count in moves:
            match = world.start("Ada", "Ben", game=key, clock="300d")
            for _move in range(count):
                match.move_well()
            with edit_match(world.site, match.id) as context:
                for turn in context.turns.values():
                    start_clock(context, turn)
                    drop_turn_mails(context.session, turn.id, context.now)
            yield match


def copies(world, matches, count, mail_due=False) -> list[Ready]:
    """Row for row, each with players of its own. The games come in turn."""
    ready = []
    with world.site.db.writing() as session:
        connection = session.connection()
        sources = [
            (_rows(connection, match.id), match.step, *match.good_move()) for match in matches
        ]
        shift = (
            max(
                session.exec(select(func.max(table.id))).one()
                for table in (Player, Seat, Turn, Notice)
            )
            + 1
        )
        for first in range(0, count, 1000):
            batch = {table: [] for table in (Player, ApiToken, Match, Seat, LogEntry, Turn, Notice)}
            for number in range(first, min(count, first + 1000)):
                rows, step, seat, move = sources[number % len(sources)]
                match_id, mover = _copy(rows, batch, shift, seat, world.now if mail_due else None)
                ready.append(Ready(match_id, Player(id=mover, nonce=""), mover, step, str(move)))
                shift += len(rows[Turn]) + len(rows[Seat])
            for table, new in batch.items():
                if new:
                    connection.execute(table.__table__.insert(), new)
    return ready


def _rows(connection, match_id):
    def of(table, condition):
        return [
            dict(row)
            for row in connection.execute(table.__table__.select().where(condition)).mappings()
        ]

    rows = {table: of(table, table.match_id == match_id) for table in (Seat, LogEntry, Turn)}
    open_turns = [turn["id"] for turn in rows[Turn] if not turn["stopped_at"]]
    return rows | {
        Match: of(Match, Match.id == match_id),
        Player: of(Player, Player.id == rows[Seat][0]["player_id"]),
        Notice: of(Notice, Notice.turn_id.in_(open_turns))[-1:],
    }


# So that a copy's tokens can be signed without reading it. The first release has no such column.
_NO_NONCE = {"nonce": ""} if "nonce" in Player.model_fields else {}


def _copy(rows, batch, shift, mover, due_at):
    match_id, seats = f"copy{shift}", {seat["id"]: shift + seat["number"] for seat in rows[Seat]}
    turns = {turn["id"]: shift + n for n, turn in enumerate(rows[Turn])}
    batch[Match].append(rows[Match][0] | {"id": match_id, "spectator_key": match_id})
    batch[LogEntry] += [entry | {"match_id": match_id} for entry in rows[LogEntry]]
    for seat in rows[Seat]:
        own, address = seats[seat["id"]], f"p{seats[seat['id']]}@example.org"
        batch[Player].append(
            rows[Player][0]
            | {"id": own, "address": address, "address_key": address, "name": f"P{own}"}
            | _NO_NONCE
        )
        batch[ApiToken].append(
            {
                "id": own,
                "player_id": own,
                "label": "",
                **_NO_NONCE,
                "link_generation": 0,
                "created_at": datetime.now(UTC),
            }
        )
        batch[Seat].append(seat | {"id": own, "player_id": own, "match_id": match_id} | _NO_NONCE)
    for turn in rows[Turn]:
        batch[Turn].append(
            turn
            | {"id": turns[turn["id"]], "match_id": match_id, "seat_id": seats[turn["seat_id"]]}
        )
    for notice in rows[Notice]:
        own = seats[notice["seat_id"]]
        ids = {
            "id": shift,
            "key": match_id,
            "message_key": f"{shift:032x}",
            "turn_id": turns[notice["turn_id"]],
        }
        status = {"status": "queued" if due_at else "sent", "due_at": due_at}
        batch[Notice].append(notice | ids | status | {"player_id": own, "seat_id": own})
    return match_id, shift + mover


def load(server, requests, clients=CLIENTS, pause=0.0) -> Cost:
    def ask_all(share):
        times = []
        with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
            for request in share:
                began = time.perf_counter()
                connection.request(*request)
                answer = connection.getresponse()
                answer.read()
                times.append(1000 * (time.perf_counter() - began))
                assert answer.status in (200, 303), answer.status
                assert "outdated" not in answer.headers.get("Location", "")
                time.sleep(pause)
        return times

    cpu, began = cpu_seconds(server), time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        times = [
            t
            for share in pool.map(ask_all, [requests[n::clients] for n in range(clients)])
            for t in share
        ]
    spent = cpu_seconds(server) - cpu, time.perf_counter() - began
    return Cost(
        *(1000 * s / len(requests) for s in spent), median(times), quantiles(times, n=100)[98]
    )


def cpu_seconds(process) -> float:
    # Linux's id for a process's CPU clock. /proc counts only in hundredths of a second.
    return time.clock_gettime(~process.child.pid << 3 | 2)


def peak_megabytes(process) -> float:
    return (
        int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.child.pid}/status").read_text())[1])
        / 1024
    )


def timed(job, times=1) -> tuple[float, float]:
    """The median CPU and wall time, in milliseconds."""
    runs = []
    for _run in range(times):
        cpu, wall = time.thread_time(), time.perf_counter()
        job()
        runs.append((1000 * (time.thread_time() - cpu), 1000 * (time.perf_counter() - wall)))
    return tuple(map(median, zip(*runs, strict=True)))


def report(
    what: str, figure: float, against: float, most: float | None = None, unit: str = "ms"
) -> None:
    verdict = (
        f"  (at most {most:g}: {'holds' if figure / against <= most else 'MISSED'})" if most else ""
    )
    print(
        f"{what}: {figure:.2f} against {against:.2f} {unit} = {figure / against:.2f}{verdict}",
        flush=True,
    )
