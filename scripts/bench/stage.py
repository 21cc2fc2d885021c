"""Sets up a site's matches, and prints the turns that can be played in them.

It runs under the release too, so it keeps to what both builds' test helpers share. Both then
play the same matches, as their chance is seeded.
"""

import json
import shutil
import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from pbem.games import all_games
from tests.support.mail import SmtpServer
from tests.support.world import World

EACH = 8
"""Matches for each game and phase. The first only warms the server up."""
MOVES_BEFORE = {
    "rival-kings": {"early": 6, "late": 55},
    "baron": {"early": 8, "late": 160},
    "conquest": {"early": 8, "late": 65},
}
BACKLOG = 300
_DROP_MAIL = "UPDATE notice SET status = 'dropped', due_at = NULL"


def main(folder: Path) -> None:
    world = World(folder / "stage", SmtpServer())
    world.now = datetime.now(UTC)
    matches = [
        (game, phase, _played(world, game, moves + number))
        for number in range(EACH)
        for game in all_games()
        for phase, moves in MOVES_BEFORE[game].items()
    ]
    ends = {game: [_first_and_last_page(world, game) for _pair in range(6)] for game in all_games()}
    _execute(folder / "stage", _DROP_MAIL)
    _execute(folder / "stage", "UPDATE seat SET greeted = 1")
    _copy_site(folder / "stage", folder / "turns")
    turns = [
        {"game": game, "phase": phase, "moves": _next_turn(match)} for game, phase, match in matches
    ]
    _execute(folder / "stage", _DROP_MAIL)
    keys = [key for (key,) in _execute(folder / "stage", "SELECT spectator_key FROM match")]
    for number in range(BACKLOG):
        world.start(f"A{number}", f"B{number}", game=list(all_games())[number % 3], clock="300d")
    _copy_site(folder / "stage", folder / "backlog")
    print(json.dumps({"turns": turns, "ends": ends, "spectator_keys": keys}))


def _played(world, game: str, moves: int):
    """Return a match in which a turn has just begun, after about so many moves."""
    while True:
        match = world.start("Ada", "Ben", game=game, clock="300d")
        for _move in range(moves):
            if match.awaited:
                match.move_well()
        if match.awaited and _next_turn(match) and match.awaited:
            return match


def _next_turn(match) -> list[tuple[str, int, str]]:
    """Play one seat's turn. Return the address, the step and the text of each move."""
    name, moves = match.awaited[-1], []
    while match.awaited[-1:] == [name]:
        moves.append((match.seat_url(name), match.step, str(match.good_move()[1])))
        match.move_well()
    return moves


def _first_and_last_page(world, game: str) -> list[str]:
    first, last = (world.start("Ada", "Ben", game=game, clock="300d") for _match in range(2))
    while last.awaited:
        last.move_well()
    return [first.seat_url(first.awaited[0]), last.seat_url("Ada")]


def _execute(site: Path, statement: str) -> list[tuple]:
    with closing(sqlite3.connect(site / "pbem.sqlite3")) as db, db:
        return db.execute(statement).fetchall()


def _copy_site(stage: Path, copy: Path) -> None:
    copy.mkdir()
    shutil.copy(stage / "secret", copy)
    with (
        closing(sqlite3.connect(stage / "pbem.sqlite3")) as source,
        closing(sqlite3.connect(copy / "pbem.sqlite3")) as target,
    ):
        source.backup(target)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
