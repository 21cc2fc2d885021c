"""Seeded figures about the games: how strong each bot is, and how long a match takes."""

import sys
from statistics import mean

from pbem.gamekit.playouts import Playout
from pbem.games import all_games
from tests.support.playing import play_out

GAMES = 200


def wins_against_random(game, seat: int) -> float:
    finals = (play_out(game, 2, str(n), bots=[seat]).states[-1] for n in range(GAMES))
    return mean(scores[seat - 1] > scores[2 - seat] for scores in map(game.scores, finals))


def waits(played: Playout) -> int:
    """How often the match waits for a person. A sealed step is one wait, however many seal."""
    game = played.game
    count, mover, counted = 0, None, False
    for state, entry in zip(played.states, played.log, strict=False):
        if game.sealed(state):
            count += len(game.waiting(state)) == 1
            mover = None
        elif "seat" in entry:
            counted = counted and entry["seat"] == mover
            mover = entry["seat"]
            if not counted and len(game.legal(state, mover)) > 1:
                count, counted = count + 1, True
    return count


def main(*keys: str) -> None:
    for key in keys or all_games():
        game = all_games()[key]
        rates = ", ".join(f"{wins_against_random(game, s):.1%} from seat {s}" for s in (1, 2))
        print(f"{game.title}: the bot beats random play {rates}")
        for players in game.player_counts:
            bots = range(1, players + 1)
            usual = mean(waits(play_out(game, players, str(n), bots)) for n in range(20))
            print(f"  {players} players: {usual:.0f} waits")


if __name__ == "__main__":
    main(*sys.argv[1:])
