"""Keeping within the provider's caps on mails an hour and a day."""

from sqlmodel import Session

from pbem.db.limits import Limit
from pbem.db.site_values import set_site_value
from pbem.site import Site


def take_one(site: Site, session: Session, urgent: bool) -> bool:
    """Count one mail if the caps allow it. Return whether they do."""
    if not site.settings.mail_caps:
        return True
    # Senders who write the same row take turns, so no two can both take the last mail.
    set_site_value(session, "caps_counted", "")
    allowed = _limit(site, urgent).allows(session, "", site.now())
    _limit(site).count(session, "", site.now(), uses=allowed)
    return allowed


def give_back(site: Site, session: Session) -> None:
    """Uncount a mail that did not leave."""
    if site.settings.mail_caps:
        _limit(site).refund(session, "")


def _limit(site: Site, urgent: bool = True) -> Limit:
    """A twentieth of each cap is kept for those who are waiting to sign in."""
    caps = site.settings.mail_caps
    return Limit(
        "sent", {span: most - (0 if urgent else most // 20) for span, most in caps.items()}
    )
