"""The production server, which finishes the requests in hand when it is told to stop."""

import gc
import socket
import sys
import threading
import time
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.server import create_server

from pbem.cli import connections
from pbem.store.errors import RefusedError

_THREADS = 8
# Waitress reads a whole body before we see it. Under this size, our own page explains a refusal.
_LARGEST_BODY = 32 * 2**20
_SECONDS_TO_FINISH = 20


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise RefusedError(
            f"cannot listen on {host}:{port} ({error.strerror}): choose another --host or --port"
        ) from None


def run(
    app: Flask,
    listener: socket.socket,
    stop: threading.Event,
    prefix: str = "",
    proxy: str | None = None,
) -> None:
    channels: dict[int, Any] = {}
    limit = connections.connection_limit()
    # Without these, waitress drops every forwarded header.
    headers = {"x-forwarded-for", "x-forwarded-proto"}
    trust: dict[str, Any] = (
        {"trusted_proxy": proxy, "trusted_proxy_headers": headers} if proxy else {}
    )
    server: Any = create_server(
        app,
        channels,
        sockets=[listener],
        threads=_THREADS,
        ident="pbem",
        url_prefix=prefix,
        max_request_body_size=_LARGEST_BODY,
        max_request_header_size=connections.LARGEST_HEADERS,
        connection_limit=limit,
        **trust,
    )
    server.channel_class = connections.Channel
    gc.freeze()  # What is loaded by now stays, so collections need not look at it.
    # A request releases the GIL at every query, and must get it back soon while a picture is drawn.
    sys.setswitchinterval(0.0002)
    while not stop.is_set():
        wasyncore.loop(0.2, use_poll=True, map=channels, count=1)
        if len(channels) >= limit:
            connections.make_room(server.active_channels.values())
    server.accepting = False
    give_up_at = time.monotonic() + _SECONDS_TO_FINISH
    while time.monotonic() < give_up_at:
        wasyncore.loop(0.05, use_poll=True, map=channels, count=1)
        if not any(
            c.request or c.requests or c.total_outbufs_len for c in server.active_channels.values()
        ):
            break
    server.task_dispatcher.shutdown()
