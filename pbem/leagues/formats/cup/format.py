"""A cup: the best of each table go through, until one table is left."""

from typing import Any

from pbem.db.tables import Entry, Fixture, FixtureStatus, IncidentKind
from pbem.drawing.scene import Scene
from pbem.language import N_, _, listed
from pbem.leagues.formats.contract import Field, Format, Outlook, Pairing
from pbem.leagues.formats.cup.bracket import Bracket, Table, bracket_of, plan, round_name
from pbem.leagues.formats.cup.picture import bracket_picture
from pbem.leagues.standings import Line, standings
from pbem.leagues.terms import SeasonTerms


class Cup(Format):
    key = "cup"
    title = N_("Cup")
    gist = N_("Whoever wins goes through to the next round, until the final.")
    invitation = N_("%(name)s invites you to a %(game)s cup")
    can_be_cut_short = False
    default_seasons = 1
    most_players = 512

    def next_fixtures(self, field: Field) -> list[Pairing]:
        return [table.wanted for table in _tables(bracket_of(field)) if table.wanted]

    def standings(self, field: Field) -> list[Line]:
        bracket, lines = bracket_of(field), standings(field.entries, field.fixtures)
        (final,), furthest = bracket[-1], _furthest(bracket)

        def reach(line: Line) -> tuple[int, int]:
            table, player = furthest[line.entry.id], line.entry.id
            return -table.round, table.order.index(player) if table is final and table.order else 0

        lines.sort(key=lambda line: (reach(line), line.entry.id))
        first_with: dict[tuple[int, int], int] = {}
        for number, line in enumerate(lines, 1):
            line.place = first_with.setdefault(reach(line), number)
        return lines

    def champions(self, field: Field) -> list[Entry]:
        (final,) = bracket_of(field)[-1]
        left = {
            player
            for one in final.fixtures
            for player, how in one.gone.items()
            if how == IncidentKind.WITHDRAWN and not one.set_places
        }
        return [one for one in field.entries if one.id in final.winners and str(one.id) not in left]

    def is_eliminated(self, field: Field, entry_id: int) -> bool:
        table = _furthest(bracket_of(field))[entry_id]
        return table.order is not None and entry_id not in table.winners

    def depends_on(self, field: Field, fixture: Fixture) -> list[Fixture]:
        reached: set[Table] = set()
        later: list[Fixture] = []
        for table in _tables(bracket_of(field)):
            ids = [one.id for one in table.fixtures]
            if fixture.id in ids or reached.intersection(table.feeders):
                reached.add(table)
                start = ids.index(fixture.id) + 1 if fixture.id in ids else 0
                later += table.fixtures[start:]
        return later

    def outdated(self, field: Field) -> list[Fixture]:
        needed = {one.id for table in _tables(bracket_of(field)) for one in table.fixtures}
        return [f for f in field.fixtures if f.id not in needed and f.status != FixtureStatus.VOID]

    def outlook(self, terms: SeasonTerms, players: int) -> Outlook:
        rounds = len(plan(players, terms.seats_per_match, terms.fewest_seats))
        return Outlook(1, rounds, rounds)

    def waves_ahead(self, field: Field) -> int:
        unsettled = [tables for tables in bracket_of(field) if not all(t.order for t in tables)]
        return max(0, len(unsettled) - 1)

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

    def news(self, field: Field) -> dict[int, str]:
        def key(player: int, table: Table) -> str:
            if table.order:
                return "won" if player in table.winners else "over"
            return f"{table.round}:{[one.id for one in table.fixtures]}"

        return {
            player: key(player, table) for player, table in _furthest(bracket_of(field)).items()
        }

    def progress(self, field: Field, entry_id: int) -> tuple[str, str]:
        bracket = bracket_of(field)
        table = _furthest(bracket)[entry_id]
        names = _names(field, bracket)[table]
        others = [names[one] for one in table.players if one and one != entry_id]
        words = {"round": round_name(bracket, table.round), "names": others and listed(others)}
        if entry_id in table.winners:
            return _("You have won the cup!"), ""
        if table.order:
            through = listed(names[player] for player in table.winners)
            text = _(
                "%(round)s, ahead of you: %(ahead)s. Thank you for playing!", ahead=through, **words
            )
            if any(_ended_level(replay) for replay in table.fixtures[1:]):
                text = _("The replay was level too, so the draw has decided.") + " " + text
            return _("You are out of the cup"), text
        if len(table.fixtures) > 1 and entry_id in table.fixtures[1].entries:
            text = _("%(round)s: your match was level, so you play once more.", **words)
            return _("A replay"), text
        if len(table.fixtures) > 1:
            text = _("%(round)s: others were level, and play once more.", **words)
            first = table.fixtures[0]
            place = dict(zip(first.entries, first.result or (), strict=True))
            is_through = place[entry_id] < place[table.fixtures[1].entries[0]]
            return _("You are through") if is_through else _("You are out of the cup"), text
        if None in table.players:
            text = _("%(round)s: you are in. We tell you whom you meet once we know.", **words)
            has_played = any(entry_id in one.players and one.fixtures for one in table.feeders)
            return _("You are through") if has_played else _("You have a bye"), text
        return _("%(round)s: you meet %(names)s", **words), _("Your match starts now.")

    def picture(self, field: Field, entry_id: int | None) -> tuple[Scene, list[str]]:
        names = _names(field, bracket := bracket_of(field))
        words = [
            f"{round_name(bracket, table.round)}: {_table_text(names[table], table, bracket[-1])}"
            for table in _tables(bracket)
            if any(table.players)
        ]
        return bracket_picture(bracket, names, entry_id), words

    def as_json(self, field: Field) -> dict[str, Any]:
        def matches(table: Table) -> list[dict[str, Any]]:
            known = [field.names[player] for player in table.players if player]
            return [
                {
                    "id": one.match_id,
                    "seats": field.seated[one.id],
                    "places": one.result,
                    **({"ruling": field.rulings[one.id]} if one.id in field.rulings else {}),
                }
                for one in table.fixtures
            ] or [{"id": None, "seats": known, "places": [1] if table.order else None}]

        return {
            "rounds": [
                {"matches": [match for table in tables for match in matches(table)]}
                for tables in (bracket_of(field) if field.entries else ())
            ]
        }


def _tables(bracket: Bracket) -> list[Table]:
    return [table for tables in bracket for table in tables]


def _furthest(bracket: Bracket) -> dict[int, Table]:
    """Return the last table that each player has reached."""
    return {player: table for table in _tables(bracket) for player in table.players if player}


def _names(field: Field, bracket: Bracket) -> dict[Table, dict[int, str]]:
    """Return who sits or sat at each table, with a mark on whoever has left."""
    out, names = {entry.id for entry in field.entries if entry.out}, {}
    for table in _tables(bracket):
        sitting = {player: field.names[player] for player in table.players if player}
        for fixture in table.fixtures:
            sitting.update(zip(fixture.entries, field.seated[fixture.id], strict=True))
        names[table] = {
            player: _("%(name)s (gone)", name=name) if player in out else name
            for player, name in sitting.items()
        }
    return names


def _ended_level(fixture: Fixture) -> bool:
    return len(set(fixture.result or ())) == 1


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
    is_ruled = any(one.set_places for one in table.fixtures)
    return text + " " + _("The organiser has set this result.") if is_ruled else text
