"""Where the machine's CPU time goes, from Linux's /proc."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from scripts.bench.tools import cpu_seconds
from tests.support.servers import Process

OTHERS = "other programs"
_TICKS = os.sysconf("SC_CLK_TCK")


def cpu_so_far(
    servers: Sequence[Process], workers: Sequence[Process], postmaster: int
) -> dict[str, float]:
    """Return the seconds that each part has used. The load is this process, with the mail sink."""
    ours = {
        "web": sum(map(cpu_seconds, servers)),
        "worker": sum(map(cpu_seconds, workers)),
        "PostgreSQL": _with_children(postmaster),
        "load": time.process_time(),
    }
    user, nice, system, _idle, _io, irq, soft, stolen = map(
        int, Path("/proc/stat").read_text().split()[1:9]
    )
    busy = (user + nice + system + irq + soft + stolen) / _TICKS
    return ours | {OTHERS: busy - sum(ours.values())}


def _with_children(pid: int) -> float:
    ticks = 0
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # The process has ended meanwhile.
            fields = stat.read_text().rpartition(")")[2].split()
            if pid in (int(stat.parent.name), int(fields[1])):
                ticks += sum(map(int, fields[11:15]))  # Its own, and its ended children's.
    return ticks / _TICKS
