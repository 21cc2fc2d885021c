"""Telling the operator of trouble."""

from typing import Any

from sqlmodel import Session

from pbem.players.profiles import player_for
from pbem.store.notices import notify
from pbem.store.site import Site
from pbem.store.tables import NoticeKind


def alert_operator(site: Site, session: Session, topic: str, subject: str, why: str) -> None:
    """At most once a day about one thing. `topic` is `backup`, `match` or `league`."""
    if site.settings.operator:
        operator, now = player_for(session, site.settings.operator), site.now()
        details: dict[str, Any] = {"topic": topic, "subject": subject, "why": why[:300]}
        notify(
            session,
            now,
            NoticeKind.TROUBLE,
            operator.id,
            (topic, subject, str(now.date())),
            **details,
        )
