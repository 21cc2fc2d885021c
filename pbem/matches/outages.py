"""The pauses in which the site's clocks stand.

One begins when no worker runs, when the mailbox cannot be read, or on the operator's word. Each
is one row, from which `apply_site_pauses` moves the deadlines. `faults` pauses single matches.
"""

from datetime import datetime, timedelta

from sqlmodel import Session, and_, col, or_, select, update
from sqlmodel.sql.expression import SelectOfScalar

from pbem.db.notices import make_due
from pbem.db.site_values import Job, last_run, set_site_value, site_value
from pbem.db.tables import (
    ClockChangeCause,
    FaultKind,
    MailFault,
    Match,
    MatchStatus,
    Notice,
    SitePause,
    SiteValue,
    Turn,
)
from pbem.errors import RefusedError
from pbem.language import _
from pbem.matches.clocks import retime
from pbem.matches.context import MatchContext, edit_match
from pbem.players.pauses import FOREVER, PauseSchedule
from pbem.site import Site

SET_BACK = "set_back"
"""The site value that tells upkeep that the system's clock was set back.

It holds the last wrong time, and that time less how long the clocks really ran.
"""
_HEARTBEAT = "heartbeat"
_TICKS_OF_GRACE = 5
WHOLE_SITES_PAUSES = select(SitePause).where(col(SitePause.match_id).is_(None))
_OPEN_PAUSES = WHOLE_SITES_PAUSES.where(col(SitePause.ends_at).is_(None))


def heartbeat(site: Site) -> None:
    """Record that a worker is alive. A gap since the last beat becomes a pause, and only once."""
    with site.db.bookkeeping() as session:
        beat, now = site_value(session, _HEARTBEAT), site.now()
        last, grace = _read_beat(site, beat)
        if last and abs(now - last) <= grace:
            # If another worker has beaten since, it may know better what time it is.
            unchanged = and_(SiteValue.name == _HEARTBEAT, SiteValue.value == beat)
            session.exec(update(SiteValue).where(unchanged).values(value=_beat(site, now)))
            return
    with site.db.writing() as session:
        now = site.now()
        last, grace = _read_beat(site, site_value(session, _HEARTBEAT))
        if last and now - last > grace:
            session.add(SitePause(starts_at=last, ends_at=now))
        elif last and last - now > grace:
            _undo_future_times(session, now, last)
        record_heartbeat(site, session)


def record_heartbeat(site: Site, session: Session) -> None:
    set_site_value(session, _HEARTBEAT, _beat(site, site.now()))


def pause_since_backup(session: Session, made_at: datetime, now: datetime) -> None:
    """Credit the time since a restored backup's last heartbeat, and move the deadlines at once."""
    beat = site_value(session, _HEARTBEAT)
    last = datetime.fromisoformat(beat.split()[0]) if beat else made_at
    if last < now:
        session.add(SitePause(starts_at=last, ends_at=now, applied=True))
        for row in session.exec(select(Match).where(Match.status == MatchStatus.RUNNING)).all():
            retime(MatchContext(session, row, now), ClockChangeCause.SITE)
    # A beat that lies ahead stays, for the first worker to find that the clock was set back.
    set_site_value(session, _HEARTBEAT, f"{max(last, now).isoformat()} 0")


def heartbeat_is_fresh(site: Site, session: Session) -> bool:
    last, grace = _read_beat(site, site_value(session, _HEARTBEAT))
    return last is not None and site.now() - last <= grace


def pause_while_mailbox_fails(site: Site) -> None:
    """Stop all clocks once the mailbox has failed for some ticks, and restart them afterwards."""
    own = _OPEN_PAUSES.where(col(SitePause.for_mailbox))
    with site.db.reading() as session:
        if bool(session.exec(own).first()) == bool(_mailbox_lost_at(site, session)):
            return
    with site.db.writing() as session:
        pause, lost_at = session.exec(own).first(), _mailbox_lost_at(site, session)
        if lost_at and not pause:
            session.add(SitePause(starts_at=lost_at, ends_at=None, for_mailbox=True))
        elif pause and not lost_at:
            pause.ends_at, pause.applied = site.now(), False


def stop_clocks(session: Session, now: datetime) -> None:
    if operators_pause(session):
        raise RefusedError(_("The clocks are already stopped."))
    session.add(SitePause(starts_at=now, ends_at=None))


def restart_clocks(session: Session, now: datetime) -> None:
    pause = operators_pause(session)
    if pause is None:
        raise RefusedError(_("The clocks are already running."))
    pause.ends_at, pause.applied = now, False


def extend_clocks(session: Session, now: datetime, more: timedelta) -> None:
    session.add(SitePause(starts_at=now, ends_at=now, extra=more.total_seconds()))


def operators_pause(session: Session) -> SitePause | None:
    return session.exec(_OPEN_PAUSES.where(~col(SitePause.for_mailbox))).first()


def pauses_of_league(league_id: str) -> SelectOfScalar[SitePause]:
    """Return the query for the pauses of the whole site, and those of the league's matches."""
    own = col(SitePause.match_id).in_(select(Match.id).where(Match.league_id == league_id))
    return select(SitePause).where(or_(col(SitePause.match_id).is_(None), own))


def unapplied_pauses(session: Session) -> list[tuple[int, datetime | None]]:
    """Return the id and the end of each pause that the stored deadlines do not yet reflect."""
    return list(
        session.exec(
            select(SitePause.id, SitePause.ends_at).where(col(SitePause.applied).is_(False))
        )
    )


def apply_site_pauses(site: Site) -> None:
    """Move the stored deadlines after a pause has begun or ended. It is safe to interrupt."""
    with site.db.reading() as session:
        if not (pending := unapplied_pauses(session)):
            return
        running = select(Turn.match_id).where(
            col(Turn.stopped_at).is_(None), col(Turn.started_at).is_not(None)
        )
        match_ids = set(session.exec(running))
    for match_id in match_ids:
        with edit_match(site, match_id) as match:
            retime(match, ClockChangeCause.SITE)
    with site.db.writing() as session:
        for pause_id, ends_at in pending:
            pause = session.get_one(SitePause, pause_id)
            # One that has ended meanwhile must be applied again.
            pause.applied = pause.ends_at == ends_at


def _beat(site: Site, now: datetime) -> str:
    return f"{now.isoformat()} {site.settings.tick.total_seconds()}"


def _read_beat(site: Site, beat: str | None) -> tuple[datetime | None, timedelta]:
    """Return a beat's time, and how long a gap may be. The slowest worker's tick sets that."""
    if not beat:
        return None, _TICKS_OF_GRACE * site.settings.tick
    moment, seconds = beat.split()
    tick = max(site.settings.tick, timedelta(seconds=float(seconds)))
    return datetime.fromisoformat(moment), _TICKS_OF_GRACE * tick


def _undo_future_times(session: Session, now: datetime, last: datetime) -> None:
    """Move back the times that lie ahead since the system's clock was set back from `last`."""
    stood = tuple(
        (pause.starts_at, pause.ends_at or FOREVER) for pause in session.exec(WHOLE_SITES_PAUSES)
    )
    really_used = PauseSchedule(spans=stood).running(now, last)
    for turn in session.exec(select(Turn).where(col(Turn.deadline).is_not(None))):
        turn.started_at = min(now, (turn.started_at or now) - really_used)
    for column in (SitePause.starts_at, SitePause.ends_at):
        session.exec(
            update(SitePause)
            .where(col(column) > now)
            .values({column: now, SitePause.applied: False})
        )
    make_due(session, col(Notice.due_at) > now, now)
    set_site_value(session, SET_BACK, f"{last.isoformat()} {(last - really_used).isoformat()}")
    session.add(SitePause(starts_at=now, ends_at=now))


def _mailbox_lost_at(site: Site, session: Session) -> datetime | None:
    fault = session.get(MailFault, FaultKind.MAILBOX) if site.settings.imap else None
    if fault is None or site.now() - fault.since <= _TICKS_OF_GRACE * site.settings.tick:
        return None
    return min(fault.since, last_run(session, Job.MAILBOX) or fault.since)
