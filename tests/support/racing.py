"""Running one act in the middle of another, on PostgreSQL."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import Engine, event, text

from tests.support.commands import eventually

FIRST_LOCK = "pg_advisory"
FIRST_WRITE = r"^(INSERT|UPDATE|DELETE)"
_WAITING = text("SELECT count(*) FROM pg_locks WHERE NOT granted")


def is_anyone_waiting(world):
    with world.site.db.reading() as session:
        return session.scalar(_WAITING)


def race(world, outer, inner, pause_at):
    """Pauses `outer` before the first statement that fits, until `inner` is done or waits for it.

    Returns both results.
    """
    paused, resume = threading.Event(), threading.Event()

    def pause(_connection, _cursor, statement, *_rest):
        if not paused.is_set() and re.search(pause_at, statement):
            paused.set()
            resume.wait()

    event.listen(Engine, "before_cursor_execute", pause)
    with ThreadPoolExecutor(2) as pool:
        try:
            first = pool.submit(outer)
            eventually(lambda: paused.wait(0.05) or first.done())
            assert paused.is_set(), "it never got there"
            second = pool.submit(inner)
            eventually(lambda: second.done() or is_anyone_waiting(world))
        finally:
            resume.set()
    event.remove(Engine, "before_cursor_execute", pause)
    return first.result(), second.result()
