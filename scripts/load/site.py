"""The site under test: a throwaway PostgreSQL cluster, real processes, and a mail sink."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from psycopg import Connection, connect

from pbem.upkeep.backups import daily_backup_path
from scripts.bench.tools import (
    CountingSink,
    cluster_cpu_seconds,
    cpu_seconds,
    durable_cluster,
    real_world,
)
from tests.support.postgresql import Cluster
from tests.support.servers import Process, Server
from tests.support.world import World

TICK = "1s"
"""Shorter than the default, so that less than a minute shows whether a queue is growing."""
LOG = Path("build/load.log")
OTHERS = "other programs"


@dataclass
class LargeSite:
    world: World
    cluster: Cluster
    connection: Connection
    """Our own, to its database."""
    server: Server | None = None
    worker: Process | None = None

    @contextmanager
    def running(self, with_backup: bool) -> Iterator[None]:
        environment, site = self.world.environment, self.world.site
        with LOG.open("w") as log, Server(environment, "--no-worker", log=log) as self.server:
            self.server.ready()
            self.world.now = datetime.now(UTC)  # A heartbeat, or the filling counts as an outage.
            site.settings.backups.mkdir(exist_ok=True)
            if not with_backup:
                daily_backup_path(site).touch()
            with Process(environment, "-m", "pbem", "worker", log=log) as self.worker:
                yield

    def cpu(self) -> dict[str, float]:
        """Return the seconds that each part has used. The load is this process, with the sink."""
        ours = {
            "web": cpu_seconds(self.server.child.pid),
            "worker": cpu_seconds(self.worker.child.pid),
            "PostgreSQL": cluster_cpu_seconds(self.cluster),
            "load": time.process_time(),
        }
        ticks = list(map(int, Path("/proc/stat").read_text().split()[1:9]))
        busy = (sum(ticks) - sum(ticks[3:5])) / os.sysconf("SC_CLK_TCK")  # Those two are idle.
        return ours | {OTHERS: busy - sum(ours.values())}


@contextmanager
def empty_site() -> Iterator[LargeSite]:
    with durable_cluster() as cluster, CountingSink.running() as sink:
        cluster.sql("ALTER SYSTEM SET max_wal_size = '8GB'")
        cluster.sql("SELECT pg_reload_conf()")
        url = cluster.new_database()
        with (
            real_world(sink, PBEM_DATABASE_URL=url, PBEM_TICK=TICK) as world,
            connect(url, autocommit=True) as connection,
        ):
            connection.execute("SET timezone = UTC")
            yield LargeSite(world, cluster, connection)
