"""Club life during the crash drill: leagues, bans and settings, with each form posted twice."""

import re
import secrets
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from sqlmodel import select

from pbem.db.engine import PASSING_FAULTS
from pbem.db.tables import ApiToken, Fixture, League, Match, Member, Player, Seat
from pbem.leagues.context import edit_league
from pbem.leagues.founding import NewLeague, create_by_command
from pbem.leagues.seasons import start_season
from pbem.leagues.terms import SeasonTerms
from pbem.players.contacts import Contact, enrol
from pbem.players.profiles import find_player
from pbem.web import create_app
from pbem.web.cookies import cookie_for
from tests.support.world import address

OPERATOR = "Op"
MEMBERS = ("Cy", "Dee", "Eve")


class Club:
    """Two leagues, which the drill's players share with members who get banned and come back."""

    def __init__(self, site, servers, players, rng):
        self.site, self.servers, self.players, self.rng = site, servers, players, rng
        self.statuses, self.done = Counter(), Counter()
        app = create_app(site)
        self._cookies = app.session_interface.get_signing_serializer(app)
        with site.db.writing() as session:
            enrol(session, Contact(address(OPERATOR)))
        roster = [Contact(address(name), name) for name in (*players, *MEMBERS)]
        terms = SeasonTerms("conquest", at_once=1)
        self.leagues = [create_by_command(site, NewLeague(n, terms, roster), None) for n in "AB"]
        for league_id in self.leagues:
            with edit_league(site, league_id) as league:
                start_season(league)

    def live(self, stop):
        acts = [self._ban, self._save_settings, self._rule, self._come_back, self._make_a_key]
        while not stop.wait(0.3):
            with suppress(*PASSING_FAULTS):
                acts.append(act := acts.pop(0))
                self.done[act.__name__] += act()

    def audit(self):
        assert set(self.statuses) <= {0, 200, 303, 404, 422, 429, 503}, self.statuses
        with self.site.db.reading() as session:
            labels = session.exec(select(ApiToken.label).where(ApiToken.label != "drill")).all()
            assert len(labels) == len(set(labels)), "a form acted twice"
            banned = select(Player.id).where(Player.banned)
            members = select(Member).where(Member.state == "active", Member.player_id.in_(banned))
            seats = select(Seat).where(Seat.player_id.in_(banned))
            playing = seats.join(Match).where(Seat.leave_order.is_(None), Match.status == "running")
            assert session.exec(members).all() == session.exec(playing).all() == []

    def _ban(self):
        member = self._player(self.rng.choice(MEMBERS))
        return self._post(OPERATOR, "/operator", **{"unban" if member.banned else "ban": member.id})

    def _save_settings(self):
        name, member = self.rng.choice(self.players), self.rng.choice(MEMBERS)
        delivery = self.rng.choice(["each_turn", "digest", "none"])
        self._post(member, "/settings", part="mail", delivery=delivery, invitations="on")
        self._post(member, "/settings", part="links")
        return self._post(name, "/settings", name=name, zone=self.rng.choice(["UTC", "Asia/Tokyo"]))

    def _rule(self):
        organise = f"/leagues/{self.rng.choice(self.leagues)}/organise"
        self._post(OPERATOR, organise, act="start")
        with self.site.db.reading() as session:
            running = session.exec(
                select(Fixture.id).join(Match).where(Match.status == "running")
            ).all()
        ruling = {"act": "result", "place1": 1, "place2": 2, "reason": "Drill"}
        return bool(running) and self._post(
            OPERATOR, f"{organise}/{self.rng.choice(running)}", **ruling
        )

    def _come_back(self):
        with self.site.db.reading() as session:
            key = session.get(League, self.rng.choice(self.leagues)).signup_key
        return self._post(self.rng.choice(MEMBERS), f"/join/{key}")

    def _make_a_key(self):
        return self._post(self.rng.choice(MEMBERS), "/settings/keys", label=secrets.token_hex(8))

    def _player(self, name):
        with self.site.db.reading() as session:
            return find_player(session, address(name))

    def _post(self, who, path, /, **fields):
        """To both servers at once. Returns whether one of them took it."""
        cookie = self._cookies.dumps({"player": cookie_for(self._player(who)), "csrf": "drill"})
        _status, page = self.rng.choice(self.servers).browse("/sign-in", cookie)
        fields |= re.findall(r'name="(csrf|form_id)" value="([^"]+)"', page or "")
        if "csrf" not in fields:
            return False
        with ThreadPoolExecutor(2) as pool:
            answers = list(pool.map(lambda s: s.browse(path, cookie, fields)[0], self.servers))
        self.statuses.update(answers)
        return bool({200, 303} & set(answers))
