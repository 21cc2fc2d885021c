"""Named divisions, organisers who accept, and the facts behind results and who is out"""

from collections import defaultdict
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"
_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    _add_columns()
    _add_ruled_results()
    found = sa.MetaData()
    found.reflect(op.get_bind())
    _note_substitutes(found.tables)
    _note_why_out(found.tables)
    for league_id in sorted({row.league_id for row in _rows(found.tables["ruling"])}):
        _note_ruled_results(found.tables, league_id)
    _note_leads(found.tables)
    with op.batch_alter_table("entry") as entry:
        entry.drop_column("forfeits")


def _add_columns() -> None:
    columns: list[tuple[str, str, Any, Any]] = [
        ("league", "division_names", sa.JSON(), "[]"),
        ("organiser", "accepted", sa.Boolean(), sa.true()),
        ("organiser", "leads", sa.Boolean(), sa.true()),
        ("organiser", "typed_address", sa.String(), None),
        ("member", "next_level", sa.Integer(), None),
        ("member", "invited_at", _TIME, None),
        ("member", "answered_at", _TIME, None),
        ("season", "places_absent_last", sa.Boolean(), sa.false()),
        ("division", "name", sa.String(), ""),
        ("division", "at_risk", sa.Integer(), "0"),
        ("entry", "arrival", sa.String(), None),
        ("entry", "left", sa.Boolean(), sa.false()),
        ("entry", "excused", sa.JSON(), "[]"),
        ("entry", "carried", sa.JSON(), "[]"),
        ("fixture", "played_by", sa.JSON(), "{}"),
        ("match", "places_absent_last", sa.Boolean(), sa.false()),
        ("seat", "first_own_turn", sa.Integer(), "1"),
    ]
    for table, name, kind, default in columns:
        column = sa.Column(name, kind, nullable=default is None, server_default=default)
        op.add_column(table, column)


def _add_ruled_results() -> None:
    op.create_table(
        "ruled_result",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("fixture_id", sa.Integer(), sa.ForeignKey("fixture.id")),
        sa.Column("match_id", sa.String(), sa.ForeignKey("match.id")),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("places", sa.JSON()),
        sa.Column("successor_id", sa.String(), sa.ForeignKey("match.id")),
        sa.Column("before", sa.JSON()),
    )
    for column in ("fixture_id", "match_id"):
        op.create_index(op.f(f"ix_ruled_result_{column}"), "ruled_result", [column])


def _rows(table: sa.Table, **equal: Any) -> list[Any]:
    wanted = table.select().filter_by(**equal).order_by(*table.primary_key)
    return list(op.get_bind().execute(wanted))


def _change(table: sa.Table, row: Any, **values: Any) -> None:
    own = {column.name: getattr(row, column.name) for column in table.primary_key}
    op.get_bind().execute(table.update().filter_by(**own).values(**values))


def _seated(tables: Any, match_id: str) -> list[int | None]:
    seats = sorted(_rows(tables["seat"], match_id=match_id), key=lambda seat: seat.number)
    return [seat.player_id for seat in seats]


def _note_substitutes(tables: Any) -> None:
    for entry in (entry for entry in _rows(tables["entry"]) if entry.earlier_players):
        for row in _rows(tables["fixture"], division_id=entry.division_id):
            if entry.id in row.entries and row.match_id:
                player = _seated(tables, row.match_id)[row.entries.index(entry.id)]
                if player in entry.earlier_players:
                    played_by = {**row.played_by, str(entry.id): player}
                    _change(tables["fixture"], row, played_by=played_by)


def _note_why_out(tables: Any) -> None:
    """Give each entry the facts from which its present state follows."""
    for season in _rows(tables["season"]):
        leavers = _rows(tables["member"], league_id=season.league_id, state="withdrawn")
        withdrawn = {member.player_id for member in leavers}
        for division in _rows(tables["division"], season_id=season.id):
            forfeits = _forfeits(_rows(tables["fixture"], division_id=division.id))
            for entry in _rows(tables["entry"], division_id=division.id):
                own = forfeits[str(entry.id)]
                if entry.out and (len(own) < 2 or entry.player_id in withdrawn):
                    _change(tables["entry"], entry, left=True)
                elif own and not entry.out:
                    counted = [match_id for match_id in own if match_id in entry.forfeits][:1]
                    _change(tables["entry"], entry, excused=[m for m in own if m not in counted])


def _forfeits(fixtures: list[Any]) -> dict[str, list[str]]:
    forfeits = defaultdict(list)
    for row in fixtures:
        places = dict(zip(map(str, row.entries), row.set_places or (), strict=False))
        stayed = [place for entry, place in places.items() if entry not in row.gone]
        for entry, how in row.gone.items():
            is_overruled = any(places[entry] <= place for place in stayed)
            if how == "forfeited" and not is_overruled and entry not in row.played_by:
                forfeits[entry].append(row.match_id)
    return forfeits


def _note_ruled_results(tables: Any, league_id: str) -> None:
    """Rulings named their players and not their match, so find it by those and by time."""
    rulings = _rows(tables["ruling"], league_id=league_id)
    seasons = _rows(tables["season"], league_id=league_id)
    fixture_of, set_results = {}, []
    for season in seasons:
        later = [other.started_at for other in seasons if other.number > season.number]
        in_time = [one for one in rulings if all(one.at <= start for start in later)]
        for division in _rows(tables["division"], season_id=season.id):
            entries = _rows(tables["entry"], division_id=division.id)
            entry_of = {p: e.id for e in entries for p in (e.player_id, *e.earlier_players)}
            for row in _rows(tables["fixture"], division_id=division.id):
                fixture_of[row.match_id] = row.id
                if row.set_places:
                    set_results.append((row, _reason_for(row, in_time, entry_of)))
    _note_replays(tables, league_id, rulings, fixture_of)
    for row, reason in set_results:
        values = {"fixture_id": row.id, "match_id": row.match_id, "places": row.set_places}
        _note(tables, kind="set_result", reason=reason, **values)


def _reason_for(fixture: Any, rulings: list[Any], entry_of: dict[int, int]) -> str:
    same = (one for one in reversed(rulings) if one.details.get("places") == fixture.set_places)
    own = (one for one in same if list(map(entry_of.get, one.details["table"])) == fixture.entries)
    return next((one.reason for one in own), "")


def _note_replays(tables: Any, league_id: str, rulings: list[Any], fixture_of: Any) -> None:
    """A league's match that no fixture has any more was replaced by another."""
    matches = sorted(_rows(tables["match"], league_id=league_id), key=lambda row: row.created_at)
    for old in (row for row in matches if row.id not in fixture_of):
        seated = _seated(tables, old.id)
        since = [one for one in rulings if one.at >= old.ended_at]
        direct = (one for one in since if one.kind in ("replay", "undo"))
        causes = [one for one in direct if one.details["table"] == seated] + [
            one
            for one in since
            if {*seated} & {one.details.get("player", 0), *one.details.get("table", ())}
        ]
        later = (row.id for row in matches if row is not old and row.created_at >= old.ended_at)
        new = next((one for one in later if _follows(rulings, seated, _seated(tables, one))), None)
        values = {
            "match_id": old.id,
            "successor_id": new,
            "fixture_id": new and fixture_of.get(new),
        }
        _note(tables, kind="replay", reason=causes[0].reason if causes else "", **values)


def _follows(rulings: list[Any], old: list[int | None], new: list[int | None]) -> bool:
    replaced = {(one.details.get("player"), one.details.get("substitute")) for one in rulings}
    return len(old) == len(new) and all(
        before in (None, after) or (after and (before, after) in replaced)
        for before, after in zip(old, new, strict=True)
    )


def _note(tables: Any, **values: Any) -> None:
    op.get_bind().execute(tables["ruled_result"].insert().values(**values))


def _note_leads(tables: Any) -> None:
    """Whoever was named by another, or has never signed in, cannot remove that other."""
    notices = _rows(tables["notice"], kind="organiser")
    named = {row.details["league"]: row.player_id for row in notices if not row.details["too_few"]}
    for row in _rows(tables["organiser"]):
        (person,) = _rows(tables["player"], id=row.player_id)
        if named.get(row.league_id) == person.id or not person.member:
            _change(tables["organiser"], row, leads=False)
