"""A league as JSON, and as a spreadsheet."""

from typing import Any

from babel.numbers import get_decimal_symbol

from pbem.language import _, locale
from pbem.leagues.context import LeagueContext
from pbem.leagues.division import DivisionContext
from pbem.leagues.formats.contract import fixture_data, standings_data
from pbem.leagues.standings import TieBreak
from pbem.text.spreadsheets import as_text, csv_file


def summary(league: LeagueContext) -> dict[str, Any]:
    """Return the league and its latest season, for `pbem league show`."""
    season = league.seasons[-1] if league.seasons else None
    divisions = league.divisions(season) if season else []
    champion = divisions[0].champion() if season and season.ended_at else None
    return {
        "id": league.id,
        "name": league.row.name,
        "format": league.format.key,
        "season": len(league.seasons),
        "status": "open" if season is None else "over" if season.ended_at else "running",
        "champions": [divisions[0].name(champion.id)] if champion else [],
        "divisions": list(map(_division_data, divisions)),
        **league.format.as_json(divisions),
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
    divisions = [division for season in league.seasons for division in league.divisions(season)]
    names = league.names(entry.player_id for one in divisions for entry in one.entries.values())
    for division in divisions:
        for line in division.standings():
            figures = (line.matches, line.points, *(line.figures[rule] for rule in TieBreak))
            where = division.season.number, division.row.level, line.place
            name = as_text(names[line.entry.player_id])
            rows.append([*where, name, *(f"{figure:g}".replace(".", point) for figure in figures)])
    return csv_file(rows)


def _division_data(division: DivisionContext) -> dict[str, Any]:
    return {
        **({"name": division.row.name} if division.row.name else {}),
        "matches": [fixture_data(division, fixture) for fixture in division.fixtures],
        "standings": standings_data(division),
    }
