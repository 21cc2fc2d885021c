"""The health checks, and what the pages say while mail is failing."""

from dataclasses import dataclass, field
from datetime import datetime

from flask import Blueprint, Response, current_app
from flask.blueprints import BlueprintSetupState

from pbem.db.engine import PASSING_FAULTS
from pbem.db.site_values import site_value
from pbem.display.site_status import alerts
from pbem.upkeep.health import Problem, problems
from pbem.web.current import SITE, db, has_database, site
from pbem.web.responses import Page

blueprint = Blueprint("health", __name__)
_NO_DATABASE = "the database cannot be read"


@dataclass
class Watch:
    """The site's problems as this process last saw them, and when it began to look."""

    since: datetime
    looked_at: datetime | None = None
    problems: list[Problem] = field(default_factory=list)


@blueprint.record
def begin_watching(state: BlueprintSetupState) -> None:
    state.app.extensions[__name__] = Watch(state.app.extensions[SITE].now())


@blueprint.get("/healthz")
def check() -> Page:
    if site().db.has_shown_damage:
        return _verdict(["the database is damaged: run `pbem check`"])
    try:
        found = current_problems()
    except PASSING_FAULTS:
        return _verdict([_NO_DATABASE])
    return _verdict([problem.kind for problem in found])


@blueprint.get("/livez")
def check_pages() -> Page:
    try:
        site_value(db(), "site_id")
    except PASSING_FAULTS:
        return _verdict([_NO_DATABASE])
    return _verdict([])


def current_problems() -> list[Problem]:
    watch = _watch()
    watch.problems, watch.looked_at = problems(site(), db(), watch.since), site().now()
    return watch.problems


@blueprint.app_template_global()
def mail_alerts() -> list[str]:
    """Return what heads every page. It is looked up once a tick, and not for each of them."""
    watch = _watch()
    is_fresh = watch.looked_at and abs(site().now() - watch.looked_at) < site().settings.tick
    if not is_fresh and has_database():
        current_problems()
    return alerts(watch.problems)


def _verdict(faults: list[str]) -> Page:
    text = "\n".join(faults or ["ok"]) + "\n"
    return Response(text, 503 if faults else 200, mimetype="text/plain")


def _watch() -> Watch:
    watch: Watch = current_app.extensions[__name__]
    return watch
