"""The long drill of crashes, restores and steps of the clock, on both databases."""

import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

from tests.support.bad_day import BadDay
from tests.support.drill import Drill
from tests.support.mail import running_smtp_server
from tests.support.postgresql import running_cluster


def main(kills: str = "200") -> None:
    for name, database in (
        ("SQLite", nullcontext()),
        ("PostgreSQL", running_cluster(durable=True)),
    ):
        with (
            tempfile.TemporaryDirectory() as data,
            running_smtp_server() as smtp,
            database as cluster,
        ):
            drill = Drill(Path(data), smtp, cluster)
            statuses = drill.run(int(kills))
            bad_day = BadDay(Path(data), smtp, cluster).run(restores := max(1, int(kills) // 20))
        print(
            f"{name}: {kills} kills. {statuses[200]} moves acknowledged and all found, "
            f"{statuses[409]} races lost, "
            f"{statuses[0] + statuses[503]} without an answer or with a 503. "
            f"Forms that were taken: {dict(drill.club.done)}. "
            f"{restores} restores and {bad_day['steps']} steps of the clock: links opened the same "
            f"{bad_day['kept']} times, and said that it was undone {bad_day['undone']} times.",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
