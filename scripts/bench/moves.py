"""What one move, and loading one match, cost."""

from contextlib import ExitStack

from pbem.games import all_games
from pbem.matches.context import read_match
from scripts.bench.tools import Cost, copies, load, originals, real_world, report, timed
from tests.support.servers import Server

ROUNDS, MOVES = 9, 300


def against_the_floor() -> None:
    with real_world() as world, ExitStack() as stack:
        matches, count = list(originals(world)), (ROUNDS + 1) * MOVES
        requests = {
            "floor": [("POST", f"/{number}", "move=x", {}) for number in range(count)],
            "form": [ready.by_form(world.site) for ready in copies(world, matches, count)],
            "API": [ready.by_api(world.site) for ready in copies(world, matches, count)],
        }
        bare = stack.enter_context(Server(world.environment, program=["-m", "scripts.bench.floor"]))
        ours = stack.enter_context(Server(world.environment, "--no-worker")).ready()
        servers = {"floor": bare.ready(), "form": ours, "API": ours}
        # They take turns, so that a slow minute of the machine hits all. The first round warms up.
        rounds = [
            {name: load(servers[name], own[at : at + MOVES]) for name, own in requests.items()}
            for at in range(0, count, MOVES)
        ][1:]
    floor, *moves = (Cost.typical([costs[name] for costs in rounds]) for name in requests)
    report("the floor, slowest 1% against the median", floor.slowest, floor.median)
    for name, cost in zip(("form", "API"), moves, strict=True):
        report(f"a move by {name} against the floor, CPU", cost.cpu, floor.cpu)
        report(f"a move by {name} against the floor, wall", cost.wall, floor.wall)
        report(f"a move by {name}, slowest 1% against the median", cost.slowest, cost.median, 3)


def loading() -> None:
    with real_world() as world:
        for key in all_games():
            first, last = (world.start("Ada", "Ben", game=key) for _match in range(2))
            while last.awaited:
                last.move_well()

            def cost(match):
                def load_it():
                    with read_match(world.site, match.id) as context:
                        return context.seats, context.turns, context.state

                return timed(load_it, 500)

            for unit, late, early in zip(("CPU", "wall"), cost(last), cost(first), strict=True):
                report(f"loading {key} at its last step against its first, {unit}", late, early, 2)
