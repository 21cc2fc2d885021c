"""A season's tables in words: their titles, rows, points and ties."""

from dataclasses import dataclass

from babel.numbers import format_decimal

from pbem.db.tables import (
    Player,
)
from pbem.language import _, listed, locale
from pbem.leagues.context import Ranked
from pbem.leagues.formats.divisions.promotion import Zone
from pbem.leagues.next_season import zones_of
from pbem.leagues.standings import Line, Tie, TieBreak, ties


@dataclass(frozen=True)
class Row:
    line: Line
    player: Player
    name: str
    zone: Zone
    earlier_names: list[str]

    @property
    def notes(self) -> list[str]:
        zone = {
            Zone.UP: _("going up"),
            Zone.AT_RISK: _("in danger"),
            Zone.DOWN: _("going down"),
            Zone.OUT: _("out, results struck") if self.line.entry.struck else _("out"),
        }.get(self.zone)
        earlier = self.earlier_names and _(
            "in place of %(names)s", names=listed(self.earlier_names)
        )
        return [note for note in (zone, earlier) if note]


@dataclass(frozen=True)
class LeagueTable:
    division: Ranked
    rows: list[Row]
    ties: list[str]

    @classmethod
    def of(cls, division: Ranked) -> "LeagueTable":
        lines = division.standings()
        zones = zones_of(division, lines)
        rows = [
            Row(
                line,
                division.players[line.entry.id],
                division.name(line.entry),
                zones[line.entry.player_id],
                division.earlier_names(line.entry),
            )
            for line in lines
        ]
        begun = any(line.matches for line in lines) or division.season.ended_at
        if not division.format.is_tiered:
            return cls(division, rows, [])
        return cls(division, rows, [_tie_text(division, tie) for tie in ties(lines) if begun])

    @property
    def danger(self) -> str:
        """What "in danger" means, if anyone is."""
        if not any(row.zone is Zone.AT_RISK for row in self.rows):
            return ""
        return _(
            "“In danger” means: goes down by one division if this one would otherwise be too large."
        )


def division_title(level: int, name: str = "") -> str:
    """Return `Division 2`, `Division B`, or a longer name as it is."""
    if len(name) > 3 or (len(name) == 3 and not name.isupper()):
        return name
    return _("Division %(name)s", name=name or level)


def ranking_title(division: Ranked) -> str:
    """Return a table's title: its division's, or the format's if that has no divisions."""
    if division.format.is_tiered:
        return division_title(division.row.level, division.row.name)
    return _(division.format.title)


def points_text(points: float) -> str:
    """Return points with a half as a fraction, such as `2½`."""
    whole, half = divmod(round(2 * points), 2)
    return f"{whole or ''}½" if half else str(whole)


def _tie_text(division: Ranked, tie: Tie) -> str:
    words = {
        "upper": division.name(tie.upper.entry),
        "lower": division.name(tie.lower.entry),
        "own": format_decimal(tie.upper.figures[tie.rule], locale=locale()),
        "other": format_decimal(tie.lower.figures[tie.rule], locale=locale()),
    }
    match tie.rule:
        case TieBreak.DUELS:
            why = _("by the duels among the tied, %(own)s to %(other)s", **words)
        case TieBreak.SONNEBORN_BERGER:
            why = _("by Sonneborn-Berger, %(own)s to %(other)s", **words)
        case TieBreak.MISSES:
            why = _("by fewer missed deadlines, %(own)s to %(other)s", **words)
        case TieBreak.LOT:
            why = _("by lot, number %(own)s before number %(other)s", **words)
    return _("%(upper)s is ahead of %(lower)s %(why)s.", why=why, **words)
