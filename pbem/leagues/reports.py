"""A league as JSON, and as a spreadsheet."""

import csv
import io
import re
from typing import Any

from babel.numbers import get_decimal_symbol

from pbem.language import _, locale
from pbem.leagues.context import DivisionContext, LeagueContext
from pbem.leagues.standings import TieBreak

_MONTH = "jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
_LIKE_A_VALUE = rf"(?i)true|false|wahr|falsch|(?:{_MONTH})[a-z]*[ ./-]*\d[\d ,./-]*"


def summary(league: LeagueContext) -> dict[str, Any]:
    season = league.seasons[-1] if league.seasons else None
    return {
        "id": league.id,
        "name": league.row.name,
        "season": len(league.seasons),
        "status": "open" if season is None else "over" if season.ended_at else "running",
        "divisions": [_division(division) for division in league.divisions(season)]
        if season
        else [],
    }


def _division(division: DivisionContext) -> dict[str, Any]:
    return {
        "matches": [
            {"id": fixture.match_id, "seats": division.names(fixture), "places": fixture.result}
            for fixture in division.fixtures
        ],
        "standings": [
            {
                "name": division.players[line.entry.id].name,
                "points": line.points,
                "place": line.place,
            }
            for line in division.standings()
        ],
    }


def standings_csv(league: LeagueContext) -> bytes:
    """Return every season's standings as CSV, with a byte order mark so that Excel reads UTF-8."""
    text = io.StringIO()
    # In locales with a decimal comma, Excel splits at semicolons.
    point = get_decimal_symbol(locale())
    separator, other = (";", ",") if point == "," else (",", ";")
    sheet = csv.writer(text, delimiter=separator)
    sheet.writerow(
        [
            *(_("Season"), _("Division"), _("Place"), _("Player"), _("Matches"), _("Points")),
            *(_("Duels among the tied"), _("Sonneborn-Berger"), _("Missed deadlines"), _("Lot")),
        ]
    )
    for division in (division for season in league.seasons for division in league.results(season)):
        for line in division.standings():
            figures = (line.matches, line.points, *(line.figures[rule] for rule in TieBreak))
            where = division.season.number, division.row.level, line.place
            name = as_text(division.players[line.entry.id].name, other)
            sheet.writerow(
                [*where, name, *(f"{figure:g}".replace(".", point) for figure in figures)]
            )
    return text.getvalue().encode("utf-8-sig")


def as_text(name: str, separator: str = ";") -> str:
    """Return the name with an apostrophe before anything that a spreadsheet would evaluate.

    That includes what follows `separator`, in case the spreadsheet splits the name there.
    """
    name = re.sub(rf"{separator}(?=[\s\"]*[-=+@])", f"{separator}'", name)
    is_value = not name[:1].isalpha() or re.fullmatch(_LIKE_A_VALUE, name)
    return f"'{name}" if is_value else name
