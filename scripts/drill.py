"""The long crash drill, on both databases."""

import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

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
        print(
            f"{name}: {kills} kills. {statuses[200]} moves acknowledged and all found, "
            f"{statuses[409]} races lost, "
            f"{statuses[0] + statuses[503]} without an answer or with a 503. "
            f"Forms that were taken: {dict(drill.club.done)}.",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
