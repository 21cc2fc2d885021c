"""`pbem worker`, and how a process runs until it is stopped. It loads no pages."""

import ctypes
import platform
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from pbem.cli.startup import command_site, start_logging, undamaged
from pbem.site import Site
from pbem.worker import Worker

_M_ARENA_MAX = -8


@click.command()
def worker() -> None:
    """Run only the deadlines and the mail."""
    start_logging()
    site = undamaged(command_site())
    stop = stop_signal()
    share_one_heap()
    with working(site) as running:
        click.echo("The worker is running. Stop it with Ctrl+C.", err=True)
        tick_until(stop, running)


def stop_signal() -> threading.Event:
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda _number, _frame: stop.set())
    return stop


def tick_until(stop: threading.Event, running: Worker | None) -> None:
    while not stop.is_set():
        if running:
            running.tick()
        time.sleep(0.1)  # Not `stop.wait`, which can deadlock with the signal's `stop.set`.


@contextmanager
def working(site: Site) -> Iterator[Worker]:
    running = Worker(site)
    running.start()
    try:
        yield running
    finally:
        running.stop()


def share_one_heap() -> None:
    """glibc gives each thread a heap that never shrinks, though only one of them runs at a time."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
