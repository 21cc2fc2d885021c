"""Telling the operator of trouble."""

from datetime import date

from sqlmodel import Session

from pbem.db import mails
from pbem.db.notices import notify
from pbem.players.profiles import player_for
from pbem.site import Site


def alert_operator(site: Site, topic: str, subject: str, why: str) -> None:
    """Mail the operator, at most once a day about one thing.

    `templates/mail/trouble.jinja` has the words for each topic.
    """
    with site.db.writing() as session:
        mail = mails.Trouble(topic=topic, subject=subject, why=why[:300])
        queue_alert(site, session, mail, site.now().date())


def queue_alert(site: Site, session: Session, mail: mails.Trouble, day: date) -> None:
    """Queue the mail, unless the operator has had it for that day."""
    if site.settings.operator:
        operator = player_for(session, site.settings.operator)
        notify(session, site.now(), mail, [operator.id], (mail.topic, mail.subject, str(day)))
