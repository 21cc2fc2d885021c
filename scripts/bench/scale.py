"""Whether a large site, and a large league, cost more for each player than small ones."""

from contextlib import ExitStack
from statistics import median

from pbem.leagues.administration import NewLeague, create_by_command
from pbem.leagues.context import edit_league
from pbem.leagues.seasons import start_season
from pbem.leagues.sweep import sweep_leagues
from pbem.leagues.terms import SeasonTerms
from pbem.players.contacts import Contact
from scripts.bench.tools import copies, load, originals, peak_megabytes, real_world, report, timed
from tests.support.servers import Server

ROUNDS = 10


def many_matches() -> None:
    with ExitStack() as stack:
        sites = []
        for count in (100_000, 1000):
            world = stack.enter_context(real_world())
            ready = copies(world, list(originals(world, [1])), count)
            server = stack.enter_context(Server(world.environment, "--no-worker")).ready()
            sites.append((world, server, ready[:: count // 1000]))
        # The two take turns, so that a slow minute of the machine hits both.
        rounds = [[_one_round(*site, number) for site in sites] for number in range(ROUNDS)]
        for what in rounds[0][0]:
            large, small = (median(figures[site][what] for figures in rounds) for site in (0, 1))
            report(f"with 100,000 matches against 1,000, {what}", large, small, 1.25)
        report("their servers' memory", *(peak_megabytes(site[1]) for site in sites), unit="MB")


def _one_round(world, server, ready, number) -> dict[str, float]:
    ready, cookies = (
        ready[number::ROUNDS],
        world.app.session_interface.get_signing_serializer(world.app),
    )
    moves = load(server, [match.by_form(world.site) for match in ready])
    sessions = (cookies.dumps({"player": (match.player.id, 0)}) for match in ready)
    homes = load(
        server, [("GET", "/", None, {"Cookie": f"pbem={session}"}) for session in sessions]
    )
    sweeps = timed(world.sweep, 40)
    return {
        "a move, CPU": moves.cpu,
        "a move, wall": moves.wall,
        "the home page, CPU": homes.cpu,
        "the home page, wall": homes.wall,
        "an idle sweep, CPU": sweeps[0],
        "an idle sweep, wall": sweeps[1],
    }


def large_season() -> None:
    rounds = [(_season(2000), _season(200)) for _round in range(3)]
    for what in rounds[0][0]:
        for place, unit in enumerate(("CPU", "wall")):
            figures = (median(pair[size][what][place] for pair in rounds) for size in (0, 1))
            report(f"for 2,000 players against 200, {what}, {unit}", *figures, 12)


def _season(players: int) -> dict[str, tuple[float, float]]:
    with real_world() as world:
        roster = [Contact(f"p{number}@example.org") for number in range(players)]
        league = create_by_command(
            world.site, NewLeague("Big", SeasonTerms("rival-kings"), roster), None
        )

        def schedule():
            with edit_league(world.site, league) as context:
                start_season(context)

        costs = {
            "scheduling a season": timed(schedule),
            "starting its matches": timed(lambda: sweep_leagues(world.site)),
        }
        with Server(world.environment, "--no-worker") as server:
            visits = [("GET", f"/leagues/{league}", None, {})] * 10
            load(server.ready(), visits[:2], clients=1)
            page = load(server, visits, clients=1)
        return {**costs, "its standings page": (page.cpu, page.wall)}
