"""The mails that go with a league's season."""

from collections import defaultdict
from typing import Any

from pbem.db import mails
from pbem.db.tables import Division, Entry
from pbem.display.league_tables import LeagueTable, division_title
from pbem.display.league_terms import terms_lines
from pbem.display.match_terms import turn_promise
from pbem.games import all_games
from pbem.leagues.browsing import champions, schedule_of
from pbem.leagues.context import DivisionContext, Ranked
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.letter import Letter
from pbem.mail.letters.templates import fill, writer
from pbem.players.profiles import shown_name


@writer.register
def season(mail: mails.Season, context: LetterContext) -> Letter | None:
    if (division := _running_division(mail, context)) is None:
        return None
    own, terms = _own_entry(context, division), terms_lines(context.league, division.season)
    if isinstance(division, DivisionContext):
        return fill(context, "season-untiered", terms=terms, **_status(division, own))
    others = [entry for entry in division.entries.values() if entry is not own]
    names_by_arrival = defaultdict(list)
    for entry in others:
        names_by_arrival[entry.arrival].append(division.name(entry))
    name = division.name(own)
    return fill(
        context,
        season=division.season,
        division=division_title(division.row.level, division.row.name),
        others=[division.name(entry) for entry in others],
        matches=sum(own.id in slot.entries for slot in schedule_of(context.session, division.row)),
        game=all_games()[division.terms.game],
        turn_promise=turn_promise(context.player),
        numbered_name=name if name != shown_name(context.player) else None,
        arrival=own.arrival,
        names_by_arrival=dict(names_by_arrival),
        terms=terms,
    )


@writer.register
def progress(mail: mails.Progress, context: LetterContext) -> Letter | None:
    division = _running_division(mail, context)
    if not isinstance(division, DivisionContext):
        return None
    own = _own_entry(context, division)
    if own.out or mail.news not in (None, own.told):
        return None
    return fill(context, **_status(division, own))


def _status(division: DivisionContext, own: Entry) -> dict[str, Any]:
    """Return how things stand for the reader, in the format's own words."""
    field = division.field(with_names=True)
    status, explanation = division.format.progress(field, own.id)
    return {
        "status": status,
        "explanation": explanation,
        "may_challenge": bool(division.format.challenges(field, own.id)),
        "table": LeagueTable.of(division),
    }


@writer.register
def standings(mail: mails.Standings, context: LetterContext) -> Letter | None:
    division = _running_division(mail, context)
    if not (division and context.member and context.member.wants_standings):
        return None
    if isinstance(division, DivisionContext) and division.format.is_eliminated(
        division.field(), _own_entry(context, division).id
    ):
        return None
    week = max(1, (context.notice.created_at - division.season.started_at).days // 7)
    return fill(context, week=week, table=LeagueTable.of(division))


@writer.register
def last_week(mail: mails.LastWeek, context: LetterContext) -> Letter | None:
    division = _running_division(mail, context)
    if not (division and division.season.ends_at) or division.season.ends_at <= context.now:
        return None
    return fill(context, ends_at=division.season.ends_at, table=LeagueTable.of(division))


@writer.register
def final_table(mail: mails.FinalTable, context: LetterContext) -> Letter | None:
    if (division := _own_division(mail, context)) is None or not division.season.ended_at:
        return None
    league, table = context.league, LeagueTable.of(division)

    def division_at(level: int) -> str:
        return division_title(level, "".join(league.row.division_names[level - 1 : level]))

    return fill(
        context,
        table=table,
        champions=champions(league, division.season),
        zone=next((row.zone for row in table.rows if row.player.id == context.player.id), None),
        level=division.row.level,
        division_at=division_at,
    )


def _own_division(mail: mails.SeasonMail, context: LetterContext) -> Ranked | None:
    league = context.league
    played = league.seasons[mail.season - 1]
    entry = league.entry(played, context.player.id)
    return league.results(played, Division.id == entry.division_id)[0] if entry else None


def _running_division(mail: mails.SeasonMail, context: LetterContext) -> Ranked | None:
    division = _own_division(mail, context)
    return division if division and not division.season.ended_at else None


def _own_entry(context: LetterContext, division: Ranked) -> Entry:
    return next(one for one in division.entries.values() if one.player_id == context.player.id)
