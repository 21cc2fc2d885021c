"""The production server: waitress, its limits, and finishing the requests in hand at the end."""

import gc
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import waitress

from pbem.cli.listener import LARGEST_HEADERS

_MOST_CONNECTIONS = 2000
LARGEST_BODY = 32 * 2**20
"""Waitress reads a whole body before we see it. Below this, our own page explains a refusal."""
_FILES_FOR_EACH_CONNECTION = 2.5  # Its socket, a large body, and a share for all else.
_SECONDS_TO_FINISH = 10


@contextmanager
def serving(
    app: WSGIApplication, listener: socket.socket, prefix: str = "", proxy: str | None = None
) -> Iterator[None]:
    """Serve in the background during the block, and then finish the requests in hand."""
    connections = _make_room_for_connections()
    settings: dict[str, Any] = {
        "sockets": [listener],
        "threads": 4,  # More only fight over the GIL: a busy process then pays a tenth more.
        "ident": "pbem",
        "url_prefix": prefix,
        "max_request_header_size": LARGEST_HEADERS,
        "max_request_body_size": LARGEST_BODY,
        "inbuf_overflow": 128 * 2**10,  # The rest of a body waits on disk.
        "asyncore_use_poll": True,  # `select` fails beyond 1,024 files.
        "connection_limit": connections,
        # At the limit, a visitor waits until silent connections have been closed.
        "channel_timeout": 10 if connections > 1000 else 1,
        "cleanup_interval": 1,
    }
    if proxy:
        settings["trusted_proxy"] = proxy
        settings["trusted_proxy_headers"] = {"x-forwarded-for", "x-forwarded-proto"}
    gc.freeze()  # What is loaded by now stays, so collections need not look at it.
    closable = _ClosableApp(app)
    # Waitress has no call that stops it, so its thread ends with the process.
    threading.Thread(target=_serve, args=[closable, settings], daemon=True).start()
    try:
        yield
    finally:
        closable.close()


def _serve(app: WSGIApplication, settings: dict[str, Any]) -> None:
    try:
        waitress.serve(app, **settings)
    finally:
        signal.raise_signal(signal.SIGTERM)  # It has failed, and the process must not linger.


def _make_room_for_connections() -> int:
    """Raise the soft limit on open files, and return how many connections fit under it."""
    if sys.platform == "win32":
        return 500  # It has only `select`, for 512 sockets.
    import resource

    wanted = int(_MOST_CONNECTIONS * _FILES_FOR_EACH_CONNECTION)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, files), hard))
    return int(files / _FILES_FOR_EACH_CONNECTION)


class _ClosableApp:
    """A WSGI wrapper that knows which requests are running, and can turn new ones away."""

    def __init__(self, app: WSGIApplication) -> None:
        self._app = app
        self._is_open = True
        self._busy_threads: set[int] = set()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        self._busy_threads.add(threading.get_ident())
        try:
            if self._is_open:
                return self._app(environ, start_response)
            start_response("503 Service Unavailable", [("Retry-After", "10")])
            return []
        finally:
            self._busy_threads.remove(threading.get_ident())

    def close(self) -> None:
        self._wait_until_idle()  # First serve the requests that still wait for a thread.
        self._is_open = False
        self._wait_until_idle()

    def _wait_until_idle(self) -> None:
        give_up_at = time.monotonic() + _SECONDS_TO_FINISH
        while self._busy_threads and time.monotonic() < give_up_at:
            time.sleep(0.05)
        time.sleep(0.2)  # For the last answers to leave.
