"""The rules and the words of a cup."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pbem.drawing.scene import Scene
from pbem.errors import RefusedError
from pbem.language import N_, _, listed
from pbem.leagues.division import DivisionContext
from pbem.leagues.formats.contract import Change, Format, Outlook, Pairing, Progress, fixture_data
from pbem.leagues.formats.cup.bracket import Bracket, Table, bracket_of, plan, round_name
from pbem.leagues.formats.cup.chart import Chart, columns_of
from pbem.leagues.formats.cup.picture import bracket_picture
from pbem.leagues.results import Result, Status
from pbem.leagues.standings import Line, standings
from pbem.leagues.terms import SeasonTerms

if TYPE_CHECKING:
    from pbem.leagues.context import LeagueContext


class Cup(Format):
    key = "cup"
    title = N_("Cup")
    gist = N_("Whoever wins goes through to the next round, until the final.")
    invitation = N_("%(name)s invites you to a %(game)s cup")
    noun = season_noun = N_("cup")
    forfeits_rule = ""  # The first is enough.
    default_seasons = 1
    most_players = 512

    def allow_last_day(self) -> None:
        raise RefusedError(_("A cup is played to its final, so it has no last day."))

    def next_fixtures(self, division: DivisionContext) -> list[Pairing]:
        return [table.wanted for table in _tables(bracket_of(division)) if table.wanted]

    def standings(self, division: DivisionContext) -> list[Line]:
        bracket, lines = (
            bracket_of(division),
            standings(division.entries.values(), division.fixtures),
        )
        (final,), furthest = bracket[-1], _furthest(bracket)

        def reach(line: Line) -> tuple[int, int]:
            table, player = furthest[line.entry.id], line.entry.id
            return -table.round, table.order.index(player) if table is final and table.order else 0

        lines.sort(key=lambda line: (reach(line), line.entry.id))
        first_with: dict[tuple[int, int], int] = {}
        for number, line in enumerate(lines, 1):
            line.place = first_with.setdefault(reach(line), number)
        return lines

    def position(self, division: DivisionContext, entry_id: int) -> str:
        bracket = bracket_of(division)
        table = _furthest(bracket)[entry_id]
        others = [
            division.entries[one].player_id for one in table.players if one and one != entry_id
        ]
        names = division.league.names(others)  # The division would load everyone's.
        words = {
            "round": round_name(bracket, table.round),
            "names": listed(names[one] for one in others),
        }
        if table.order:
            has_won = entry_id in table.winners
            return _("%(round)s: won", **words) if has_won else _("%(round)s: lost", **words)
        if None in table.players:
            return _("%(round)s, against someone not yet known", **words)
        return _("%(round)s against %(names)s", **words)

    def contenders(self, division: DivisionContext) -> list[int]:
        (final,) = bracket_of(division)[-1]
        left = {player for one in final.fixtures if not one.is_set for player in one.withdrawn}
        return [player for player in final.winners if player not in left]

    def deciding_fixtures(self, division: DivisionContext, entry_id: int) -> list[Result]:
        (final,) = bracket_of(division)[-1]
        return [one for one in final.fixtures if entry_id in one.entries][-1:]

    def is_eliminated(self, division: DivisionContext, entry_id: int) -> bool:
        table = _furthest(bracket_of(division))[entry_id]
        return table.order is not None and entry_id not in table.winners

    def depends_on(self, division: DivisionContext, fixture: Result) -> list[Result]:
        reached: set[Table] = set()
        later: list[Result] = []
        for table in _tables(bracket_of(division)):
            ids = [one.id for one in table.fixtures]
            if fixture.id in ids or reached.intersection(table.feeders):
                reached.add(table)
                start = ids.index(fixture.id) + 1 if fixture.id in ids else 0
                later += table.fixtures[start:]
        return later

    def outdated(self, division: DivisionContext) -> list[Result]:
        needed = {one.id for table in _tables(bracket_of(division)) for one in table.fixtures}
        return [f for f in division.fixtures if f.id not in needed and f.status != Status.VOID]

    def outlook(self, terms: SeasonTerms, players: int) -> Outlook:
        rounds = len(plan(players, terms.seats_per_match, terms.fewest_seats))
        return Outlook(1, rounds, rounds)

    def rules(self, terms: SeasonTerms) -> list[str]:
        if terms.seats_per_match < 4:
            through = _("The winner of each match goes through.")
        else:
            through = _(
                "The best two of each table go through. In a round with a table of two, "
                "only the winners do."
            )
        if terms.fewest_seats > 2:
            through += " " + _("More do if the next round would have too few for a table.")
        return [
            through + " " + _("The draw goes by rating, so that the strongest meet last."),
            _(
                "If that is level, those who are level play once more, with the seats reversed. "
                "If it is level again, whoever was higher in the draw goes through."
            ),
            _("If you leave, your opponent goes through."),
        ]

    def statuses(self, division: DivisionContext) -> dict[int, tuple[str, int | None]]:
        def key(player: int, table: Table) -> str:
            if table.order:
                return "won" if player in table.winners else "over"
            return f"{table.round}:{[one.id for one in table.fixtures]}"

        furthest = _furthest(bracket_of(division))
        return {player: (key(player, table), None) for player, table in furthest.items()}

    def end_rule(self, league: LeagueContext, terms: SeasonTerms, limit: str, left: int) -> str:
        if left:
            return super().end_rule(league, terms, limit, left)
        return _("The cup ends with its final.")

    def season_title(self, league: LeagueContext, number: int) -> str:
        return _("Cup %(number)d", number=number) if league.terms.seasons != 1 else ""

    def final_heading(self, division: DivisionContext) -> str:
        if winner := division.champion():
            return _("%(name)s wins the cup", name=division.name(winner.id))
        return _("The cup has no winner")

    def fixture_title(self, division: DivisionContext, fixture: Result) -> str:
        terms, number = division.terms, int(fixture.slot.partition("/")[0])
        rounds = plan(len(division.entries), terms.seats_per_match, terms.fewest_seats)
        return round_name([one.tables for one in rounds], number)

    def progress(
        self, division: DivisionContext, entry_id: int, change: Change | None = None
    ) -> Progress:
        bracket = bracket_of(division)
        table = _furthest(bracket)[entry_id]
        names = _names(division, bracket)[table]
        others = [names[one] for one in table.players if one and one != entry_id]
        words = {"round": round_name(bracket, table.round), "names": others and listed(others)}
        if entry_id in table.winners:
            return Progress(self.final_heading(division))
        if table.order:
            through = listed(names[player] for player in table.winners)
            text = _(
                "%(round)s, ahead of you: %(ahead)s. Thank you for playing!", ahead=through, **words
            )
            if any(_ended_level(replay) for replay in table.fixtures[1:]):
                text = _("The replay was level too, so the draw has decided.") + " " + text
            return Progress(_("You are out of the cup"), text)
        if len(table.fixtures) > 1 and entry_id in table.fixtures[1].entries:
            text = _("%(round)s: your match was level, so you play once more.", **words)
            return Progress(_("A replay"), text)
        if len(table.fixtures) > 1:
            text = _("%(round)s: others were level, and play once more.", **words)
            first = table.fixtures[0]
            place = dict(zip(first.entries, first.places or (), strict=True))
            is_through = place[entry_id] < place[table.fixtures[1].entries[0]]
            return Progress(
                _("You are through") if is_through else _("You are out of the cup"), text
            )
        if None in table.players:
            text = _("%(round)s: you are in. We tell you whom you meet once we know.", **words)
            has_played = any(entry_id in one.players and one.fixtures for one in table.feeders)
            return Progress(_("You are through") if has_played else _("You have a bye"), text)
        return Progress(_("%(round)s: you meet %(names)s", **words), _("Your match starts now."))

    def picture(self, division: DivisionContext, entry_id: int | None) -> tuple[Scene, list[str]]:
        chart = self.chart(division, entry_id)
        return bracket_picture(chart.columns), chart.words

    def chart(self, division: DivisionContext, entry_id: int | None) -> Chart:
        names = _names(division, bracket := bracket_of(division))
        words = [
            f"{round_name(bracket, table.round)}: {_table_text(names[table], table, bracket[-1])}"
            for table in _tables(bracket)
            if any(table.players)
        ]
        columns = columns_of(bracket, names, entry_id)
        return Chart(columns, words, sum(len(one.cells) for one in columns) == len(names))

    def as_json(self, divisions: list[DivisionContext]) -> dict[str, Any]:
        def matches(division: DivisionContext, table: Table) -> list[dict[str, Any]]:
            known = [division.name(player) for player in table.players if player]
            unplayed = {"id": None, "seats": known, "places": [1] if table.order else None}
            return [fixture_data(division, one) for one in table.fixtures] or [unplayed]

        return {
            "rounds": [
                {"matches": [match for table in tables for match in matches(division, table)]}
                for division in divisions
                for tables in bracket_of(division)
            ]
        }


def _tables(bracket: Bracket) -> list[Table]:
    return [table for tables in bracket for table in tables]


def _furthest(bracket: Bracket) -> dict[int, Table]:
    """Return the last table that each player has reached."""
    return {player: table for table in _tables(bracket) for player in table.players if player}


def _names(division: DivisionContext, bracket: Bracket) -> dict[Table, dict[int, str]]:
    """Return who sits or sat at each table, with a mark on whoever has left."""
    out, names = division.out, {}
    for table in _tables(bracket):
        sitting = {player: division.name(player) for player in table.players if player}
        for fixture in table.fixtures:
            sitting.update(zip(fixture.entries, division.names(fixture), strict=True))
        names[table] = {
            player: _("%(name)s (gone)", name=name) if player in out else name
            for player, name in sitting.items()
        }
    return names


def _ended_level(fixture: Result) -> bool:
    return len(set(fixture.places or ())) == 1


def _table_text(names: dict[int, str], table: Table, final: list[Table]) -> str:
    known = listed(names[player] for player in table.players if player)
    if table.is_bye:
        return _("%(name)s has a bye.", name=known)
    if None in table.players:
        return _("%(names)s so far.", names=known)
    if not table.order:
        again = [listed(names[one] for one in replay.entries) for replay in table.fixtures[1:]]
        return " ".join([f"{known}.", *(_("Replay: %(names)s.", names=one) for one in again)])
    words = {"names": known, "best": listed(names[player] for player in table.winners)}
    if table in final:
        text = _("%(names)s. First: %(best)s.", **words)
    else:
        text = _("%(names)s. Through: %(best)s.", **words)
    is_ruled = any(one.is_set for one in table.fixtures)
    return text + " " + _("The organiser has set this result.") if is_ruled else text
