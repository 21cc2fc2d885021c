"""How many waits plans save in Rival Kings, in seeded matches on a real site between bots."""

import tempfile
from pathlib import Path
from statistics import mean

from pbem.db.tables import Via
from pbem.gamekit.dice import Dice
from pbem.games.rival_kings import GAME
from pbem.matches.context import edit_match
from pbem.matches.moving import leave_plan, play_moves
from pbem.matches.plans import Plan
from tests.support.mail import SmtpServer
from tests.support.playing import NAMES
from tests.support.world import World

MATCHES = 20
HABITS = {"none": (), "next card": ("card",), "actions": ("actions",), "both": ("card", "actions")}


def drafted(sketch, dice, habits) -> list:
    """The plan that a bot with these habits would make on the page."""
    moves = []
    while sketch and sketch.legal:
        if ("card" if sketch.legal[0].verb == "play" else "actions") not in habits:
            break
        moves.append(GAME.bot(sketch.view, sketch.legal, dice))
        sketch = GAME.draft(sketch, moves[-1])
    return moves


def take_turn(context, number: int, habits) -> None:
    """Plays on while the page asks for a move, and plans what the last page would offer."""
    dice = Dice(context.row.seed, "plan", number, context.step)
    while number in context.awaited:
        move = GAME.bot(GAME.view(context.state, number), GAME.legal(context.state, number), dice)
        play_moves(context, number, context.step, [move], Via.FORM)
    if not context.running or Plan.of(context.seat(number)).waiting:
        return
    sealed = move if move.verb == "play" and GAME.sealed(context.state) else None
    plan = drafted(GAME.next_turn(GAME.view(context.state, number), sealed), dice, habits)
    leave_plan(context, context.seat(number), plan, context.step)


def waits(players: int, habits) -> float:
    counts = []
    with tempfile.TemporaryDirectory() as data:
        world = World(Path(data), SmtpServer())
        for match in [world.start(*NAMES[:players]) for _ in range(MATCHES)]:
            counts.append(0)
            with edit_match(world.site, match.id) as context:
                while context.running:
                    counts[-1] += 1
                    for number, turn in list(context.turns.items()):
                        if turn.stopped_at is None:
                            take_turn(context, number, habits)
        world.site.db.close()
    return mean(counts)


def main() -> None:
    for players in GAME.player_counts:
        usual, *others = (waits(players, habits) for habits in HABITS.values())
        saved = (
            f"{name} {1 - w / usual:.0%}" for name, w in zip(list(HABITS)[1:], others, strict=True)
        )
        print(f"Rival Kings for {players}: of {usual:.0f} waits, plans save: {', '.join(saved)}")


if __name__ == "__main__":
    main()
