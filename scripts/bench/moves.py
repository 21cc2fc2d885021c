"""What one move, and loading one match, cost."""

from pbem.games import all_games
from pbem.matches.table import reading
from scripts.bench.tools import Ready, copies, load, originals, real_world, report, timed
from tests.support.servers import Server

MOVES, WARM_UP = 2400, 240


def against_the_floor() -> None:
    with real_world() as world:
        matches = list(originals(world))
        with Server(world.environment, program=["-m", "scripts.bench.floor"]) as server:
            requests = [("POST", f"/{number}", "move=x", {}) for number in range(2 * MOVES)]
            load(server.ready(), requests[:WARM_UP])
            floor = load(server, requests[WARM_UP:])
        report("the floor, slowest 1% against the median", floor.slowest, floor.median)
        for name, request in (("form", Ready.by_form), ("API", Ready.by_api)):
            requests = [
                request(ready, world.site) for ready in copies(world, matches, MOVES + WARM_UP)
            ]
            with Server(world.environment, "--no-worker") as server:
                load(server.ready(), requests[:WARM_UP])
                cost = load(server, requests[WARM_UP:])
            report(f"a move by {name} against the floor, CPU", cost.cpu, floor.cpu, 4)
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
                    with reading(world.site, match.id) as table:
                        return table.seats, table.turns, table.state

                return timed(load_it, 500)

            for unit, late, early in zip(("CPU", "wall"), cost(last), cost(first), strict=True):
                report(f"loading {key} at its last step against its first, {unit}", late, early, 2)
