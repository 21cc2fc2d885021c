"""Games played straight on the rules, with no server."""

import json
from dataclasses import dataclass
from pathlib import Path

from pbem.gamekit.dice import Dice, bot_dice, chance_dice
from pbem.gamekit.log import apply_entry, move_entry

EXAMPLES = Path(__file__).parent.parent / "games" / "examples"
NAMES = ("Ada", "Ben", "Cy", "Dee", "Eve")


def examples(name):
    return [json.loads(line) for line in (EXAMPLES / f"{name}.jsonl").read_text().splitlines()]


@dataclass
class Played:
    log: list
    states: list
    """Before each entry, and after the last."""


def play_out(game, players, seed, bots=()):
    """The seats in `bots` are played by the game's bot, and the others at random."""
    played = Played([], [game.start(players, game.edition)])
    rolls = 0
    while not game.over(state := played.states[-1]):
        assert len(played.log) < 5000, "the game does not end"
        if waiting := game.waiting(state):
            seat, step = min(waiting), len(played.log)
            legal = game.legal(state, seat)
            if seat in bots:
                move = game.bot(game.view(state, seat), legal, bot_dice(seed, seat, step))
            else:
                move = Dice(seed, "random", step).choice(legal)
            entry = move_entry(seat, move)
        else:
            entry, rolls = game.roll(state, chance_dice(seed, rolls)), rolls + 1
        played.log.append(entry)
        played.states.append(apply_entry(game, state, entry)[0])
    return played
