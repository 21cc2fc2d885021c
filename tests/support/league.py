"""A league in a test world."""

from sqlmodel import select

from pbem.db.tables import Notice, NoticeStatus
from pbem.language import speaking
from pbem.leagues import exports
from pbem.leagues.context import edit_league, read_league
from pbem.leagues.founding import NewLeague, create_by_command
from pbem.leagues.members.joining import member_token
from pbem.leagues.ratings import leaderboard, rebuild, shown
from pbem.leagues.seasons import start_season
from pbem.leagues.terms import SeasonTerms
from pbem.matches.context import edit_match
from pbem.matches.incidents import resign
from pbem.players.contacts import Contact
from pbem.players.profiles import find_player
from tests.support.world import Match, address

CAST = [
    *("Ada", "Ben", "Cy", "Dee", "Eve", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lou"),
    *("Max", "Nia", "Oz", "Pia", "Quin", "Ray", "Sam", "Tia", "Uma", "Vic", "Wes", "Xan"),
]


def league_mail(world):
    """Sends all but the matches' own mail, which takes long to draw."""
    with world.site.db.writing() as session:
        queued = select(Notice).where(Notice.status == NoticeStatus.QUEUED)
        for notice in session.exec(queued.where(Notice.seat_id.is_not(None))):
            notice.status, notice.due_at = NoticeStatus.DROPPED, None
    return world.send()


def miss_a_turn(match, name):
    while name not in match.awaited:
        match.move_well()
    with edit_match(match.world.site, match.id) as context:
        context.turns[context.names.index(name) + 1].deadline = match.world.now
    match.world.skip()


def forfeit(match, name):
    """In a league that allows no missed turn."""
    miss_a_turn(match, name)
    assert match.seat(name)["left"]


def check_that_ratings_follow_from_results(world):
    def rows():
        return sorted(
            (
                row.game,
                row.player_id,
                row.matches,
                row.fixture_id,
                row.mu,
                row.sigma,
                row.newest,
                row.at,
            )
            for row in world.dump()["rating"]
        )

    cached = rows()
    rebuild(world.site)
    assert rows() == cached


class League:
    """Org is its organiser, and does not play."""

    def __init__(self, world, players=4, game="conquest", name="Tuesday Club", **terms):
        self.world = world
        names = CAST[:players] if isinstance(players, int) else players
        roster = [Contact(address(name), name) for name in names]
        new_league = NewLeague(name, SeasonTerms(game, **terms), roster)
        with speaking(world.language):
            self.id = create_by_command(world.site, new_league, address("Org"))
        with edit_league(world.site, self.id) as context:
            start_season(context)
        world.skip()

    @classmethod
    def stored(cls, world, league_id):
        league = cls.__new__(cls)
        league.world, league.id = world, league_id
        return league

    @property
    def url(self):
        return f"/leagues/{self.id}"

    def read(self):
        return read_league(self.world.site, self.id)

    @property
    def summary(self):
        with self.read() as context:
            return exports.summary(context)

    @property
    def points(self):
        divisions = self.summary["divisions"]
        return {row["name"]: row["points"] for d in divisions for row in d["standings"]}

    @property
    def divisions(self):
        """The names in each, by place."""
        return [[row["name"] for row in d["standings"]] for d in self.summary["divisions"]]

    @property
    def ratings(self):
        with self.read() as context:
            return {p.name: shown(r) for p, r in leaderboard(context.session, context.terms.game)}

    def organise(self, path=""):
        return self.world.signed_in("Org").open(f"{self.url}/organise{path}")

    def member_page(self, name):
        """The organiser's page about one member."""
        with self.read() as context:
            member = context.member(find_player(context.session, address(name)).id)
        return self.organise(f"/members/{member.id}")

    def rule(self, match, label, reason="Agreed", winner=None):
        page = self.world.signed_in("Org").open(self.ruling_url(match))
        seats = match.summary["seats"] if winner else []
        places = {f"place{seat['seat']}": 1 + (seat["name"] != winner) for seat in seats}
        page = page.press(label, reason=reason, **places)
        assert not page.error, page.error
        return page

    def challenge(self, name, other):
        return self.own_page(name).press(other)

    def invite(self, name):
        """Adds someone, who says yes."""
        self.organise().press("preview", roster=f"{name} <{address(name)}>").press("Send the inv")
        self.own_page(name).press("Yes, I’ll play")

    def matches(self, *names):
        """Those that are running, with all of these players."""
        return [
            Match(self.world, fixture["id"])
            for division in self.summary["divisions"]
            for fixture in division["matches"]
            if fixture["id"] and not fixture["places"] and set(names) <= set(fixture["seats"])
            if fixture.get("ruling", {}).get("kind") != "void"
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
