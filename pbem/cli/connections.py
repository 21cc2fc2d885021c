"""Keeping one visitor's connections and requests from holding up everyone else's.

Waitress reads all requests in one thread, before any of our pages can refuse them.
"""

import os
import re
import time
from collections.abc import Iterable
from typing import Any

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser, ParsingError

MOST_CONNECTIONS = 500
LARGEST_HEADERS = 32 * 2**10
_CLOSED_AT_ONCE = 10
_SECONDS_TO_ASK = 1
_REQUEST_LINE = re.compile(rb"[^ \r\n]+ [^ \r\n]+(?: HTTP/\d\.\d)?[ \t]*\r\n")
_CONTROL = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")


class RequestParser(HTTPRequestParser):
    """Refuses at once what waitress's own patterns take a quadratic time to refuse."""

    def parse_header(self, header_plus: bytes) -> None:
        if not _REQUEST_LINE.match(header_plus) or _CONTROL.search(header_plus):
            raise ParsingError("Malformed request")
        super().parse_header(header_plus)


class Channel(HTTPChannel):
    parser_class = RequestParser

    def received(self, data: bytes) -> bool:
        # Waitress copies an unfinished line between chunks anew for every packet.
        body = getattr(self.request, "body_rcv", None)
        if any(len(getattr(body, n, b"")) > LARGEST_HEADERS for n in ("control_line", "trailer")):
            self.handle_close()
            return False
        return super().received(data)


def connection_limit() -> int:
    """Return how many may be open. Each needs a file, and a second one for a large body."""
    files = os.sysconf("SC_OPEN_MAX") if hasattr(os, "sysconf") else -1
    return min(MOST_CONNECTIONS, files * 2 // 5) if files > 0 else MOST_CONNECTIONS


def make_room(channels: Iterable[Any]) -> None:
    """Close a few of the connections that have been silent longest, and are owed no work."""
    old = time.time() - _SECONDS_TO_ASK
    idle = (c for c in channels if not c.requests and c.creation_time < old)
    for channel in sorted(idle, key=lambda channel: channel.last_activity)[:_CLOSED_AT_ONCE]:
        channel.handle_close()
