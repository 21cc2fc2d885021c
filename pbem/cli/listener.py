"""The socket that waitress is given. It lets only well-formed requests through.

Waitress reads all requests in one thread, and can take a minute or a gigabyte to refuse a malformed
one. It has no setting against that, so h11 reads each request first, in linear time.
"""

import re
import socket
from contextlib import suppress
from http import HTTPStatus
from typing import Any

import h11

from pbem.errors import RefusedError

LARGEST_HEADERS = 32 * 2**10
_MOST_CHUNKS = 20_000
_MANY_BLANKS = re.compile(rb"(?<!\s)\s{1000}")  # Well-formed, but just as slow.


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        plain = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise RefusedError(
            f"cannot listen on {host}:{port} ({error.strerror}): choose another --host or --port"
        ) from None
    return _Listener(fileno=plain.detach())


class _Listener(socket.socket):
    def accept(self) -> tuple[socket.socket, Any]:
        plain, address = super().accept()
        return _Connection(plain.detach()), address


class _Connection(socket.socket):
    def __init__(self, fileno: int) -> None:
        super().__init__(fileno=fileno)
        self._begin_request(b"")

    def recv(self, size: int, flags: int = 0, /) -> bytes:
        """Refuse a malformed request, and then seem closed."""
        data = super().recv(size, flags)
        try:
            self._check(data)
        except h11.RemoteProtocolError as error:
            status = HTTPStatus(error.error_status_hint)
            with suppress(OSError):
                self.send(f"HTTP/1.0 {status.value} {status.phrase}\r\n\r\n".encode())
            return b""
        return data

    def _begin_request(self, first_bytes: bytes) -> None:
        self._reader, self._chunks = h11.Connection(h11.SERVER, LARGEST_HEADERS), 0
        if first_bytes:
            self._reader.receive_data(first_bytes)

    def _check(self, data: bytes) -> None:
        if self._reader.their_state is h11.IDLE and not self._unread():
            data = data.removeprefix(b"\r\n")  # An empty line may come before a request.
        if data:
            self._reader.receive_data(data)
        while True:
            unread = self._unread()
            match self._reader.next_event():
                case h11.Request() as request:
                    _check_head(request, unread.removesuffix(self._unread()))
                case h11.Data(chunk_end=True):
                    self._chunks += 1
                    if self._chunks > _MOST_CHUNKS:
                        raise h11.RemoteProtocolError("too many chunks", 413)
                case h11.EndOfMessage():
                    self._begin_request(self._unread().lstrip())
                case h11.NEED_DATA:
                    return

    def _unread(self) -> bytes:
        return self._reader.trailing_data[0]


def _check_head(request: h11.Request, raw: bytes) -> None:
    # Waitress would read the chunks of any other version as a new request, which h11 has not seen.
    is_chunked = b"transfer-encoding" in dict(request.headers)
    if _MANY_BLANKS.search(raw) or (is_chunked and request.http_version != b"1.1"):
        raise h11.RemoteProtocolError("a malformed head")
