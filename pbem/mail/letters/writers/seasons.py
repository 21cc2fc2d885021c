"""The mails that go with a league's season."""

from pbem.db import mails
from pbem.db.tables import Entry
from pbem.display.match_terms import turn_promise
from pbem.display.pictures import cover
from pbem.games import all_games
from pbem.leagues.division import DivisionContext
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import Letter
from pbem.mail.letters.templates import fill, writer
from pbem.players.profiles import shown_name


@writer.register
def season(mail: mails.Season, context: LetterContext) -> Letter | None:
    if not (place := _running_place(mail, context)):
        return None
    division, own = place
    return fill(
        context,
        division.format.start_mail,
        division=division,
        own=own,
        progress=division.format.progress(division, own.id),
        game=all_games()[division.terms.game],
        cover=cover(division.terms.game, context.language),
        turn_promise=turn_promise(context.player),
        has_a_namesake=division.name(own.id) != shown_name(context.player),
    )


@writer.register
def progress(mail: mails.Progress, context: LetterContext) -> Letter | None:
    if not (place := _running_place(mail, context)):
        return None
    division, own = place
    # A newer mail tells of the status, but not of this move or this ruling.
    if mail.news not in (None, own.told.get("news")) and not (mail.rungs or mail.ruling):
        return None
    status = division.format.progress(division, own.id, (mail, context.notice.created_at))
    return fill(context, division=division, progress=status)


@writer.register
def standings(mail: mails.Standings, context: LetterContext) -> Letter | None:
    place = context.member and context.member.wants_standings and _running_place(mail, context)
    if not place or place[0].format.is_eliminated(place[0], place[1].id):
        return None
    week = max(1, (context.notice.created_at - place[0].season.started_at).days // 7)
    return fill(context, week=week, division=place[0])


@writer.register
def last_week(mail: mails.LastWeek, context: LetterContext) -> Letter | None:
    place = _running_place(mail, context)
    if not (place and place[0].season.ends_at) or place[0].is_past_last_day:
        return None
    return fill(context, division=place[0])


@writer.register
def final_table(mail: mails.FinalTable, context: LetterContext) -> Letter | None:
    if not (place := _place(mail, context)) or not place[0].season.ended_at:
        return None
    division, own = place
    lines = division.standings()
    return fill(
        context,
        division=division,
        place=next((line.place for line in lines if line.entry is own), None),
        top=division if division.row.level == 1 else context.league.top_division(division.season),
    )


@writer.register
def started(mail: mails.Started, context: LetterContext) -> Letter | None:
    season = context.league.seasons[mail.season - 1]
    return None if season.ended_at else fill(context, season=season)


@writer.register
def ended(mail: mails.Ended, context: LetterContext) -> Letter | None:
    season = context.league.seasons[mail.season - 1]
    return fill(context, top=context.league.top_division(season)) if season.ended_at else None


def _place(mail: mails.SeasonMail, context: LetterContext) -> tuple[DivisionContext, Entry] | None:
    league = context.league
    entry = league.entry(league.seasons[mail.season - 1], context.player.id)
    return (league.division(entry.division_id), entry) if entry else None


def _running_place(
    mail: mails.SeasonMail, context: LetterContext
) -> tuple[DivisionContext, Entry] | None:
    """Return the reader's division and entry, unless they are out or the season is over."""
    place = _place(mail, context)
    return None if not place or place[0].season.ended_at or place[1].id in place[0].out else place
