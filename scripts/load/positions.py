"""Positions from real play, each with the turn that was played from it.

A copy of a position has its match's seed, so the same moves are legal in it and roll the same dice.
"""

from dataclasses import dataclass

from psycopg import Connection

from pbem.db.tables import Via
from pbem.games import all_games
from pbem.matches.clocks import start_clock
from pbem.matches.context import edit_match
from pbem.matches.moving import play_moves
from tests.support.world import Match, World

NAMES = ("Ada", "Ben", "Cy")
KEPT_ROWS = {
    "match": "id = %(match)s",
    "seat": "match_id = %(match)s",
    "log_entry": "match_id = %(match)s",
    "turn": "match_id = %(match)s",
    "notice": """id IN (
        SELECT max(notice.id) FROM notice JOIN turn ON turn.id = turn_id
        WHERE match_id = %(match)s AND ended_at IS NULL GROUP BY turn_id)""",
}
"""The rows that make up a position. They are kept in tables named `kept_…`."""


@dataclass(frozen=True)
class Position:
    number: int
    game: str
    seats: int
    turns_so_far: int
    mover: int
    moves: list[tuple[int, str]]
    """The mover's whole turn: each move with the step that it answers."""


def record_positions(world: World, connection: Connection) -> list[Position]:
    """Play each game through, for two and for three, and keep the rows before every turn."""
    for table in KEPT_ROWS:
        connection.execute(f"CREATE TEMP TABLE kept_{table} (position int, LIKE {table})")
    positions = []
    for key, game in all_games().items():
        for seats in (count for count in (2, 3) if count in game.player_counts):
            match = world.start(*NAMES[:seats], game=key)
            while turns_so_far := _start_clocks(match):
                number = len(positions)
                for table, rows in KEPT_ROWS.items():
                    connection.execute(
                        f"INSERT INTO kept_{table} SELECT {number}, * FROM {table} WHERE {rows}",
                        {"match": match.id},
                    )
                positions.append(Position(number, key, seats, turns_so_far, *_play_turn(match)))
    return positions


def _start_clocks(match: Match) -> int:
    """Act as if the turn mails had left. Return the number of turns so far, or 0 at the end."""
    with edit_match(match.world.site, match.id) as context:
        for turn in context.turns.values():
            start_clock(context, turn)
        return sum(seat.turns for seat in context.seats) if context.running else 0


def _play_turn(match: Match) -> tuple[int, list[tuple[int, str]]]:
    moves = []
    while True:
        mover, move = match.good_move()
        with edit_match(match.world.site, match.id) as context:
            turn = context.turns[mover]
            moves.append((context.step, str(move)))
            play_moves(context, mover, context.step, [move], Via.FORM)
            if turn.stopped_at:
                return mover, moves
