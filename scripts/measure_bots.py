"""Seeded figures about the levels of bot, and about Baron's short variant."""

import argparse
import time
from statistics import mean

from pbem.gamekit.levels import Level
from pbem.gamekit.log import play_through
from pbem.gamekit.moves import places
from pbem.gamekit.playouts import Playout, bot_at, duel
from pbem.games import all_games
from pbem.games.baron.events import Fought
from scripts.measure_games import waits
from scripts.simple_players import SIMPLE_PLAYERS

SEED = "measured"
GAMES = 100
GAMES_AGAINST_SCRIPTS = 20
GAMES_FOR_FAIRNESS = {"short": 400, None: 100}


def report(game, what: str, tally: dict[str, int]) -> None:
    print(f"{game.title}, {what}: {tally['won']}–{tally['drawn']}–{tally['lost']}", flush=True)


def strong(game) -> None:
    tally = duel(game, bot_at(game, Level.STRONG), bot_at(game, Level.NORMAL), GAMES, SEED)
    report(game, "strong against normal", tally)


def easy(game) -> None:
    bot = bot_at(game, Level.EASY)
    report(game, "easy against normal", duel(game, bot, bot_at(game, Level.NORMAL), GAMES, SEED))
    tally = duel(game, bot, lambda view, seat, legal, dice: dice.choice(legal), GAMES, SEED)
    report(game, "easy against random", tally)


def scripts(game) -> None:
    for name, script in SIMPLE_PLAYERS.get(game.key, {}).items():
        for level in (Level.STRONG, Level.NORMAL):
            tally = duel(game, bot_at(game, level), script, GAMES_AGAINST_SCRIPTS, SEED)
            report(game, f"{level} against “{name}”", tally)


def cpu(game) -> None:
    for players in game.player_counts:
        turns = [t for n in range(3) for t in seconds_of_turns(game, players, f"{SEED}-{n}")]
        figures = f"mean {mean(turns):.3f} s, worst {max(turns):.3f} s"
        print(f"{game.title}, {players} players, CPU for a turn: {figures}", flush=True)


def seconds_of_turns(game, players: int, seed: str) -> list[float]:
    """Time a game between strong bots. A turn is all that a seat plays before another moves."""
    bot, turns, mover = bot_at(game, Level.STRONG), [], None

    def timed(view, seat, legal, dice):
        nonlocal mover
        if seat != mover:
            turns.append(0.0)
        mover, began = seat, time.process_time()
        move = bot(view, seat, legal, dice)
        turns[-1] += time.process_time() - began
        return move

    Playout(game, players, seed).play(dict.fromkeys(range(1, players + 1), timed))
    return turns


def short(game) -> None:
    if game.key == "baron":
        for players in game.player_counts:
            for variant, games in GAMES_FOR_FAIRNESS.items():
                fairness(game.in_variant(variant), players, games)


def fairness(game, players: int, games: int) -> None:
    """Print each seat's share of the wins between normal bots, and the fights and waits."""
    bots = dict.fromkeys(range(1, players + 1), bot_at(game, Level.NORMAL))
    wins, fights, waited = [0.0] * players, [], []
    for number in range(games):
        played = Playout(game, players, f"{SEED}-{number}").play(bots)
        ranks = places(game.scores(played.states[-1]))
        wins = [won + (rank == 1) / ranks.count(1) for won, rank in zip(wins, ranks, strict=True)]
        course = play_through(game, played.states[0], played.log)
        fights.append(sum(isinstance(e, Fought) for _state, events in course for e in events))
        waited.append(waits(played))
    shares = ", ".join(f"{won / games:.0%}" for won in wins)
    print(
        f"{game.title}, {game.variant or 'full'}, {players} players: wins by seat {shares}; "
        f"{mean(fights):.1f} fights a game, and one or more in {mean(map(bool, fights)):.0%}; "
        f"{mean(waited):.1f} waits",
        flush=True,
    )


def main() -> None:
    parts = {part.__name__: part for part in (strong, easy, scripts, cpu, short)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", action="append", choices=list(all_games()))
    parser.add_argument("--part", action="append", choices=list(parts))
    chosen = parser.parse_args()
    for part in chosen.part or parts:
        for key in chosen.game or all_games():
            parts[part](all_games()[key])


if __name__ == "__main__":
    main()
