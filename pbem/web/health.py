"""The health check, and what the pages say while mail is stalled."""

from dataclasses import dataclass
from datetime import datetime

from flask import Blueprint, Response, current_app, g
from flask.blueprints import BlueprintSetupState

from pbem.store.database import PASSING_FAULTS
from pbem.store.health import outbox_stall, sweep_stall
from pbem.web.context import SITE, Page, site

blueprint = Blueprint("health", __name__)


@dataclass
class Watch:
    since: datetime
    looked_at: datetime | None = None
    mail_stalled: bool = False


@blueprint.record
def begin_watching(state: BlueprintSetupState) -> None:
    state.app.extensions[__name__] = Watch(state.app.extensions[SITE].now())


@blueprint.get("/healthz")
def check() -> Page:
    try:
        faults = stalls()
    except PASSING_FAULTS:
        faults = ["the database cannot be read"]
    return Response(
        "\n".join(faults or ["ok"]) + "\n", 503 if faults else 200, mimetype="text/plain"
    )


def stalls() -> list[str]:
    with site().db.reading() as db:
        return list(
            filter(
                None, (stall(site(), db, _watch().since) for stall in (sweep_stall, outbox_stall))
            )
        )


@blueprint.app_template_global()
def mail_is_stalled() -> bool:
    """It is looked up once a tick, and not for every page."""
    watch, now = _watch(), site().now()
    is_fresh = watch.looked_at and abs(now - watch.looked_at) < site().settings.tick
    if not is_fresh and "without_database" not in g:
        with site().db.reading() as db:
            watch.looked_at, watch.mail_stalled = now, bool(outbox_stall(site(), db, watch.since))
    return watch.mail_stalled


def _watch() -> Watch:
    watch: Watch = current_app.extensions[__name__]
    return watch
