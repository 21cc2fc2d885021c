"""Mending the stored times after the system's clock has been set back.

The heartbeat notices that, and mends the clocks of turns. Whatever would hold things up is made
due. If the step undoes a jump ahead, all other times that lie further ahead than they can are
mended too. If not, it may be the new time that is wrong, and so history is left as it is.
"""

import re
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import Session, col, select, update

from pbem.accounts.closing import FORGOTTEN_AFTER
from pbem.db import mails
from pbem.db.site_values import Job, last_run, set_site_value, site_value
from pbem.db.tables import (
    ApiToken,
    ChatMessage,
    ClockChange,
    Division,
    Entry,
    Fixture,
    Incident,
    KeptReply,
    League,
    LogEntry,
    MailboxMessage,
    MailFault,
    Match,
    Member,
    Notice,
    Player,
    RateLimitHit,
    Rating,
    Ruling,
    Season,
    SitePause,
    Turn,
)
from pbem.leagues.context import LeagueContext, edit_league
from pbem.leagues.division import WEEK
from pbem.matches.invitations import TABLES_OPEN_FOR
from pbem.matches.outages import SET_BACK, WHOLE_SITES_PAUSES
from pbem.players.digests import plan_digest
from pbem.site import Site, record_run
from pbem.upkeep.backups import daily_backup_path, daily_backups

# Only the columns in these three lists are mended. A test asks where each new one belongs.
HOLDING_UP = (
    *(RateLimitHit.at, MailFault.since, MailFault.retry_at, Player.tables_told_at),
    *(Turn.bot_due, Turn.waits_for_mail_since, Turn.chosen_at),
    *(Match.check_at, Match.league_sync_due_at),
    *(League.set_aside_until, Division.due_at),
)
"""Something waits for these, so any step back makes them due."""
HISTORY = (
    *(Match.created_at, Match.started_at, Match.ended_at, LogEntry.at, Incident.at, ChatMessage.at),
    *(Turn.opened_at, Turn.started_at, Turn.stopped_at, Turn.ended_at, ClockChange.at),
    *(Turn.first_failed_at, KeptReply.written_at, KeptReply.received_at),
    *(League.created_at, Member.invited_at, Member.answered_at, Fixture.decided_at),
    *(Season.started_at, Season.credited_until, Season.ended_at, Ruling.at, Rating.at),
    *(Notice.created_at, Notice.first_refused_at, Notice.bounced_at, Notice.settled_at),
    *(SitePause.starts_at, SitePause.ends_at, MailboxMessage.at, ApiToken.created_at),
)
"""These say when something happened, and so never lie ahead."""
AT_MOST_AHEAD = {
    Match.lapses_at: TABLES_OPEN_FOR,
    Player.forget_at: FORGOTTEN_AFTER,
    Season.standings_at: WEEK,
    Season.due_at: timedelta(),
}
_MOMENT = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+\+00:00")


def mend_future_times(site: Site) -> None:
    """Mend the times if the clock has been set back. It is safe to run again after a crash."""
    now = site.now()
    with site.db.reading() as session:
        if not (noted := site_value(session, SET_BACK)):
            return
        digest_readers = session.exec(select(Player.id).where(col(Player.digest_at) > now)).all()
        jobs = [job for job in Job if (last_run(session, job) or now) > now]
    wrong_now, unused_until = map(datetime.fromisoformat, noted.split())
    paused, used = unused_until - now, wrong_now - unused_until
    if paused > used:  # Clocks stood for most of the time that is undone, so it was a jump.
        _undo_jump(site, wrong_now, paused)
    for column in HOLDING_UP:
        _cap_column(site, column, now)
    for player_id in digest_readers:
        with site.db.writing() as session:
            plan_digest(session.get_one(Player, player_id), now)
    for job in jobs:
        record_run(site, job)
    with site.db.writing() as session:
        _mend_mail_delays(session, now)
        set_site_value(session, SET_BACK, "")


def may_have_jumped(site: Site) -> bool:
    """Return whether the clock may be wrongly ahead: a pause of over a week has just ended."""
    recent = WHOLE_SITES_PAUSES.where(col(SitePause.ends_at) > site.now() - WEEK)
    with site.db.reading() as session:
        return any(p.ends_at and p.ends_at - p.starts_at > WEEK for p in session.exec(recent))


def _undo_jump(site: Site, wrong_now: datetime, paused: timedelta) -> None:
    with site.db.reading() as session:
        league_ids = session.exec(select(League.id)).all()
    for league_id in league_ids:
        with edit_league(site, league_id) as league:
            _mend_league(league, wrong_now, paused)
    _reset_daily_mails_and_backups(site)
    for column in HISTORY:
        _cap_column(site, column, site.now())
    for column, most in AT_MOST_AHEAD.items():
        _cap_column(site, column, site.now() + most)


def _cap_column(site: Site, column: Any, latest: datetime) -> None:
    with site.db.writing() as session:
        session.exec(update(column.class_).where(column > latest).values({column: latest}))


def _reset_daily_mails_and_backups(site: Site) -> None:
    """Let daily mails and backups happen again when the days of the jump really come."""
    daily = [name for name, kind in mails.KINDS.items() if kind.is_daily]
    early = update(Notice).where(col(Notice.kind).in_(daily), col(Notice.created_at) > site.now())
    with site.db.writing() as session:
        session.exec(early.values(key=Notice.key + ":" + Notice.message_key))
    for path in daily_backups(site.settings):
        if path > daily_backup_path(site):
            path.replace(path.with_name(f"wrong-clock-{path.name}"))


def _mend_league(league: LeagueContext, wrong_now: datetime, paused: timedelta) -> None:
    now, row = league.now, league.row
    longest_wait = max(WEEK, timedelta(days=league.terms.break_days))
    # A start this soon after the wrong time was computed from it. A later one was chosen.
    if row.starts_at and wrong_now < row.starts_at <= wrong_now + longest_wait:
        row.starts_at = min(row.starts_at, now + longest_wait)
    if (season := league.running_season) is None:
        return
    if season.ends_at and season.started_at > now:
        season.ends_at -= timedelta(days=(season.started_at - now).days)
    elif season.ends_at and season.credited_until and season.credited_until > now:
        season.ends_at -= min(paused, season.credited_until - now)
    season.started_at = min(now, season.started_at)
    season.credited_until = season.credited_until and min(now, season.credited_until)
    season.due_at = now
    league.review_soon()
    entered = select(Entry).join(Division).join(Season).where(Season.id == season.id)
    for entry in league.session.exec(entered):
        entry.joined_at, entry.notes = (
            _capped_json(now, entry.joined_at),
            _capped_json(now, entry.notes),
        )


def _mend_mail_delays(session: Session, now: datetime) -> None:
    delayed = select(Turn.id, Turn.mail_delays).where(col(Turn.ended_at).is_(None))
    for turn_id, delays in session.exec(delayed).all():
        if (mended := _capped_json(now, delays)) != delays:
            session.exec(update(Turn).where(col(Turn.id) == turn_id).values(mail_delays=mended))


def _capped_json(now: datetime, value: Any) -> Any:
    """Return a JSON value in which no time lies ahead."""
    if isinstance(value, dict):
        return {key: _capped_json(now, one) for key, one in value.items()}
    if isinstance(value, list):
        return [_capped_json(now, one) for one in value]
    if isinstance(value, str) and _MOMENT.fullmatch(value):
        return min(now, datetime.fromisoformat(value)).isoformat()
    return value
