"""A league's matches in words, and one player's: under way, to come and played."""

from collections.abc import Iterable
from dataclasses import dataclass

from pbem.language import _, listed
from pbem.leagues.division import DivisionContext
from pbem.leagues.results import Result, Status

_MOST_NAMED = 8


@dataclass(frozen=True)
class Schedule:
    """One entry's matches."""

    division: DivisionContext
    entry_id: int

    @property
    def running(self) -> list[Result]:
        return self._with(Status.RUNNING)

    @property
    def coming(self) -> list[Result]:
        return self._with(Status.WAITING)

    @property
    def played(self) -> list[Result]:
        return newest_results(self.division.fixtures_of(self.entry_id))

    def opponents(self, fixtures: list[Result]) -> str:
        """Return whom the entry meets in these, each once."""
        met = dict.fromkeys(one for fixture in fixtures for one in fixture.entries)
        names = [self.division.name(one) for one in met if one != self.entry_id]
        if more := names[_MOST_NAMED:]:
            names[_MOST_NAMED:] = [_("%(count)d more", count=len(more))]
        return listed(names)

    def _with(self, status: Status) -> list[Result]:
        return [one for one in self.division.fixtures_of(self.entry_id) if one.status == status]


def newest_results(fixtures: Iterable[Result]) -> list[Result]:
    played = (fixture for fixture in fixtures if fixture.places)
    return sorted(played, key=lambda one: (one.decided_at, one.id), reverse=True)


def fixture_text(division: DivisionContext, fixture: Result) -> str:
    """Return `Ada against Ben`, `Ada beat Ben`, or the like for a larger table."""
    names = division.names(fixture)
    if not fixture.places:
        is_pair = len(names) == 2
        return (
            _("%(one)s against %(other)s", one=names[0], other=names[1])
            if is_pair
            else listed(names)
        )
    ranked = sorted(zip(fixture.places, names, strict=True))
    if len(ranked) > 2:
        return ", ".join(f"{place}.\N{NO-BREAK SPACE}{name}" for place, name in ranked)
    (first, one), (second, other) = ranked
    if first == second:
        return _("%(one)s drew with %(other)s", one=one, other=other)
    return _("%(one)s beat %(other)s", one=one, other=other)


def fixture_notes(division: DivisionContext, fixture: Result) -> list[str]:
    """Return where a match belongs, and anything about it but a plain result."""
    how = {
        Status.WAITING: _("to come"),
        Status.RUNNING: _("running"),
        Status.DONE: "" if fixture.match_id else _("unplayed"),
        Status.VOID: _("does not count"),
    }[fixture.status]
    struck = [
        _("struck for %(name)s", name=division.name(one)) if fixture.entries[2:] else _("struck")
        for one in fixture.entries
        if fixture.places and one in division.struck
    ]
    title = division.format.fixture_title(division, fixture)
    return list(filter(None, (title, _("by ruling") if fixture.is_set else how, *struck)))
