"""Telling the operator of trouble."""

from typing import Any

from pbem.players.profiles import player_for
from pbem.store.notices import notify
from pbem.store.site import Site
from pbem.store.tables import NoticeKind


def alert_operator(site: Site, topic: str, subject: str, why: str) -> None:
    """Mail the operator, at most once a day about one thing.

    `letters.accounts.trouble` has the words for each topic.
    """
    if not site.settings.operator:
        return
    with site.db.writing() as session:
        operator, now = player_for(session, site.settings.operator), site.now()
        occasion = topic, subject, str(now.date())
        details: dict[str, Any] = {"topic": topic, "subject": subject, "why": why[:300]}
        notify(session, now, NoticeKind.TROUBLE, operator.id, occasion, **details)
