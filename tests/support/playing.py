"""Games played straight on the rules, with no server."""

import json
from pathlib import Path

from pbem.gamekit.levels import Level
from pbem.gamekit.playouts import Playout, bot_at

EXAMPLES = Path(__file__).parent.parent / "games" / "examples"
NAMES = ("Ada", "Ben", "Cy", "Dee", "Eve")


def examples(name):
    return [json.loads(line) for line in (EXAMPLES / f"{name}.jsonl").read_text().splitlines()]


def play_out(game, players, seed, bots=()):
    """The seats in `bots` are played by the game's bot, and the others at random."""
    return Playout(game, players, seed).play(dict.fromkeys(bots, bot_at(game, Level.NORMAL)))
