"""A ladder: players challenge those a little above them, and share out their rungs by the result.

The order is never stored. It follows from who joined, won and sank when, so results that cross
in time, and rulings on old ones, always leave one player on each rung.
"""

from collections import Counter
from datetime import datetime, timedelta
from typing import Any

from pbem.db.tables import Entry
from pbem.language import N_, _, listed
from pbem.leagues.formats.contract import Field, Format, Pairing
from pbem.leagues.standings import Line, standings
from pbem.leagues.terms import SeasonTerms

_REACH = 3
"""How many rungs up a challenge can go."""
_MOST_MADE = 1
_MOST_TAKEN = 2
"""How many open challenges a player can have made, and have been given."""
_REST = timedelta(days=7)
"""After a match, before the same person can be challenged again."""
_IDLE_AFTER = timedelta(days=21)
_SINKS_EVERY = timedelta(days=7)
"""Counted from the warning, so that nobody sinks unwarned after an outage."""


class Ladder(Format):
    key = "ladder"
    title = N_("Ladder")
    gist = N_("Join at any time, challenge someone above you, and take their rung if you win.")
    invitation = N_("%(name)s invites you to a %(game)s ladder")
    takes_latecomers = True
    most_players = 512
    review_every = timedelta(days=1)

    def next_fixtures(self, field: Field) -> list[Pairing]:
        rungs = _Rungs(field)
        for player in rungs.order if field.volunteers else ():
            if player in field.volunteers and player not in (*field.away, *rungs.playing):
                # Whoever has nobody above to challenge gives someone below their chance.
                options = rungs.challenges(player) or rungs.challenges(player, downwards=True)
                if options:
                    return [min(options.items(), key=lambda one: rungs.last_met(player, one[0]))[1]]
        return []

    def standings(self, field: Field) -> list[Line]:
        lines = {line.entry.id: line for line in standings(field.entries, field.fixtures)}
        order = _Rungs(field).order
        for rung, player in enumerate(order, 1):
            lines[player].place = rung
        return [lines[player] for player in order]

    def is_over(self, field: Field) -> bool:
        return field.is_closed and not field.open_fixtures

    def seeding(self, by_rating: list[int], last_season: list[int]) -> list[int]:
        rungs = {player: rung for rung, player in enumerate(last_season)}
        return sorted(by_rating, key=lambda player: rungs.get(player, len(rungs)))

    def challenges(self, field: Field, entry_id: int) -> dict[int, Pairing]:
        return _Rungs(field).challenges(entry_id)

    def upkeep(self, field: Field) -> dict[int, dict[str, Any]]:
        rungs, now = _Rungs(field), field.now.isoformat()
        entries, changed = {entry.id: entry for entry in field.entries}, {}
        for player, below in zip(rungs.order, [*rungs.order[1:], None], strict=False):
            notes = entries[player].notes
            kept = {"sank": notes.get("sank", [])}
            if player in (*field.away, *rungs.playing) or not rungs.challenges(player):
                changed[player] = kept
            elif "idle_since" not in notes:
                changed[player] = kept | {"idle_since": now}
            elif "warned_at" not in notes:
                if below and _is_idle(field, entries[player]):
                    changed[player] = notes | {"warned_at": now}
            elif (
                _age(field, notes["warned_at"]) >= _SINKS_EVERY
                and below
                and not _is_idle(field, entries[below])
            ):
                changed[player] = notes | {"warned_at": now, "sank": [*kept["sank"], [now, below]]}
        return changed

    def outlook(self, terms: SeasonTerms, players: int) -> None:
        return None

    def rules(self, terms: SeasonTerms) -> list[str]:
        if terms.seats_per_match == 2:
            how = _(
                "Challenge someone up to %(rungs)d rungs above you. If you win, you swap rungs.",
                rungs=_REACH,
            )
        else:
            how = _(
                "Challenge someone up to %(rungs)d rungs above you, and neighbours fill the table. "
                "Then you all share out your rungs by place.",
                rungs=_REACH,
            )
        return [
            _("You start at the bottom.") + " " + how,
            _(
                "You make one challenge at a time, and take up to %(most)d. Nobody on vacation can "
                "be challenged, nor someone you have played in the last week.",
                most=min(_MOST_TAKEN, terms.at_once),
            ),
            _(
                "After three weeks without a match that you could have had, we warn you. "
                "Then you sink by a rung each week."
            ),
        ]

    def news(self, field: Field) -> dict[int, str]:
        matches: dict[int, list[int]] = {entry.id: [] for entry in field.entries}
        for fixture in field.open_fixtures:
            for player in fixture.entries:
                matches[player].append(fixture.id)
        return {
            # A warning that has lapsed is no news, so the key keeps to the last one.
            entry.id: f"{matches[entry.id]}|{entry.notes.get('warned_at') or _last_warning(entry)}"
            for entry in field.entries
        }

    def progress(self, field: Field, entry_id: int) -> tuple[str, str]:
        rungs = _Rungs(field)
        if entry_id not in rungs.order:
            return "", ""
        rung = rungs.order.index(entry_id) + 1
        heading = _("You are on rung %(rung)d", rung=rung)
        lines = []
        for fixture in (one for one in field.open_fixtures if entry_id in one.entries):
            others = listed(field.names[one] for one in fixture.entries if one != entry_id)
            if fixture.entries[0] == entry_id or fixture.slot:
                lines.append(_("You are playing %(names)s.", names=others))
            else:
                lines.append(
                    _("%(name)s has challenged you.", name=field.names[fixture.entries[0]])
                )
        notes = next(entry.notes for entry in field.entries if entry.id == entry_id)
        has_sunk = any(at == notes.get("warned_at") for at, _passed in notes.get("sank", ()))
        if has_sunk:
            heading = _("You have sunk to rung %(rung)d", rung=rung)
        if entry_id in field.away:
            lines.append(_("You can challenge someone after your vacation."))
        elif "warned_at" in notes and rung < len(rungs.order):
            if not has_sunk:
                heading = _("You are about to sink from rung %(rung)d", rung=rung)
            lines.append(
                _("You have not played for a while. Until you do, you can lose a rung each week.")
            )
        elif rungs.challenges(entry_id):
            lines.append(_("You can challenge someone now."))
        return heading, " ".join(lines)

    def as_json(self, field: Field) -> dict[str, Any]:
        return {
            "standings": [
                {"name": field.names[line.entry.id], "points": line.points, "place": line.place}
                for line in self.standings(field)
            ]
        }


class _Rungs:
    """The order of those who are in, and who has room for a match."""

    def __init__(self, field: Field) -> None:
        self._field = field
        out = {entry.id for entry in field.entries if entry.out}
        self.order = [player for player in _order(field) if player not in out]
        self._made, self._taken = Counter[int](), Counter[int]()
        for fixture in field.open_fixtures:
            staying = [one for one in fixture.entries if str(one) not in fixture.gone]
            self._made.update(one for one in staying if one == fixture.entries[0])
            self._taken.update(one for one in staying if one != fixture.entries[0])
        self.playing = {*self._made, *self._taken}
        self._met = {
            (one, other): fixture.decided_at or field.now
            for fixture in sorted(field.fixtures, key=lambda one: one.decided_at or field.now)
            for one in fixture.entries
            for other in fixture.entries
        }

    def last_met(self, player: int, other: int) -> datetime:
        return self._met.get((player, other), datetime.min.replace(tzinfo=self._field.now.tzinfo))

    def challenges(self, player: int, downwards: bool = False) -> dict[int, Pairing]:
        field = self._field
        can_make = self._is_free(player) and self._made[player] < _MOST_MADE
        if field.is_closed or player not in self.order or not can_make:
            return {}
        own = self.order.index(player)
        near = (
            self.order[own + 1 : own + 1 + _REACH]
            if downwards
            else self.order[max(0, own - _REACH) : own]
        )
        tables = {
            other: self._table(player, other)
            for other in near
            if self._has_room(other) and self.last_met(player, other) <= field.now - _REST
        }
        # The slot marks a match whose mail must not say "X has challenged you".
        slot = "shared" if downwards or field.terms.seats_per_match > 2 else ""
        fewest = field.terms.fewest_seats
        return {
            other: Pairing(table, slot) for other, table in tables.items() if len(table) >= fewest
        }

    def _table(self, player: int, other: int) -> list[int]:
        """Return those two, and the neighbours who fill the other seats."""
        seats = self._field.terms.seats_per_match
        ends = sorted(map(self.order.index, (player, other)))
        near = range(max(0, ends[0] - seats), min(len(self.order), ends[1] + seats + 1))
        nearest = (self.order[n] for n in sorted(near, key=lambda n: abs(2 * n - sum(ends))))
        free = (one for one in nearest if one not in (player, other) and self._has_room(one))
        return [player, other, *free][:seats]

    def _has_room(self, player: int) -> bool:
        return self._is_free(player) and self._taken[player] < _MOST_TAKEN

    def _is_free(self, player: int) -> bool:
        """Return whether a match of theirs would start at once, and not wait for them."""
        matches = self._made[player] + self._taken[player]
        return player not in self._field.away and matches < self._field.terms.at_once


def _order(field: Field) -> list[int]:
    """Return the rungs by replaying all events. Each ranks some players, or puts one last."""
    events: list[tuple[datetime, dict[int, int]]] = []
    for entry in field.entries:
        events += [(datetime.fromisoformat(at), {entry.id: 0}) for at in entry.joined_at]
    for fixture in field.fixtures:
        if fixture.result:
            places = dict(zip(fixture.entries, fixture.result, strict=True))
            events.append((fixture.decided_at or field.now, places))
    for entry in field.entries:
        sank = entry.notes.get("sank", ())
        events += [(datetime.fromisoformat(at), {passed: 1, entry.id: 2}) for at, passed in sank]
    order = [entry.id for entry in field.entries]
    for _at, places in sorted(events, key=lambda event: event[0]):
        rungs = sorted(map(order.index, places))
        if len(rungs) == 1:
            order.append(order.pop(rungs[0]))
        else:
            ranked = sorted((order[rung] for rung in rungs), key=places.__getitem__)
            for rung, player in zip(rungs, ranked, strict=True):
                order[rung] = player
    return order


def _is_idle(field: Field, entry: Entry) -> bool:
    return "idle_since" in entry.notes and _age(field, entry.notes["idle_since"]) >= _IDLE_AFTER


def _age(field: Field, moment: str) -> timedelta:
    return field.now - datetime.fromisoformat(moment)


def _last_warning(entry: Entry) -> str:
    return (entry.told or "").partition("|")[2]
