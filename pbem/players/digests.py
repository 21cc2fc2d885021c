"""Scheduling the daily digests."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from sqlmodel import Session, col, select

from pbem.db import mails
from pbem.db.limits import DAY, Limit
from pbem.db.notices import notify
from pbem.db.tables import Delivery, Player
from pbem.site import Site
from pbem.times import local_day

_ASKED_FOR = Limit("digest-asked-for", {DAY: 10})


def plan_digest(player: Player, now: datetime) -> None:
    """Set when the player's next digest is due, or clear it if they get none."""
    if player.delivery != Delivery.DIGEST:
        player.digest_at = None
        return
    today, zone = local_day(now, player.zone), ZoneInfo(player.zone)
    days = (today + timedelta(days=later) for later in range(3))
    times = (datetime.combine(day, time(player.digest_hour), zone).astimezone(UTC) for day in days)
    player.digest_at = next(moment for moment in times if moment > now)


def queue_digests(site: Site) -> None:
    now = site.now()
    due = select(Player).where(col(Player.digest_at) <= now).limit(200)
    while True:
        with site.db.reading() as session:
            if session.exec(due.limit(1)).first() is None:
                return
        with site.db.writing() as session:
            for player in session.exec(due).all():
                notify(session, now, mails.Digest(), [player.id], local_day(now, player.zone))
                plan_digest(player, now)


def ask_for_digest(session: Session, player: Player, now: datetime, occasion: str) -> None:
    """Mail the waiting turns now, however the player usually gets them."""
    _ASKED_FOR.spend(session, player.id, now)
    notify(session, now, mails.Digest(asked_for=True), [player.id], occasion)
