"""Sets up a site's matches, and prints its settings and the turn that can be played in each.

It runs under the release too, so it keeps to what both builds share. Their chance is seeded alike.
"""

import json
import sys
from datetime import UTC, datetime

from sqlalchemy import text

from pbem.gamekit.dice import Dice
from pbem.matches.context import edit_match
from pbem.matches.moving import play_moves
from tests.support.mail import SmtpServer
from tests.support.world import World

TURNS = {"rival-kings": 50, "baron": 50, "conquest": 14}
"""About how many a match for two has."""


def main(data: str, smtp_port: str, matches: str, database_url: str) -> None:
    smtp = SmtpServer()
    smtp.port = int(smtp_port)
    world = World(data, smtp, **({"PBEM_DATABASE_URL": database_url} if database_url else {}))
    world.now = datetime.now(UTC)
    # A stride of 0.618 spreads any number of them over a match. The first is in its middle.
    turns = [
        _turn_after(world, game, 2 + int(length * ((0.5 + 0.618 * number) % 1)), number)
        for number in range(int(matches))
        for game, length in TURNS.items()
    ]
    with world.site.db.writing() as session:
        session.execute(text("UPDATE notice SET status = 'dropped', due_at = NULL"))
        session.execute(text("UPDATE seat SET greeted = true"))
    world.now = datetime.now(UTC)
    backups = world.site.settings.backups
    backups.mkdir(exist_ok=True)
    (backups / f"daily-{world.now:%Y-%m-%d}.pbem").touch()  # Or the server begins with a backup.
    print(json.dumps({"environment": world.environment, "turns": turns}))


def _turn_after(world, game: str, earlier: int, number: int) -> dict:
    """Play so many turns of a new match. Return the next, which is played and then undone."""
    match = world.start(f"Ada{number}", f"Ben{number}", game=game, clock="300d")
    with edit_match(world.site, match.id) as context:
        for _turn in range(earlier):
            _play_turn(context)
    if not match.awaited:
        return _turn_after(world, game, earlier - 1, number)
    url = match.seat_url(match.awaited[-1])
    with edit_match(world.site, match.id) as context:
        moves = _play_turn(context)
        context.session.rollback()
    return {"game": game, "url": url, "moves": moves}


def _play_turn(context) -> list[tuple[int, str]]:
    """Play the last awaited seat's turn as the bot would. Return each move with its step."""
    game, moves = context.game, []
    for number in context.awaited[-1:]:
        turn = context.turns[number]
        while not turn.stopped_at:
            view, legal = game.view(context.state, number), game.legal(context.state, number)
            move = game.bot(view, legal, Dice("good", context.step))
            moves.append((context.step, str(move)))
            play_moves(context, number, context.step, [move], "form")
    return moves


if __name__ == "__main__":
    main(*sys.argv[1:])
