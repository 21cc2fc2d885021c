"""What a host pays for a turn, beside what the release costs."""

import time
from collections import Counter, defaultdict
from contextlib import ExitStack, closing
from statistics import mean

from scripts.bench.builds import builds
from scripts.bench.tools import (
    Phone,
    cluster_cpu_seconds,
    cpu_seconds,
    durable_cluster,
    peak_megabytes,
    report,
)

MATCHES, WARM_UP = 80, 20
"""For each game. The first fill the caches, as a server that has run for a day has them."""
_QUIET_SECONDS = 0.08


def whole_turns() -> None:
    _compare("SQLite", 0.85, [None, None])
    with durable_cluster() as ours, durable_cluster() as its:
        _compare("PostgreSQL", 0.7, [ours, its])


def _compare(database: str, most: float, clusters: list) -> None:
    costs, moves = defaultdict(lambda: ([], [])), Counter()
    with ExitStack() as stack:
        sites = [
            stack.enter_context(build.serving(MATCHES, cluster.new_database() if cluster else ""))
            for build, cluster in zip(builds(), clusters, strict=True)
        ]
        servers, turns, sinks = zip(*sites, strict=True)
        # The two take turns, so that a slow minute of the machine hits both.
        for number, pair in enumerate(zip(*turns, strict=True)):
            for side, turn in enumerate(pair):
                cost = _cost(servers[side], clusters[side], turn)
                moves[side] += len(turn["moves"])
                if number >= 3 * WARM_UP:
                    costs[turn["game"]][side].append(cost)
                    costs["all games"][side].append(cost)
        memory = [peak_megabytes(server.child.pid) for server in servers]
    for game, (ours, its) in sorted(costs.items()):
        target = most if game == "all games" else None
        report(f"{database}: a turn in {game}, ms of CPU", mean(ours), mean(its), target)
    report(f"{database}: moves", moves[0], moves[1])
    report(f"{database}: mails", *(sink.kinds.total() for sink in sinks))
    report(f"{database}: peak memory, MB", *memory)


def _cost(server, cluster, turn) -> float:
    """Take a turn, and wait until the server has sent its mail. Return the CPU."""

    def so_far() -> float:
        return cpu_seconds(server.child.pid) + (cluster_cpu_seconds(cluster) if cluster else 0)

    before = last = so_far()
    with closing(Phone(server.port)) as phone:
        phone.take_turn(turn["url"], turn["moves"])
    while (now := so_far()) - last > 0.002:
        last = now
        time.sleep(_QUIET_SECONDS)
    return 1000 * (now - before)
