"""Work that every world would do anew, with the same result. A process of its own does it all."""

from contextlib import contextmanager
from functools import lru_cache, partial
from unittest.mock import patch

from cachetools import cached
from sqlalchemy import create_engine
from sqlalchemy.engine.default import DefaultDialect
from sqlalchemy.util import LRUCache
from werkzeug.routing import Rule

from pbem.drawing.png import to_png


@contextmanager
def each_picture_drawn_once():
    """The same seeds give many tests the same boards."""
    with patch("pbem.mail.letters.match_parts.to_png", lru_cache(500)(to_png)):
        yield


@contextmanager
def each_route_compiled_once():
    once = cached({}, key=lambda rule, unknown: (rule.endpoint, rule.rule, unknown))
    with patch.object(Rule, "_compile_builder", once(Rule._compile_builder)):
        yield


@contextmanager
def each_statement_compiled_once():
    """SQLAlchemy keeps them by engine and by its dialect, so all engines must share both."""
    sharing = partial(create_engine, execution_options={"compiled_cache": LRUCache(3000)})
    with (
        patch("pbem.store.database.create_engine", sharing),
        patch.object(DefaultDialect, "__eq__", lambda own, other: type(own) is type(other)),
        patch.object(DefaultDialect, "__hash__", lambda own: hash(type(own))),
    ):
        yield
