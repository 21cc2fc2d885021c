"""The site under test: a throwaway PostgreSQL cluster, real processes, and a mail sink."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch

from psycopg import Connection, connect

from pbem.upkeep.backups import daily_backup_path
from scripts.bench.tools import real_world
from scripts.load.cpu import cpu_so_far
from tests.support.mail import SmtpServer
from tests.support.postgresql import running_cluster
from tests.support.servers import Process, Server
from tests.support.world import World

TICK_SECONDS = 1
"""Shorter than the default, so that less than a minute shows whether a queue is growing."""
LOG = Path("build/load.log")


class CountingSink(SmtpServer):
    """It takes any number of connections, and only counts the mails of each kind."""

    def __init__(self):
        super().__init__()
        self.kinds = Counter()

    async def handle_DATA(self, server, session, envelope):
        self.kinds[re.search(rb"(?im)^X-PBEM-Kind: (\S+)", envelope.content)[1].decode()] += 1
        return "250 OK"


@dataclass
class RunningSite:
    world: World
    connection: Connection
    servers: list[Server]
    workers: list[Process]
    postmaster: int

    def cpu(self) -> dict[str, float]:
        return cpu_so_far(self.servers, self.workers, self.postmaster)

    def slowest_statements(self, count: int) -> list[tuple[float, int, str]]:
        """Return the mean milliseconds, calls and text of pbem's statements, slowest first."""
        slowest = """
            SELECT mean_exec_time, calls, query FROM pg_stat_statements
            WHERE query ~ '^(SELECT|INSERT|UPDATE|DELETE)' ORDER BY mean_exec_time DESC LIMIT %s
        """
        return self.connection.execute(slowest, [count]).fetchall()


@contextmanager
def empty_site() -> Iterator[tuple[World, Connection]]:
    """Yield a world on a durable cluster, and a connection of our own to its database."""
    with ExitStack() as stack:
        # /tmp may be in memory, where durability is free.
        with patch.object(tempfile, "tempdir", "/var/tmp"):
            cluster = stack.enter_context(running_cluster(durable=True))
        cluster.sql("ALTER SYSTEM SET shared_preload_libraries = pg_stat_statements")
        cluster.sql("ALTER SYSTEM SET max_wal_size = '8GB'")
        cluster.run("pg_ctl", "stop")
        cluster.start()
        url, sink = cluster.new_database(), CountingSink()
        sink.start()
        stack.callback(sink.stop)
        settings = {"PBEM_DATABASE_URL": url, "PBEM_TICK": f"{TICK_SECONDS}s"}
        world = stack.enter_context(real_world(sink, **settings))
        connection = stack.enter_context(connect(url, autocommit=True))
        connection.execute("CREATE EXTENSION pg_stat_statements")
        connection.execute("SET timezone = UTC; SET pg_stat_statements.track = none")
        yield world, connection


@contextmanager
def running(
    world: World, connection: Connection, servers: int, workers: int
) -> Iterator[RunningSite]:
    (folder,) = connection.execute("SHOW data_directory").fetchone()
    postmaster = int(Path(folder, "postmaster.pid").read_text().split()[0])
    with LOG.open("w") as log, ExitStack() as stack:
        web = [
            stack.enter_context(Server(world.environment, "--no-worker", log=log)).ready()
            for _server in range(servers)
        ]
        world.now = datetime.now(UTC)  # A heartbeat, or the time spent filling is an outage.
        world.site.settings.backups.mkdir(exist_ok=True)
        daily_backup_path(world.site).touch()  # Or the whole test would run beside the backup.
        working = [
            stack.enter_context(Process(world.environment, "-m", "pbem", "worker", log=log))
            for _worker in range(workers)
        ]
        connection.execute("SELECT pg_stat_statements_reset()")
        yield RunningSite(world, connection, web, working, postmaster)
