"""A season's tables and its rulings, in words."""

from dataclasses import dataclass

from babel.numbers import format_decimal
from sqlmodel import Session

from pbem.language import _, listed, locale, ngettext
from pbem.leagues.context import DivisionResults
from pbem.leagues.promotion import movers_in
from pbem.leagues.standings import Line, Tie, TieBreak, ties
from pbem.store.tables import Player, Ruling, RulingKind


@dataclass(frozen=True)
class Row:
    line: Line
    player: Player
    move: int
    """The direction of the player's zone: -1 for promotion, 1 for relegation, 0 for neither."""

    @property
    def note(self) -> str:
        if self.line.entry.out:
            return _("out, results struck") if self.line.entry.struck else _("out")
        return {-1: _("going up"), 1: _("going down")}.get(self.move, "")


@dataclass(frozen=True)
class LeagueTable:
    division: DivisionResults
    rows: list[Row]
    ties: list[str]

    @classmethod
    def of(cls, division: DivisionResults, up: int = 0, down: int = 0) -> "LeagueTable":
        """Return the table, with that many players marked as going up, and down."""
        lines = division.standings()
        out = {line.entry.player_id for line in lines if line.entry.out}
        moves = movers_in([line.entry.player_id for line in lines], out, up, down)
        rows = [
            Row(line, division.players[line.entry.id], moves.get(line.entry.player_id, 0))
            for line in lines
        ]
        begun = any(line.matches for line in lines) or division.season.ended_at
        return cls(division, rows, [_tie_text(division, tie) for tie in ties(lines) if begun])


def points_text(points: float) -> str:
    """Return points with a half as a fraction, such as `2½`."""
    whole, half = divmod(round(2 * points), 2)
    return f"{whole or ''}½" if half else str(whole)


def _tie_text(division: DivisionResults, tie: Tie) -> str:
    words = {
        "upper": division.players[tie.upper.entry.id].name,
        "lower": division.players[tie.lower.entry.id].name,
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


def ruling_text(session: Session, ruling: Ruling) -> str:
    def name(player_id: int) -> str:
        return session.get_one(Player, player_id).name

    details = ruling.details
    seated = [name(player_id) for player_id in details.get("table", [])]
    words: dict[str, str] = {
        role: name(details[role]) for role in ("player", "substitute") if role in details
    }
    words |= {"organiser": name(ruling.organiser_id), "table": listed(seated)}
    match ruling.kind:
        case RulingKind.EXTEND:
            return ngettext(
                "%(organiser)s gave %(player)s %(num)d more day in the match of %(table)s.",
                "%(organiser)s gave %(player)s %(num)d more days in the match of %(table)s.",
                details["days"],
                **words,
            )
        case RulingKind.REPLACE:
            return _("%(organiser)s replaced %(player)s with %(substitute)s.", **words)
        case RulingKind.RESTORE:
            return _(
                "%(organiser)s gave %(player)s the seat back in the match of %(table)s.", **words
            )
        case RulingKind.SET_RESULT:
            order = sorted(zip(details["places"], seated, strict=True))
            result = ", ".join(f"{place}. {who}" for place, who in order)
            return _("%(organiser)s set a result: %(result)s.", result=result, **words)
        case RulingKind.UNDO:
            return _("%(organiser)s undid the result that was set for %(table)s.", **words)
    return _("%(organiser)s ruled that the match of %(table)s is played anew.", **words)
