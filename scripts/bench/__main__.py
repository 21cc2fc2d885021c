import sys

from scripts.bench import inputs, phone, turns
from scripts.bench.builds import builds
from scripts.bench.tools import durable_cluster, folder_on_disk, report


def side_by_side(script: str, heading: str, database_url=str) -> None:
    """Run a script on a new site of each build, and report the figures that it prints."""
    figures = []
    for build in builds():
        with folder_on_disk() as data:
            figures.append(build.ask(script, data, database_url()))
    for what in figures[0]:
        report(f"{heading}: {what}", *(one[what] for one in figures))


def statements() -> None:
    side_by_side("statements.py", "a move by link on SQLite")
    with durable_cluster() as cluster:
        side_by_side("statements.py", "a move by link on PostgreSQL", cluster.new_database)


PARTS = {
    "phone": phone.waits,
    "turn": turns.whole_turns,
    "statements": statements,
    "large": lambda: side_by_side("large.py", "ms of CPU"),
    "inputs": inputs.at_their_limits,
}

for name in sys.argv[1:] or PARTS:
    PARTS[name]()
