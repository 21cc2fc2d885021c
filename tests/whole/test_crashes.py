"""Real processes, on a real clock, which these tests only wait for."""

import json
import os
import resource
import socket
import subprocess
import sys
from contextlib import nullcontext

import pytest

from pbem.accounts.api_tokens import make_token
from pbem.players.contacts import Contact, enrol
from tests.support.bad_day import BadDay
from tests.support.commands import ROOT
from tests.support.databases import needs_sqlite_file
from tests.support.drill import Drill
from tests.support.postgresql import running_cluster
from tests.support.servers import Server
from tests.support.world import address


@pytest.mark.heavy
@pytest.mark.parametrize("database", [nullcontext, running_cluster], ids=["sqlite", "postgresql"])
@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_the_crash_drill(tmp_path, smtp, database):
    with database() as cluster:
        drill = Drill(tmp_path, smtp, cluster)
        statuses = drill.run(kills=4)
    assert statuses[200] >= 50
    assert drill.club.done.total() > 0


@pytest.mark.heavy
def test_the_bad_day_drill(tmp_path, smtp):
    tally = BadDay(tmp_path, smtp).run(restores=1)
    assert tally["kept"] > tally["undone"] > 0


@pytest.fixture
def served(world):
    match = world.start("Ada", "bot", game="conquest")
    with world.site.db.writing() as session:
        token = make_token(world.site, session, enrol(session, Contact(address("Ada"))), "")
    with Server(world.environment, "--no-worker") as server:
        yield match, server.ready(), token


@needs_sqlite_file
def test_a_full_disk_gives_a_503_and_no_half_made_move_and_service_returns(served):
    match, server, token = served
    step = match.step
    move = ("POST", f"/api/v1/matches/{match.id}/moves", {"step": step, "move": "stop"}, token)
    resource.prlimit(server.child.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    assert (server.ask(*move)[0], match.step) == (503, step)
    resource.prlimit(server.child.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert (server.ask(*move)[0], match.step) == (200, step + 1)


def test_sigterm_finishes_the_request_in_hand(world, served):
    match, server, token = served
    step, body = match.step, json.dumps({"step": match.step, "move": "stop"})
    request = f"POST /api/v1/matches/{match.id}/moves HTTP/1.0\r\nAuthorization: Bearer {token}\r\n"
    with socket.create_connection(("127.0.0.1", server.port)) as client:
        with world.site.db.writing():  # The move must wait for this lock.
            client.sendall(f"{request}Content-Length: {len(body)}\r\n\r\n{body}".encode())
            server.ready()
            server.child.terminate()
        assert b" 200 " in client.recv(100)
    assert (server.child.wait(), match.step) == (0, step + 1)


def test_the_example_bot_plays_a_match_to_its_end(served):
    match, server, token = served
    command = [sys.executable, ROOT / "examples" / "bot.py", f"http://127.0.0.1:{server.port}"]
    subprocess.run(
        command, env={**os.environ, "PBEM_TOKEN": token}, check=True, capture_output=True
    )
    assert match.summary["status"] == "over"
