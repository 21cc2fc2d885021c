"""Filling PostgreSQL with players, and with copies of the kept positions as their matches."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle
from random import Random

from psycopg import Connection

from pbem.db.tables import Row
from pbem.leagues.founding import NewLeague, create_by_command
from pbem.leagues.terms import SeasonTerms
from pbem.players.contacts import Contact
from pbem.site import Site
from scripts.load.positions import KEPT_ROWS, Position

MATCHES_EACH = 2
SEASON = 60
"""The players of the season that starts with each rate."""
_FIRST_ID = 100_000
"""Above the ids of the matches that were really played."""
_TABLES = ["player", *KEPT_ROWS]


@dataclass(frozen=True)
class StoredMatch:
    id: str
    position: Position
    seat_id: int
    """The seat whose turn was recorded."""
    player_id: int


def populate(
    connection: Connection, positions: list[Position], players: int, rng: Random
) -> list[StoredMatch]:
    """Store the players and their running matches.

    Return the matches with the games in turn, but otherwise in no order that a cache could follow.
    """
    by_game = {}
    for position in positions:
        by_game.setdefault(position.game, []).append(position)
    games, matches, seats, turns = cycle(by_game.values()), [], 0, 0
    connection.execute(
        "CREATE TEMP TABLE copies (position int, id text, first_seat int, first_turn int)"
    )
    with connection.cursor().copy("COPY copies FROM STDIN") as copies:
        while seats < players * MATCHES_EACH:
            position, match_id = rng.choice(next(games)), f"{rng.getrandbits(48):012x}"
            copies.write_row((position.number, match_id, _FIRST_ID + seats, _FIRST_ID + turns))
            seat_id = _FIRST_ID + seats + position.mover
            matches.append(StoredMatch(match_id, position, seat_id, _FIRST_ID + seat_id % players))
            seats += position.seats
            turns += position.turns_so_far
    _number_kept_rows(connection)
    with _without_indexes(connection):
        _copy_rows(connection, players)
    for table in ("player", "seat", "turn", "notice"):
        connection.execute(
            f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), max(id)) FROM {table}"
        )
    # Otherwise the first minutes would measure PostgreSQL tidying up after us.
    connection.execute("VACUUM ANALYZE")
    connection.execute("CHECKPOINT")
    for game in range(len(by_game)):
        own = matches[game :: len(by_game)]
        matches[game :: len(by_game)] = rng.sample(own, len(own))
    return matches


def add_league(site: Site, players: int, rng: Random) -> str:
    """Make a league of some of the stored players, whose first season is still to start."""
    roster = [Contact(f"p{number}@example.org") for number in rng.sample(range(players), SEASON)]
    return create_by_command(site, NewLeague("Load", SeasonTerms("rival-kings"), roster), None)


def describe(connection: Connection) -> str:
    def rows(table):
        return connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]

    (size,) = connection.execute(
        "SELECT pg_size_pretty(pg_database_size(current_database()))"
    ).fetchone()
    return (
        f"{rows('player'):,} players, {rows('match'):,} matches, {rows('turn'):,} turns and "
        f"{rows('log_entry'):,} log entries, in {size}"
    )


def _number_kept_rows(connection: Connection) -> None:
    """Replace the ids of seats and turns by their numbers within their position."""
    connection.execute("""
        CREATE TEMP TABLE turn_numbers AS
        SELECT position, id, row_number() OVER (PARTITION BY position ORDER BY id) FROM kept_turn;
        UPDATE kept_notice kept SET turn_id = row_number FROM turn_numbers new
        WHERE (new.position, new.id) = (kept.position, kept.turn_id);
        UPDATE kept_turn kept SET id = row_number FROM turn_numbers new
        WHERE (new.position, new.id) = (kept.position, kept.id);
        UPDATE kept_notice SET seat_id = seat.number FROM seat WHERE seat.id = seat_id;
        UPDATE kept_turn SET seat_id = seat.number FROM seat WHERE seat.id = seat_id;
        DELETE FROM notice;
        ANALYZE copies, kept_match, kept_seat, kept_turn, kept_log_entry, kept_notice
    """)


def _copy_rows(connection: Connection, players: int) -> None:
    def copy(table, source=None, **changed):
        columns = Row.metadata.tables[table].columns.keys()
        names = ", ".join(f'"{name}"' for name in columns)
        values = ", ".join(changed.get(name, f'kept."{name}"') for name in columns)
        source = source or f"copies JOIN kept_{table} kept USING (position)"
        connection.execute(f"INSERT INTO {table} ({names}) SELECT {values} FROM {source}")

    def player_in(seat_id):
        return f"{_FIRST_ID} + ({seat_id}) % {players}"

    address = "'p' || n || '@example.org'"
    copy(
        "player",
        f"(SELECT * FROM player LIMIT 1) kept, generate_series(0, {players - 1}) n",
        id=f"{_FIRST_ID} + n",
        address=address,
        address_key=address,
        name="'Player ' || n",
        nonce="''",  # So that the visitors can sign their own links.
    )
    copy("match", id="copies.id", spectator_key="md5(copies.id)")
    copy("log_entry", match_id="copies.id")
    own, seat_id, turn_id = "first_seat + number", "first_seat + seat_id", "first_turn + turn_id"
    copy("seat", id=own, match_id="copies.id", player_id=player_in(own), greeted="true", nonce="''")
    # The mail that told of a turn has the turn's id.
    own = "first_turn + kept.id"
    copy("turn", id=own, match_id="copies.id", seat_id=seat_id, told_by=own)
    copy(
        "notice",
        id=turn_id,
        key=f"'copy:' || {turn_id}",
        message_key=f"md5(({turn_id})::text)",
        player_id=player_in(seat_id),
        seat_id=seat_id,
        turn_id=turn_id,
        status="'sent'",
        due_at="NULL",
        settled_at="created_at",
    )


@contextmanager
def _without_indexes(connection: Connection) -> Iterator[None]:
    """Drop the indexes that no foreign key needs, and build them afterwards, which is quicker."""
    indexes = connection.execute(
        """
        SELECT
            coalesce('ALTER TABLE ' || indrelid::regclass || ' DROP CONSTRAINT ' || conname,
                     'DROP INDEX ' || indexrelid::regclass),
            coalesce('ALTER TABLE ' || indrelid::regclass || ' ADD CONSTRAINT ' || conname || ' '
                     || pg_get_constraintdef(own.oid), pg_get_indexdef(indexrelid))
        FROM pg_index LEFT JOIN pg_constraint own ON conindid = indexrelid
        WHERE indrelid = ANY(%s::regclass[])
        AND indexrelid NOT IN (SELECT conindid FROM pg_constraint WHERE contype = 'f')
        """,
        [_TABLES],
    ).fetchall()
    connection.execute("SET maintenance_work_mem = '512MB'")
    connection.execute("SET session_replication_role = replica")  # It checks no foreign keys.
    for drop, _create in indexes:
        connection.execute(drop)
    yield
    for _drop, create in indexes:
        connection.execute(create)
    connection.execute("RESET session_replication_role")
