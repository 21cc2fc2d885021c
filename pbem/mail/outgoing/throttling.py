"""Noticing that our own server refuses everyone, and that it has stopped doing so.

The fault `REFUSING` lasts from a refusal until the server next takes a mail. It is the site's
trouble once three people's mail has begun to fail in that time.
"""

from sqlmodel import Session, col, func, select

from pbem.db.notices import IS_FAILING, make_due
from pbem.db.tables import FaultKind, MailFault, Notice
from pbem.mail.faults import SERVER_FAULTS, USUAL_WAIT, clear_fault, end_back_off
from pbem.site import Site
from pbem.text.addresses import without_addresses
from pbem.upkeep.health import refusal_of_everyone

_TRIED_EACH_MINUTE = 3


def record_server_refused(site: Site, session: Session, words: str, is_first_try: bool) -> None:
    now, kind, words = site.now(), FaultKind.REFUSING, without_addresses(words)
    fault = session.get(MailFault, kind) or MailFault(
        kind=kind, since=now, words=words, is_refusal=True, tries=0, retry_at=now
    )
    # An address that has long been blocked says nothing about a new trouble.
    fault.words, fault.retry_at = words if is_first_try else fault.words, now + USUAL_WAIT
    session.add(fault)


def is_refusing_everyone(site: Site) -> bool:
    with site.db.reading() as session:
        return refusal_of_everyone(session) is not None


def record_server_took_a_mail(site: Site, was_refusing_everyone: bool) -> None:
    """End the server's faults. If it was refusing everyone, all that waits is due."""
    if was_refusing_everyone:
        with site.db.writing() as session:
            retry_all(site, session)
    clear_fault(site, *SERVER_FAULTS)


def retry_a_few(site: Site) -> bool:
    """If everyone is refused, make a few mails due a minute after the last try. Return if any are.

    Trying all of them would only prolong a throttle.
    """
    with site.db.reading() as session:
        fault = refusal_of_everyone(session)
        if fault is None or fault.retry_at > site.now():
            return False
        if session.exec(select(Notice.id).where(col(Notice.due_at) <= site.now())).first():
            return False  # That one is the next try, once the provider's caps allow it.
    one_for_each_player = (
        select(func.min(Notice.id))
        .where(IS_FAILING, ~col(Notice.held), col(Notice.due_at) > site.now())
        .group_by(col(Notice.player_id))
        .order_by(func.max(Notice.attempts), col(Notice.player_id))
    )
    with site.db.bookkeeping() as session:
        chosen = session.exec(one_for_each_player.limit(_TRIED_EACH_MINUTE)).all()
        make_due(session, col(Notice.id).in_(chosen), site.now())
    return bool(chosen)


def retry_all(site: Site, session: Session) -> None:
    """Try the servers, and every mail that is waiting for another try, at once."""
    end_back_off(session, site.now())
    make_due(session, IS_FAILING, site.now())
