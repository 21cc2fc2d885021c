"""What a new site still needs before it goes live."""

from typing import NamedTuple
from urllib.parse import urlsplit

from sqlmodel import Session, col, func, select

from pbem.club import Club
from pbem.db.site_values import Job, last_work
from pbem.db.tables import MailboxMessage, Notice, NoticeStatus, SpentToken
from pbem.language import _
from pbem.settings import is_loopback
from pbem.site import Site
from pbem.upkeep.backups import daily_backups


class Item(NamedTuple):
    title: str
    is_done: bool
    advice: str


def checklist(site: Site, session: Session) -> list[Item]:
    settings, club = site.settings, Club.load(session)
    url = urlsplit(settings.base_url or "")
    sent = select(Notice.id).where(col(Notice.settled_at).is_not(None))
    # What went to the built-in mailbox proves nothing.
    if kept_until := session.exec(select(func.max(MailboxMessage.at))).one():
        sent = sent.where(Notice.created_at > kept_until)
    has_sent = session.exec(sent.where(Notice.status == NoticeStatus.SENT).limit(1)).first()
    piped = select(SpentToken.key).where(col(SpentToken.key).startswith("mail:")).limit(1)
    has_read = last_work(session, Job.MAILBOX) or session.exec(piped).first()
    return [
        Item(
            _("The site’s address"),
            url.scheme == "https" and not is_loopback(url.hostname or ""),
            _("Set PBEM_BASE_URL to the public address, with https, and restart."),
        ),
        Item(
            _("Mail out"),
            bool(settings.smtp and has_sent),
            _("Set PBEM_SMTP_URL and PBEM_MAIL_FROM, restart, and sign in by mail once."),
        ),
        Item(
            _("Mail in"),
            bool(settings.reply_to and has_read),
            _("For moves by reply, set PBEM_REPLY_TO and PBEM_IMAP_URL, and restart."),
        ),
        Item(_("The site’s name"), bool(club.own_name), _("Give it one below.")),
        Item(
            _("Legal pages"),
            club.has_imprint and club.has_privacy,
            _("Add an imprint and a privacy statement below. The manual lists what is stored."),
        ),
        Item(
            _("Backups"),
            bool(daily_backups(settings)),
            _("One is made each day while pbem runs. Copy them off this machine."),
        ),
    ]
