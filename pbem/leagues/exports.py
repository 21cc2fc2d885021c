"""A league as JSON, and as a spreadsheet."""

from dataclasses import replace
from typing import Any

from babel.numbers import get_decimal_symbol

from pbem.language import _, locale
from pbem.leagues.browsing import champions
from pbem.leagues.context import DivisionContext, LeagueContext
from pbem.leagues.formats.contract import Field
from pbem.leagues.ruling_log import ruled_results
from pbem.leagues.standings import TieBreak
from pbem.matches.exports import ruling_data
from pbem.text.spreadsheets import as_text, csv_file


def summary(league: LeagueContext) -> dict[str, Any]:
    """Return the league and its latest season, for `pbem league show`."""
    season = league.seasons[-1] if league.seasons else None
    divisions = league.divisions(season) if season else []
    field = Field(league.terms, [], [], league.now)
    if divisions:
        field = replace(divisions[0].field(with_names=True), rulings=_rulings_data(divisions[0]))
    return {
        "id": league.id,
        "name": league.row.name,
        "format": league.format.key,
        "season": len(league.seasons),
        "status": "open" if season is None else "over" if season.ended_at else "running",
        "champions": list(champions(league, season).values()) if season and season.ended_at else [],
        "divisions": list(map(_division_data, divisions)),
        **league.format.as_json(field),
    }


def standings_csv(league: LeagueContext) -> bytes:
    """Return every season's standings as CSV."""
    point = get_decimal_symbol(locale())
    rows: list[list[object]] = [
        [
            *(_("Season"), _("Division"), _("Place"), _("Player"), _("Matches"), _("Points")),
            *(_("Duels among the tied"), _("Sonneborn-Berger"), _("Missed deadlines"), _("Lot")),
        ]
    ]
    for division in (division for season in league.seasons for division in league.results(season)):
        for line in division.standings():
            figures = (line.matches, line.points, *(line.figures[rule] for rule in TieBreak))
            where = division.season.number, division.row.level, line.place
            name = as_text(division.name(line.entry))
            rows.append([*where, name, *(f"{figure:g}".replace(".", point) for figure in figures)])
    return csv_file(rows)


def _rulings_data(division: DivisionContext) -> dict[int, dict[str, Any]]:
    ruled = ruled_results(division.league.session, division.fixtures)
    return {one.id: ruling_data(ruled[one.id]) for one in division.fixtures if one.id in ruled}


def _division_data(division: DivisionContext) -> dict[str, Any]:
    rulings = _rulings_data(division)
    return {
        **({"name": division.row.name} if division.row.name else {}),
        "matches": [
            {
                "id": fixture.match_id,
                "seats": division.names(fixture),
                "places": fixture.result,
                **({"ruling": rulings[fixture.id]} if fixture.id in rulings else {}),
            }
            for fixture in division.fixtures
        ],
        "standings": [
            {"name": division.name(line.entry), "points": line.points, "place": line.place}
            for line in division.standings()
        ],
    }
