"""Starting a season, its weekly mail, its last day and its end."""

from dataclasses import replace
from datetime import date, datetime, timedelta

from sqlmodel import col, select

from pbem.db import mails
from pbem.db.tables import Division, Entry, Membership, Ruling, Season, SitePause
from pbem.errors import RefusedError
from pbem.gamekit.dice import Dice
from pbem.language import _
from pbem.leagues import dropouts, fixtures, rescheduling, standing_news
from pbem.leagues.context import LeagueContext
from pbem.leagues.division import WEEK, DivisionContext
from pbem.leagues.formats.contract import DrawnDivision
from pbem.leagues.members import substitutes
from pbem.leagues.members.news import tell, tell_organisers_outside
from pbem.leagues.next_season import next_draw
from pbem.leagues.results import Status
from pbem.leagues.ruling_log import last_ruling_on_a_result
from pbem.leagues.terms import SHORTEST_SEASON_DAYS
from pbem.matches.incidents import decide_on_last_day
from pbem.matches.outages import pauses_of_league
from pbem.matches.turn_mail import can_time_out
from pbem.players.pauses import PauseSchedule
from pbem.times import end_of_day, local_day, parse_day


class TooFewPlayersError(RefusedError):
    pass


def start_season(league: LeagueContext) -> None:
    """Create the next season with its divisions and fixtures.

    The sweep then starts the matches, a few to a transaction.
    """
    league.require_open()
    if league.running_season:
        raise RefusedError(
            _("A %(season)s is running. The next can start when it has ended.", **league.words)
        )
    league.require_room()
    terms, drawn = league.terms, next_draw(league)
    if not drawn:
        counts = {"least": terms.seats_per_match, "count": len(league.coming_members())}
        raise TooFewPlayersError(
            _(
                "A %(season)s needs at least %(least)d players, and has %(count)d so far.",
                **counts,
                **league.words,
            )
        )
    if league.row.division_names and not league.seasons:
        league.row.division_names = [division.name for division in drawn]
    season = Season(
        league_id=league.id,
        number=len(league.seasons) + 1,
        terms=terms.stored(),
        started_at=league.now,
        ends_at=_decide_season_end(league),
        standings_at=league.now + WEEK,
    )
    league.session.add(season)
    league.seasons.append(season)
    _set_due_at(season)
    league.row.starts_at = None
    for member in league.members():
        member.sits_out, member.offer, member.next_level = False, None, None
    league.session.flush()
    dice = Dice(league.site.entropy(16).hex(), "lot")
    for level, division in enumerate(drawn, 1):
        _create_division(league, season, level, division, dice)
    _tell_those_outside(league, season)


def set_last_day(league: LeagueContext, day: date | None) -> None:
    if (season := league.running_season) is None:
        raise RefusedError(_("No season is running."))
    if day:
        league.format.allow_last_day()
    ends_at = end_of_day(day, league.row.zone) if day else None
    if ends_at and ends_at < league.now + WEEK:
        raise RefusedError(_("The last day must be at least a week away, for a fair warning."))
    if ends_at != season.ends_at:
        _move_end(league, season, ends_at)


def advance_season(league: LeagueContext, season: Season) -> None:
    """Do what is due in the season: warn of its last week, mail the standings, or end it."""
    lasting = pauses_of_league(league.id).where(col(SitePause.ends_at).is_(None))
    if season.ends_at and league.session.exec(lasting).first():
        season.due_at = league.now + timedelta(hours=1)
        return
    if season.ends_at:
        _credit_site_pauses(league, season, season.ends_at)
    if season.ends_at and not season.warned and season.ends_at - WEEK <= league.now:
        season.warned = True
        _notify_players(league, season, mails.LastWeek, season.ends_at)
    unfinished = select(Division.id).where(Division.season_id == season.id, ~col(Division.finished))
    next_unfinished = league.session.exec(unfinished.limit(1)).first()
    if next_unfinished is None:
        _end(league, season)
    elif season.ends_at and can_time_out(league.site, league.session, season.ends_at):
        # The season stays due, so that the next transaction takes the next division.
        _cut_short(league.division(next_unfinished))
    elif season.ends_at and season.ends_at <= league.now:
        season.due_at = league.now + league.site.settings.tick
    else:
        if season.standings_at <= league.now:
            season.standings_at = league.now + WEEK
            _notify_players(league, season, mails.Standings, league.now)
        _set_due_at(season)


def update_after_ruling(division: DivisionContext, ruling: Ruling) -> None:
    """Bring the division up to date. An ended season goes on, or has its table corrected."""
    division.row.ended_under_old_rules = False
    _note_who_has_left(division, Membership.REMOVED)
    news = dropouts.review(division, ruling)
    if division.season.ended_at:
        _reopen_if_needed(division)
    fixtures.advance(division, ruling, news)
    if division.season.ended_at:
        standing_news.send_corrections(division, ruling)


def _credit_site_pauses(league: LeagueContext, season: Season, ends_at: datetime) -> None:
    """Put off the season's end by the length of the site pauses, once that exceeds an hour."""
    since = season.credited_until or season.started_at
    site_pauses = pauses_of_league(league.id).where(
        col(SitePause.ends_at) > since,
        SitePause.starts_at < ends_at,
    )
    # Pauses can overlap, as when the server is restarted while its mailbox fails.
    spans = tuple((p.starts_at, p.ends_at or since) for p in league.session.exec(site_pauses))
    total = league.now - since - PauseSchedule(spans=spans).running(since, league.now)
    if total > timedelta(hours=1):
        season.credited_until = league.now
        _move_end(league, season, ends_at + total)


def _move_end(league: LeagueContext, season: Season, ends_at: datetime | None) -> None:
    season.ends_at, season.warned = ends_at, False
    _set_due_at(season)
    league.review_soon()


def _decide_season_end(league: LeagueContext) -> datetime | None:
    """Return when a season that starts now must end, or None if it has no limit.

    A last day given as a date is used once. Later seasons get the same length, unless the terms
    give one.
    """
    terms, zone = league.terms, league.row.zone
    today, days = local_day(league.now, zone), terms.days
    if terms.last_day:
        days = max(SHORTEST_SEASON_DAYS, (parse_day(terms.last_day) - today).days)
        league.row.terms = replace(
            terms, last_day=None, days=terms.days or min(days, 3650)
        ).stored()
    return end_of_day(today + timedelta(days=days), zone) if days else None


def _create_division(
    league: LeagueContext, season: Season, level: int, drawn: DrawnDivision, dice: Dice
) -> None:
    session, players = league.session, drawn.players
    row = Division(season_id=season.id, level=level, name=drawn.name, due_at=league.now)
    session.add(row)
    session.flush()
    lots = dice.shuffled(range(1, len(players) + 1))
    entries = [
        Entry(division_id=row.id, player_id=player, lot=lot, arrival=players[player])
        for player, lot in zip(players, lots, strict=True)
    ]
    session.add_all(entries)
    session.flush()
    division = DivisionContext(league, season, row, {entry.id: entry for entry in entries})
    fixtures.insert_fixtures(division, division.format.first_fixtures(division))
    league.notify(mails.Season(league=league.id, season=season.number), players, season.number)


def _tell_those_outside(league: LeagueContext, season: Season) -> None:
    """Tell of the start: the organisers, and whoever was asked to this season and is silent."""
    tell_organisers_outside(league, season, mails.Started(league=league.id, season=season.number))
    asked = league.silent_members(season.number)
    news = mails.StartedWithout(league=league.id, season=season.number)
    league.notify(news, [member.player_id for member in asked], season.number)


def _set_due_at(season: Season) -> None:
    """Make the season due for its next weekly mail, its warning or its end."""
    season.due_at = season.standings_at
    if season.ends_at:
        warning_or_end = season.ends_at if season.warned else season.ends_at - WEEK
        season.due_at = min(season.standings_at, warning_or_end)


def _cut_short(division: DivisionContext) -> None:
    """End a division on the last day: decide its running matches, and let the others lapse."""
    rescheduling.lapse_waiting_fixtures(division)
    running = division.open_fixtures
    for fixture in running:
        decide_on_last_day(rescheduling.load_match(division, fixture))
    division.reload(*(fixture.id for fixture in running))
    fixtures.advance(division)


def _end(league: LeagueContext, season: Season) -> None:
    divisions = league.divisions(season)
    league.format.finish(divisions)
    substitutes.withdraw_offers(league)
    season.ended_at, season.due_at = league.now, None
    league.row.closed = not league.has_next_season
    if not league.row.closed:
        league.row.starts_at = league.now + timedelta(days=league.terms.break_days)
    has_ended_before = any("final" in e.told for one in divisions for e in one.entries.values())
    ruling = last_ruling_on_a_result(league.session, season) if has_ended_before else None
    standing_news.send_final_tables(league, season, divisions, ruling)


def _reopen_if_needed(division: DivisionContext) -> None:
    """Let an ended season go on, if there is a match to play and time for it."""
    league, season = division.league, division.season
    waiting = [fixture for fixture in division.fixtures if fixture.status == Status.WAITING]
    if division.is_past_last_day or not (waiting or division.format.next_fixtures(division)):
        rescheduling.lapse_waiting_fixtures(division)
        return
    season.ended_at = league.row.starts_at = None
    _set_due_at(season)
    _note_who_has_left(division, Membership.WITHDRAWN)
    tell(league, mails.Reopened(league=league.id), [m.player_id for m in league.coming_members()])


def _note_who_has_left(division: DivisionContext, how: Membership) -> None:
    """Count those as gone who have left since the season ended, now that it is judged again."""
    for member in division.league.members(how):
        if entry := division.entry_of(member.player_id):
            entry.left_as = entry.left_as or how
    division.reload()


def _notify_players(
    league: LeagueContext, season: Season, kind: type[mails.SeasonMail], occasion: object
) -> None:
    entered = select(Entry.player_id).join(Division).where(Division.season_id == season.id)
    mail = kind(league=league.id, season=season.number)
    league.notify(mail, league.session.exec(entered).all(), occasion)
