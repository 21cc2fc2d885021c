"""A division's table, as pages and mails show it."""

from dataclasses import dataclass

from pbem.db.tables import Player
from pbem.language import _, listed
from pbem.leagues.division import DivisionContext
from pbem.leagues.formats.contract import Mark
from pbem.leagues.standings import Line


@dataclass(frozen=True)
class Row:
    line: Line
    player: Player
    name: str
    mark: str
    """The name of its style, such as `up`."""
    notes: list[str]


@dataclass(frozen=True)
class LeagueTable:
    division: DivisionContext
    rows: list[Row]
    remarks: list[str]
    """What explains its order."""

    @classmethod
    def of(cls, division: DivisionContext) -> "LeagueTable":
        lines = division.standings()
        marks = division.format.marks(division, lines)
        rows = [_row(division, line, marks.get(line.entry.id, Mark())) for line in lines]
        return cls(division, rows, division.format.remarks(division, lines))

    @property
    def danger(self) -> str:
        """What "in danger" means, if anyone is."""
        if not any(row.mark == "at_risk" for row in self.rows):
            return ""
        return _(
            "“In danger” means: goes down by one division if this one would otherwise be too large."
        )


def title_remark(division: DivisionContext) -> str:
    """Return why whoever came first in an ended season's top division has no title, if so."""
    first = next((line.entry for line in division.standings()), None)
    if first is None or division.row.level > 1 or first is division.champion():
        return ""
    if first.id in division.out:
        return _("%(name)s is out, and so gets no title.", name=division.name(first.id))
    return _("%(name)s did not play for the title, and so gets none.", name=division.name(first.id))


def _row(division: DivisionContext, line: Line, mark: Mark) -> Row:
    entry, notes = line.entry, [mark.text] if mark.text else []
    if entry.id in division.out:
        notes.append(_("out, results struck") if line.is_struck else _("out"))
    if earlier := division.earlier_names(entry):
        notes.append(_("in place of %(names)s", names=listed(earlier)))
    return Row(line, division.player(entry.id), division.name(entry.id), mark.name, notes)
