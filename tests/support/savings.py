"""Work that every test would do anew, with the same result. A process of its own does it all."""

from collections import defaultdict
from contextlib import contextmanager
from functools import lru_cache
from unittest.mock import patch

from flask import Flask
from jinja2 import BytecodeCache
from sqlalchemy import create_engine, event, make_url
from werkzeug.routing import Map

from pbem.drawing.png import to_png
from pbem.web import create_app


@contextmanager
def each_picture_drawn_once():
    """The same seeds give many tests the same boards."""
    with patch("pbem.mail.letters.match_parts.to_png", lru_cache(500)(to_png)):
        yield


_idle_engines = defaultdict(list)


@contextmanager
def engines_reused():
    """Lends out the engines of earlier tests, for their compiled SQL. Connections are all new."""
    lent = []

    def lend(url, **options):
        url = make_url(url)
        # An engine learns about its database when it first connects. SQLite's are all alike.
        place = "sqlite" if url.drivername == "sqlite" else url
        idle = _idle_engines[place, repr(options)]
        engine = idle.pop() if idle else _engine_that_follows_its_url(url, options)
        engine.url = url
        lent.append((idle, engine))
        return engine

    with patch("pbem.db.engine.create_engine", lend):
        yield
    for idle, engine in reversed(lent):
        engine.dispose()
        idle.append(engine)


def _engine_that_follows_its_url(url, options):
    engine = create_engine(url, **options)

    @event.listens_for(engine, "do_connect")
    def redirect(dialect, _record, arguments, keywords):
        arguments[:], named = dialect.create_connect_args(engine.url)
        keywords.update(named)

    if url.drivername == "sqlite":
        event.listen(engine, "checkout", _do_not_wait_for_the_disk)
    return engine


def _do_not_wait_for_the_disk(connection, _record, _proxy):
    """That guards only against a loss of power."""
    connection.execute("PRAGMA synchronous=OFF")


class _UncompiledRoutes(Map):
    """Only collects an app's routes. Compiling them is most of the work of making an app."""

    def __init__(self, **options):
        super().__init__(**options)
        self.added = []

    def add(self, rule):
        self.added.append(rule)


class _CompiledTemplates(BytecodeCache, dict):
    def load_bytecode(self, bucket):
        bucket.code = self.get(bucket.key)

    def dump_bytecode(self, bucket):
        self[bucket.key] = bucket.code


_compiled_routes = {}
_compiled_templates = _CompiledTemplates()


def quick_app(site):
    """A new app, which shares its compiled routes and templates with the earlier ones."""
    with patch.object(Flask, "url_map_class", _UncompiledRoutes):
        app = create_app(site)
    routes = app.url_map
    key = tuple((rule.rule, rule.endpoint) for rule in routes.added)
    if key not in _compiled_routes:
        _compiled_routes[key] = Map(routes.added, converters=routes.converters)
    app.url_map = _compiled_routes[key]
    app.jinja_env.bytecode_cache = _compiled_templates
    return app
