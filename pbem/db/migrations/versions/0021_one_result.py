"""Results that are worked out from matches and rulings, in place of the fixtures' copies"""

from collections import defaultdict
from itertools import permutations, takewhile
from statistics import fmean
from typing import Any

import sqlalchemy as sa
from alembic import op
from openskill.models import PlackettLuce

revision = "0021"
down_revision = "0020"

_MODEL = PlackettLuce()
_ATTENDANCE = sa.text(
    "SELECT seat.id, COUNT(*), COUNT(*) FILTER (WHERE outcome = 'missed' "
    "AND COALESCE(sealed_via, 'timeout') = 'timeout') "
    "FROM seat JOIN turn ON turn.seat_id = seat.id JOIN match ON match.id = seat.match_id "
    "WHERE places_absent_last AND seat.misses > 0 AND leave_order IS NULL "
    "AND turn.number >= first_own_turn AND outcome IN ('played', 'missed') GROUP BY seat.id"
)
_NEVER_MOVED = sa.text(
    "SELECT id FROM seat WHERE leave_order IS NULL "
    "AND match_id IN (SELECT match_id FROM incident WHERE kind = 'last_day') "
    "AND NOT EXISTS (SELECT 1 FROM turn WHERE seat_id = seat.id AND begun)"
)


def upgrade() -> None:
    _add_columns()
    old = _Stored()
    _link_rulings(old)
    _convert_entries(old)
    _convert_fixtures(old)
    _rate_again(old)
    # The places of a match that a ruling has ended are the ruling's.
    op.execute(
        "UPDATE seat SET place = NULL "
        "WHERE match_id IN (SELECT match_id FROM incident WHERE kind = 'ruled')"
    )
    ended = "season_id IN (SELECT id FROM season WHERE ended_at IS NOT NULL)"
    op.execute(f"UPDATE division SET ended_under_old_rules = TRUE WHERE {ended}")
    # The sweep notes everyone's rung, so that the next change can be told.
    op.execute(
        "UPDATE division SET due_at = (SELECT started_at FROM season WHERE id = season_id) "
        "WHERE due_at IS NOT NULL AND NOT finished"
    )
    _drop_columns()


def _add_columns() -> None:
    columns: list[tuple[str, str, Any, Any]] = [
        ("league", "start_changes", sa.Integer(), "0"),
        ("division", "ended_under_old_rules", sa.Boolean(), sa.false()),
        ("entry", "left_as", sa.String(), None),
        ("entry", "returned_by", sa.Integer(), None),
        ("entry", "now_told", sa.JSON(), "{}"),
        ("fixture", "given_away_by", sa.JSON(), "[]"),
        ("ruled_result", "ruling_id", sa.Integer(), None),
        ("rating", "place", sa.Integer(), "0"),
    ]
    for table, name, kind, default in columns:
        op.add_column(
            table, sa.Column(name, kind, nullable=default is None, server_default=default)
        )
    op.create_index(op.f("ix_rating_game_at"), "rating", ["game", "at"])


def _drop_columns() -> None:
    for table, names in {
        "entry": ("left", "carried", "out", "struck", "told"),
        "fixture": ("status", "gone", "places", "set_places", "misses"),
        "ruled_result": ("reason", "places", "before"),
    }.items():
        for name in names:
            op.drop_column(table, name)
    op.alter_column("entry", "now_told", new_column_name="told")
    for table, name in (("entry", "returned_by"), ("ruled_result", "ruling_id")):
        with op.batch_alter_table(table) as batch:
            batch.create_foreign_key(op.f(f"fk_{table}_{name}"), "ruling", [name], ["id"])


class _Stored:
    """The leagues' rows as they were, each table's by id."""

    def __init__(self) -> None:
        found = sa.MetaData()
        found.reflect(op.get_bind())
        self.tables = found.tables
        self.seasons, self.divisions = self.rows("season"), self.rows("division")
        self.entries, self.fixtures = self.rows("entry"), self.rows("fixture")
        self.rulings, self.ruled = self.rows("ruling"), self.rows("ruled_result")
        match = self.tables["match"].c
        self.matches = self.rows("match", match.id, match.league_id, match.ended_at)
        self.ruling_of: dict[int, Any] = {}

    def rows(self, name: str, *columns: Any) -> dict[Any, Any]:
        table = self.tables[name]
        wanted = sa.select(*columns or table.c).order_by(table.c.id)
        return {row.id: row for row in op.get_bind().execute(wanted)}

    def season_of(self, row: Any) -> Any:
        return self.seasons[self.divisions[row.division_id].season_id]

    def change(self, name: str, changes: list[dict[str, Any]]) -> None:
        """Store the values in each dict. Its `row` is the row's id."""
        table = self.tables[name]
        if changes:
            op.get_bind().execute(table.update().where(table.c.id == sa.bindparam("row")), changes)


def _link_rulings(old: _Stored) -> None:
    """A result had a copy of its ruling's reason and places. Find that ruling by them."""
    by_league = defaultdict(list)
    for ruling in old.rulings.values():
        by_league[ruling.league_id].append(ruling)
    for row in old.ruled.values():
        own = (
            old.matches[row.match_id]
            if row.match_id
            else old.season_of(old.fixtures[row.fixture_id])
        )

        def fit(ruling: Any, row: Any = row) -> tuple[bool, bool, bool, int]:
            is_of_its_kind = ruling.kind in {"replay": ("replay", "undo")}.get(
                row.kind, (row.kind,)
            )
            is_about_it = is_of_its_kind and ruling.details.get("match") == row.match_id
            return ruling.reason == row.reason, is_about_it, ruling.kind != "undo", ruling.id

        if row.kind == "set_result":
            could_be = [
                r for r in by_league[own.league_id] if r.details.get("places") == row.places
            ]
        else:
            could_be = [r for r in by_league[own.league_id] if r.reason == row.reason]
        old.ruling_of[row.id] = max(could_be, key=fit, default=None)


def _convert_entries(old: _Stored) -> None:
    returned_by, replaced = _returns(old), defaultdict(list)
    for row in old.ruled.values():
        ruling = old.ruling_of[row.id]
        if (
            row.kind == "replay"
            and row.match_id
            and row.fixture_id
            and ruling
            and ruling.kind == "undo"
        ):
            for entry_id in old.fixtures[row.fixture_id].entries:
                replaced[entry_id].append(row.match_id)
    members = old.rows("member").values()
    removed = {(one.league_id, one.player_id) for one in members if one.state == "removed"}
    changes = []
    for entry in old.entries.values():
        is_removed = (old.season_of(entry).league_id, entry.player_id) in removed
        # A forfeit in a match that an undoing has replaced counted only if it was carried.
        not_carried = [match_id for match_id in replaced[entry.id] if match_id not in entry.carried]
        news = {"news": entry.told} if entry.told else {}
        changes.append(
            {
                "row": entry.id,
                "left_as": ("removed" if is_removed else "withdrawn") if entry.left else None,
                "excused": [*entry.excused, *not_carried],
                "returned_by": returned_by.get(entry.id),
                "now_told": {"out": bool(entry.out), "struck": bool(entry.struck), **news},
            }
        )
    old.change("entry", changes)
    links = [{"row": row, "ruling_id": one and one.id} for row, one in old.ruling_of.items()]
    old.change("ruled_result", links)


def _returns(old: _Stored) -> dict[int, int]:
    """Return the set result that has put each entry back in, from the walkovers that it kept."""
    found: dict[int, tuple[Any, Any]] = {}
    for row in (row for row in old.ruled.values() if row.before and old.ruling_of[row.id]):
        for number, was in row.before.items():
            entry, earlier = old.entries[int(number)], found.get(int(number))
            is_a_copy = earlier and earlier[1] == was and not _struck_walkovers(old, row, was)
            if not (entry.out or is_a_copy) and entry.player_id == was["player"]:
                found[entry.id] = row, was
    for row, was in found.values():
        for replay in _struck_walkovers(old, row, was):
            old.ruling_of[replay.id] = old.ruling_of[row.id]
    return {entry_id: old.ruling_of[row.id].id for entry_id, (row, _was) in found.items()}


def _struck_walkovers(old: _Stored, row: Any, was: dict[str, Any]) -> list[Any]:
    kept = {(int(fixture_id), one["match_id"]) for fixture_id, one in was["walkovers"].items()}
    later = (one for one in old.ruled.values() if one.id > row.id)
    caused = takewhile(lambda one: (one.kind, one.reason) == ("replay", row.reason), later)
    return [one for one in caused if (one.fixture_id, one.match_id) in kept]


def _decided_at(old: _Stored, fixture: Any) -> Any:
    if fixture.status not in ("done", "void"):
        return None
    season, match = old.season_of(fixture), old.matches.get(fixture.match_id)
    return fixture.decided_at or (match and match.ended_at) or season.ended_at or season.started_at


def _convert_fixtures(old: _Stored) -> None:
    changes = []
    for row in old.fixtures.values():
        at, match = _decided_at(old, row), old.matches.get(row.match_id)
        is_walkover = row.places and not match
        changes.append(
            {
                "row": row.id,
                "decided_at": None if match and match.ended_at == at else at,
                "given_away_by": [int(entry) for entry in row.gone] if is_walkover else [],
            }
        )
    old.change("fixture", changes)


def _rate_again(old: _Stored) -> None:
    """Rate each result that was played or set, but none that is struck or that nobody played."""
    seat = old.tables["seat"].c
    seats: dict[str, dict[int, Any]] = defaultdict(dict)
    for one in old.rows("seat", seat.id, seat.match_id, seat.number, seat.player_id).values():
        seats[one.match_id][one.number] = one
    attendance = {row[0]: row[1:] for row in op.get_bind().execute(_ATTENDANCE)}
    # These count like someone who has missed every turn of many.
    attendance |= dict.fromkeys(op.get_bind().scalars(_NEVER_MOVED), (3, 3))
    done = (row for row in old.fixtures.values() if row.set_places or (row.places and row.match_id))
    latest: dict[tuple[str, int], dict[str, Any]] = {}
    rows = []
    for fixture in sorted(done, key=lambda row: (_decided_at(old, row), row.id)):
        places = _places_to_rate(old, fixture, seats[fixture.match_id], attendance)
        game, at = old.season_of(fixture).terms["game"], _decided_at(old, fixture)
        start = {"mu": _MODEL.mu, "sigma": _MODEL.sigma, "matches": 0}
        before = [latest.get((game, player), dict(start)) for player in places]
        after = _skills_after(before, list(places.values())) if places else []
        for (player, place), was, skill in zip(places.items(), before, after, strict=True):
            was["newest"] = False
            own = {"player_id": player, "place": place, "matches": was["matches"] + 1}
            shared = {"game": game, "fixture_id": fixture.id, "at": at, "newest": True}
            latest[game, player] = own | shared | skill
            rows.append(latest[game, player])
    op.execute("DELETE FROM rating")
    if rows:
        op.get_bind().execute(old.tables["rating"].insert(), rows)


def _places_to_rate(
    old: _Stored, fixture: Any, seats: dict[int, Any], attendance: dict[int, Any]
) -> dict[int, int]:
    places, has_been_played = {}, bool(fixture.set_places)
    is_won_on_time = "forfeited" in fixture.gone.values()
    for number, place in enumerate(fixture.set_places or fixture.places, 1):
        entry, seat = old.entries[fixture.entries[number - 1]], seats.get(number)
        player = seat.player_id if seat else fixture.played_by.get(str(entry.id), entry.player_id)
        if player and not entry.struck:
            places[player] = place
            turns, missed = attendance.get(seat.id if seat else 0, (1, 0))
            is_absent = (missed >= 3 and 3 * missed > turns) or (is_won_on_time and missed == turns)
            gave_up = fixture.gone.get(str(entry.id)) in ("forfeited", "withdrawn")
            has_been_played |= not (is_absent or gave_up)
    return places if len(places) > 1 and has_been_played else {}


def _skills_after(before: list[dict[str, Any]], places: list[int]) -> list[dict[str, float]]:
    teams, seats = [[_MODEL.rating(one["mu"], one["sigma"])] for one in before], range(len(places))
    orders = (o for o in permutations(seats) if [places[seat] for seat in o] == sorted(places))
    outcomes = [_MODEL.rate(teams, ranks=[order.index(seat) for seat in seats]) for order in orders]
    return [
        {"mu": fmean(new.mu for (new,) in own), "sigma": fmean(new.sigma for (new,) in own)}
        for own in zip(*outcomes, strict=True)
    ]
