"""Counts the SQL for a move by link: its page, the move, the page after it, and the next mail.

It runs under the release too, so it keeps to what both builds share.
"""

import json
import sys
from contextlib import contextmanager

from sqlalchemy import Engine, event

from tests.support.mail import running_smtp_server
from tests.support.world import World


def sql_of_a_move_by_link(world) -> dict[str, int]:
    """Count for a move in mid-match that passes the turn on. BEGIN and COMMIT are no statements."""
    match = world.start("Ada", "Ben", game="baron")
    while True:
        world.wait(minutes=20)
        world.open("/healthz")  # Pages look at the site's health once a tick, and not each time.
        links = world.mail(match.awaited[0], "turn").links("m")
        if match.step < 30 or not links:
            match.move_well()
            continue
        with heard("before_cursor_execute") as statements, heard("begin") as transactions:
            world.open(links[0]).press()
            sent = world.send()
        if sent:
            count = sum(not text.startswith("BEGIN") for _link, _cursor, text, *_ in statements)
            return {"statements": count, "transactions": len(transactions)}


@contextmanager
def heard(name: str):
    calls = []

    def note(*arguments):
        calls.append(arguments)

    event.listen(Engine, name, note)
    try:
        yield calls
    finally:
        event.remove(Engine, name, note)


if __name__ == "__main__":
    data, database_url = sys.argv[1:]
    with running_smtp_server() as smtp:
        settings = {"PBEM_DATABASE_URL": database_url} if database_url else {}
        print(json.dumps(sql_of_a_move_by_link(World(data, smtp, **settings))))
