"""Mending the stored times after the system's clock has been set back.

The heartbeat notices that, and mends the clocks of turns. Whatever would hold things up is made
due. If the step undoes a jump ahead, all other times that lie further ahead than they can are
mended too. If not, it may be the new time that is wrong, and so history is left as it is.
"""

import re
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Column, DateTime
from sqlmodel import Session, col, select, update

from pbem.accounts.forgetting import FORGOTTEN_AFTER
from pbem.leagues.context import WEEK, LeagueContext, edit_league
from pbem.matches.invitations import TABLES_OPEN_FOR
from pbem.matches.outages import SET_BACK
from pbem.players.digests import plan_digest
from pbem.players.profiles import locked_player
from pbem.store import mails
from pbem.store.health import Job, last_work, note_work
from pbem.store.site import Site, set_site_value, site_value
from pbem.store.tables import (
    Division,
    Entry,
    League,
    Notice,
    Player,
    Row,
    Season,
    SitePause,
    Turn,
)
from pbem.upkeep.backups import daily_backup_path, daily_backups

_AT_MOST_AHEAD = {
    "match.lapses_at": TABLES_OPEN_FOR,
    "player.forget_at": FORGOTTEN_AFTER,
    "season.standings_at": WEEK,
}
_HOLDING_UP = {
    *("rate_limit_hit.at", "mail_fault.since", "mail_fault.retry_at", "player.tables_told_at"),
    *("turn.bot_due", "turn.waits_for_mail_since", "match.watched_at", "match.set_aside_until"),
    *("match.league_sync_due_at", "league.set_aside_until", "division.due_at"),
}
_CHOSEN = {"vacation.starts_at", "vacation.ends_at", "player.away_until"}
_HARMLESS = {"form_receipt.expires_at", "spent_token.expires_at", "clock_change.deadline"}
_WORKED_OUT_ANEW = {
    *("turn.deadline", "turn.remind_at", "turn.told_deadline", "notice.due_at"),
    *("player.digest_at", "league.starts_at", "season.ends_at", "match.vacation_until"),
}
_MOMENT = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+\+00:00")


def mend_future_times(site: Site) -> None:
    """Do so if the clock has been set back. Cut short, it can begin again."""
    now = site.now()
    with site.db.reading() as session:
        if not (noted := site_value(session, SET_BACK)):
            return
        leagues = session.exec(select(League.id)).all()
        readers = session.exec(select(Player.id).where(col(Player.digest_at) > now)).all()
        jobs = [job for job in Job if (last_work(session, job) or now) > now]
    wrong_now, unused_until = map(datetime.fromisoformat, noted.split())
    paused = unused_until - now
    undoes_a_jump = paused > wrong_now - unused_until
    for league_id in leagues if undoes_a_jump else ():
        with edit_league(site, league_id) as league:
            _mend_league(league, wrong_now, paused)
    if undoes_a_jump:
        _free_the_days_ahead(site)
    for player_id in readers:
        with site.db.writing() as session:
            plan_digest(locked_player(session, player_id), now)
    for column in (c for c in _bounded_columns() if undoes_a_jump or str(c) in _HOLDING_UP):
        latest = now + _AT_MOST_AHEAD.get(str(column), timedelta())
        with site.db.writing() as session:
            session.exec(update(column.table).where(column > latest).values({column: latest}))
    for job in jobs:
        note_work(site, job)
    with site.db.writing() as session:
        _mend_mail_delays(session, now)
        set_site_value(session, SET_BACK, "")


def may_have_jumped(site: Site) -> bool:
    """Return whether a gap of over a week has ended in the last week. Then delete nothing yet."""
    recent = select(SitePause).where(col(SitePause.ends_at) > site.now() - WEEK)
    with site.db.reading() as session:
        return any(p.ends_at and p.ends_at - p.starts_at > WEEK for p in session.exec(recent))


def _free_the_days_ahead(site: Site) -> None:
    """What happens once a day must happen again when the day of the jump really comes."""
    daily = [name for name, kind in mails.KINDS.items() if kind.is_daily]
    early = update(Notice).where(col(Notice.kind).in_(daily), col(Notice.created_at) > site.now())
    with site.db.writing() as session:
        session.exec(early.values(key=Notice.key + ":" + Notice.message_key))
    for path in daily_backups(site.settings):
        if path > daily_backup_path(site):
            path.replace(path.with_name(f"wrong-clock-{path.name}"))


def _bounded_columns() -> list[Column[Any]]:
    """A column that is listed nowhere above never lies ahead."""
    return [
        column
        for table in Row.metadata.tables.values()
        for column in table.c
        if isinstance(getattr(column.type, "impl", column.type), DateTime)
        and str(column) not in _CHOSEN | _HARMLESS | _WORKED_OUT_ANEW
    ]


def _mend_league(league: LeagueContext, wrong_now: datetime, paused: timedelta) -> None:
    now, row = league.now, league.row
    longest_wait = max(WEEK, timedelta(days=league.terms.break_days))
    if row.starts_at and max(wrong_now, now + longest_wait) < row.starts_at:
        was_reckoned = row.starts_at <= wrong_now + longest_wait
        row.starts_at = now + longest_wait if was_reckoned else row.starts_at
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
        entry.joined_at, entry.notes = _up_to(now, entry.joined_at), _up_to(now, entry.notes)


def _mend_mail_delays(session: Session, now: datetime) -> None:
    delayed = select(Turn.id, Turn.mail_delays).where(col(Turn.ended_at).is_(None))
    for turn_id, delays in session.exec(delayed).all():
        if (mended := _up_to(now, delays)) != delays:
            session.exec(update(Turn).where(col(Turn.id) == turn_id).values(mail_delays=mended))


def _up_to(now: datetime, value: Any) -> Any:
    """Return a JSON value in which no time lies ahead."""
    if isinstance(value, dict):
        return {key: _up_to(now, one) for key, one in value.items()}
    if isinstance(value, list):
        return [_up_to(now, one) for one in value]
    if isinstance(value, str) and _MOMENT.fullmatch(value):
        return min(now, datetime.fromisoformat(value)).isoformat()
    return value
