"""Compressing answers, unless they may hold a secret that the cookie has unlocked.

Another site can make a browser ask for such a page, with words of its choice. If that were
compressed, whoever watches the network could guess the secret from the size of the answer.
"""

from flask import Flask, Response, g, request
from flask_compress import Compress

from pbem.web.cookies import names_anyone

_WITHOUT_SECRETS = ("learning", "spectators", "texts")
_compress = Compress()


def compress_answers(app: Flask) -> None:
    app.config.update(
        COMPRESS_REGISTER=False,
        COMPRESS_ALGORITHM=["br", "gzip"],
        COMPRESS_BR_LEVEL=2,  # About as small as gzip makes it, in a third of the time.
        COMPRESS_BR_WINDOW=18,  # 256 KB holds a page. The default costs each thread megabytes.
    )
    _compress.init_app(app)
    app.after_request(_compressed)


def _compressed(response: Response) -> Response:
    if response.status_code != 200 or not _is_safe():
        return response
    response.make_sequence()  # A file would be streamed, and so never be gzipped.
    return _compress.after_request(response)


def _is_safe() -> bool:
    if request.endpoint == "static":
        return True
    if "csrf" in g:  # A form on it holds the cookie's own value.
        return False
    is_opened_by_link = "token" in (request.view_args or ())
    return is_opened_by_link or request.blueprint in _WITHOUT_SECRETS or not names_anyone()
