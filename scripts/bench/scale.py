"""Whether a large site, and a large league, cost more for each player than small ones."""

from contextlib import ExitStack, contextmanager
from statistics import median

from sqlmodel import select

from pbem.db.tables import Division, Entry, Fixture, Match, MatchStatus, Seat
from pbem.leagues.context import edit_league
from pbem.leagues.founding import NewLeague, create_by_command
from pbem.leagues.seasons import start_season
from pbem.leagues.sweep import sweep_leagues
from pbem.leagues.terms import SeasonTerms
from pbem.players.contacts import Contact
from scripts.bench.tools import (
    Cost,
    copies,
    load,
    originals,
    peak_megabytes,
    real_world,
    report,
    timed,
)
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
    league_page()


def league_page() -> None:
    with ExitStack() as stack:
        large, small, wide = (
            stack.enter_context(_served_league(*size))
            for size in ((2000, None), (200, None), (500, 100))
        )
        _compare_pages("for 2,000 players against 200", large, small, 1.25)
        _compare_pages("for 500 in divisions of 100 against 200 in sixes", wide, small)
        _play_out(wide[0])
        _compare_pages("for those 500 with all results in", wide, small)


def _season(players: int) -> dict[str, tuple[float, float]]:
    with real_world() as world:
        league = _new_league(world, players)
        return {
            "scheduling a season": timed(lambda: _schedule(world, league)),
            "starting its matches": timed(lambda: sweep_leagues(world.site)),
        }


def _new_league(world, players: int, division: int | None = None) -> str:
    roster = [Contact(f"p{number}@example.org") for number in range(players)]
    terms = SeasonTerms("rival-kings", division=division)
    return create_by_command(world.site, NewLeague("Big", terms, roster), None)


def _schedule(world, league: str) -> None:
    with edit_league(world.site, league) as context:
        start_season(context)


@contextmanager
def _served_league(players: int, division: int | None):
    with real_world() as world:
        _schedule(world, league := _new_league(world, players, division))
        sweep_leagues(world.site)
        with Server(world.environment, "--no-worker") as server:
            yield world, server.ready(), f"/leagues/{league}"


def _play_out(world) -> None:
    """Give each of the top division's fixtures a finished match, as at the end of a season."""
    with world.site.db.writing() as session:
        model = session.exec(select(Match)).first().model_dump()
        over = {"status": MatchStatus.OVER, "ended_at": world.site.now(), "snapshot": None}
        top = select(Fixture).join(Division).where(Division.level == 1, Fixture.match_id.is_(None))
        for fixture in session.exec(top).all():
            key = f"copy{fixture.id}"
            session.add(Match(**model | over | {"id": key, "spectator_key": key}))
            session.flush()
            fixture.match_id = key
            for number, entry_id in enumerate(fixture.entries, 1):
                player_id = session.get(Entry, entry_id).player_id
                session.add(
                    Seat(match_id=key, number=number, player_id=player_id, bank=0, place=number)
                )


def _compare_pages(what: str, one, other, most: float | None = None) -> None:
    def cost(_world, server, path) -> Cost:
        return load(server, [("GET", path, None, {})] * 20, clients=1)

    rounds = [(cost(*one), cost(*other)) for _round in range(ROUNDS)]
    first, second = map(Cost.typical, zip(*rounds, strict=True))
    report(f"a league's page {what}, CPU", first.cpu, second.cpu, most)
    report(f"a league's page {what}, wall", first.wall, second.wall, most)
    sizes = (
        len(server.ask("GET", path)[1].encode()) / 1000 for _world, server, path in (one, other)
    )
    report(f"a league's page {what}, size", *sizes, most, unit="KB")
