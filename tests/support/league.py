"""A league in a test world."""

from pbem.language import speaking
from pbem.leagues import reports
from pbem.leagues.administration import NewLeague, create_by_command
from pbem.leagues.context import edit_league, read_league
from pbem.leagues.membership import member_token
from pbem.leagues.seasons import start_season
from pbem.leagues.terms import SeasonTerms
from pbem.matches.context import edit_match
from pbem.matches.resignation import resign
from pbem.players.contacts import Contact
from pbem.players.profiles import find_player
from tests.support.world import Match, address

CAST = [
    *("Ada", "Ben", "Cy", "Dee", "Eve", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lou"),
    *("Max", "Nia", "Oz", "Pia", "Quin", "Ray", "Sam", "Tia", "Uma", "Vic", "Wes", "Xan"),
]


class League:
    """Org is its organiser, and does not play."""

    def __init__(self, world, players=4, game="conquest", name="Tuesday Club", **terms):
        self.world = world
        roster = [Contact(address(player), player) for player in CAST[:players]]
        new_league = NewLeague(name, SeasonTerms(game, **terms), roster)
        with speaking(world.language):
            self.id = create_by_command(world.site, new_league, address("Org"))
        self.url = f"/leagues/{self.id}"
        with edit_league(world.site, self.id) as context:
            start_season(context)
        world.skip()

    def read(self):
        return read_league(self.world.site, self.id)

    @property
    def summary(self):
        with self.read() as context:
            return reports.summary(context)

    @property
    def points(self):
        divisions = self.summary["divisions"]
        return {row["name"]: row["points"] for d in divisions for row in d["standings"]}

    @property
    def divisions(self):
        """The names in each, by place."""
        return [[row["name"] for row in d["standings"]] for d in self.summary["divisions"]]

    def matches(self, *names):
        """Those that are running, with all of these players."""
        return [
            Match(self.world, fixture["id"])
            for division in self.summary["divisions"]
            for fixture in division["matches"]
            if fixture["id"] and not fixture["places"] and set(names) <= set(fixture["seats"])
        ]

    def decide(self, match, order=CAST):
        """All resign but one, so that the places follow `order`."""
        with edit_match(self.world.site, match.id) as context:
            staying = [seat for seat in context.seats if not seat.leave_order]
            staying.sort(key=lambda seat: order.index(context.names[seat.number - 1]))
            for seat in reversed(staying[1:]):
                resign(context, seat)

    def play_out(self, order=CAST):
        season = self.summary["season"]
        while self.summary["season"] == season and (matches := self.matches()):
            for match in matches:
                self.decide(match, order)
            self.world.skip(hours=1)

    def own_page(self, name):
        with self.read() as context:
            player = find_player(context.session, address(name))
            token = member_token(self.world.site, player, context.member(player.id))
        return self.world.open(f"/l/{token}")

    def ruling_url(self, match):
        with self.read() as context:
            fixtures = (
                f for division in context.divisions(context.seasons[-1]) for f in division.fixtures
            )
            return f"{self.url}/organise/{next(f.id for f in fixtures if f.match_id == match.id)}"
