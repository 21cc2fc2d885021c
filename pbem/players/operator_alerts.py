"""Telling the operator of trouble."""

from pbem.db import mails
from pbem.db.notices import notify
from pbem.players.profiles import player_for
from pbem.site import Site


def alert_operator(site: Site, topic: str, subject: str, why: str) -> None:
    """Mail the operator, at most once a day about one thing.

    `templates/mail/trouble.jinja` has the words for each topic.
    """
    if not site.settings.operator:
        return
    with site.db.writing() as session:
        operator, now = player_for(session, site.settings.operator), site.now()
        occasion = topic, subject, str(now.date())
        mail = mails.Trouble(topic=topic, subject=subject, why=why[:300])
        notify(session, now, mail, [operator.id], occasion)
