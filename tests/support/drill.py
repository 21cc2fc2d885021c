"""The crash drill: clients race on the same seats while everything around them is killed."""

import random
import re
import threading
import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import cycle, islice

from pbem.accounts.api_tokens import make_token
from pbem.gamekit.levels import Level
from pbem.gamekit.log import apply_entry
from pbem.games import all_games
from pbem.matches.context import read_match
from pbem.matches.starting import start_at_once
from pbem.matches.terms import ClockTerms, Terms
from pbem.players.contacts import Contact, enrol
from pbem.settings import load_settings
from pbem.site import open_site
from pbem.upkeep.consistency import check_all
from tests.support.commands import eventually
from tests.support.drill_club import OPERATOR, Club
from tests.support.servers import Process, Server
from tests.support.world import BASE_URL, SENDER, address

PLAYERS = ("Ada", "Ben")
CLIENTS_FOR_EACH = 2
MATCHES_AT_ONCE = 9


@dataclass
class Ledger:
    acknowledged: dict = field(default_factory=lambda: defaultdict(list))
    """The moves that got a 200, by match, step and seat."""
    in_doubt: dict = field(default_factory=lambda: defaultdict(list))
    statuses: list = field(default_factory=list)


class Drill:
    def __init__(self, data, smtp, cluster=None, seed=1):
        self.smtp, self.cluster, self.rng = smtp, cluster, random.Random(seed)
        self.ledger, self.matches, self.done = Ledger(), [], threading.Event()
        self.environment = {
            "PBEM_DATA": str(data),
            "PBEM_DATABASE_URL": cluster.new_database() if cluster else "",
            "PBEM_BASE_URL": BASE_URL,
            "PBEM_SMTP_URL": f"smtp://127.0.0.1:{smtp.port}",
            "PBEM_MAIL_FROM": SENDER,
            "PBEM_TICK": "1s",
            "PBEM_OPERATOR": address(OPERATOR),
        }
        self.log = data / "processes.log"

    def run(self, kills):
        with ExitStack() as stack:
            log = stack.enter_context(self.log.open("a"))
            # They start together, on a database with no schema yet.
            self.servers = [
                stack.enter_context(Server(self.environment, "--no-worker", log=log)) for _ in "ab"
            ]
            workers = [
                stack.enter_context(Process(self.environment, "-m", "pbem", "worker", log=log))
                for _ in "ab"
            ]
            for server in self.servers:
                server.ready()
            assert [worker.child.poll() for worker in workers] == [None, None]
            self.site = open_site(load_settings(self.environment))
            stack.callback(self.site.db.close)
            self._top_up()
            clients = self._clients()
            try:
                self._wreak_havoc([*self.servers, *workers], kills)
            finally:
                self.done.set()
                for client in clients:
                    client.join()
            eventually(lambda: not self._unmailed())
        return self._audit()

    def _top_up(self):
        running = 0
        for match_id in self.matches:
            with read_match(self.site, match_id) as context:
                running += context.running
        people = [Contact(address(name), name) for name in PLAYERS]
        for key in islice(cycle(all_games()), MATCHES_AT_ONCE - running):
            bots = [Level.NORMAL] * min(1, all_games()[key].player_counts[-1] - len(people))
            self.matches.append(
                start_at_once(self.site, Terms(key, ClockTerms.parse("3d")), people + bots)
            )

    def _clients(self):
        with self.site.db.writing() as session:
            people = (enrol(session, Contact(address(name))) for name in PLAYERS)
            tokens = [make_token(self.site, session, player, "drill") for player in people]
        clients = [
            threading.Thread(target=self._play, args=[token, random.Random(self.rng.random())])
            for token in tokens * CLIENTS_FOR_EACH
        ]
        self.club = Club(self.site, self.servers, PLAYERS, random.Random(self.rng.random()))
        clients.append(threading.Thread(target=self.club.live, args=[self.done]))
        for client in clients:
            client.start()
        return clients

    def _play(self, token, rng):
        while not self.done.wait(0.05):
            status, answer = rng.choice(self.servers).ask("GET", "/api/v1/turns", token=token)
            for match in answer["turns"] if status == 200 else ():
                body = {"step": match["step"], "move": rng.choice(match["legal"])}
                path = f"/api/v1/matches/{match['id']}/moves"
                status, _answer = rng.choice(self.servers).ask("POST", path, body, token)
                self.ledger.statuses.append(status)
                if status != 409:
                    book = self.ledger.acknowledged if status == 200 else self.ledger.in_doubt
                    book[match["id"], match["step"], match["you"]].append(body["move"])

    def _wreak_havoc(self, processes, kills):
        for number, victim in zip(range(kills), cycle(self.rng.sample(processes, len(processes)))):
            self._await_moves()
            victim.kill()
            victim.start()
            if number % 6 == 1:
                self.smtp.stop()
            if number % 6 == 2:
                self.smtp.start()
            if number % 6 == 3 and self.cluster:
                self.cluster.crash()
                time.sleep(self.rng.random())
                self.cluster.start()
            # One that started while the database was away has given up, as it should.
            for process in (p for p in processes if p.child.poll() is not None):
                process.start()
            self._top_up()
        self._await_moves()
        if kills % 6 == 2:
            self.smtp.start()
        for process in (p for p in processes if p.child.poll() is not None):
            process.start()

    def _await_moves(self):
        goal = self.ledger.statuses.count(200) + self.rng.randint(10, 30)

        def reached():
            for server in (s for s in self.servers if s.child.poll() is not None):
                server.start()
            self._top_up()
            return self.ledger.statuses.count(200) >= goal

        eventually(reached)

    def _unmailed(self):
        had = {
            (m.message["X-PBEM-Match"], m.recipient, m.subject)
            for m in list(self.smtp.received)
            if m.kind == "turn"
        }
        for match_id in self.matches:
            with read_match(self.site, match_id) as context:
                for turn in (context.turns[number] for number in context.awaited):
                    player, wanted = (
                        context.player(context.seat_of(turn)),
                        f"our turn {turn.number}:",
                    )
                    if not player or not any(
                        (match, to) == (match_id, player.address) and wanted in subject
                        for match, to, subject in had
                    ):
                        return True
        return False

    def _audit(self):
        checked = dict(check_all(self.site))
        assert set(checked.values()) == {None}
        faults = r".*(?:deadlock|set aside|(?:GET|POST) /\S* failed).*(?:\n\D.*)*"
        found = re.findall(faults, self.log.read_text())
        assert not found, "\n".join(found)
        self.club.audit()
        assert set(self.ledger.statuses) <= {0, 200, 409, 503}
        for match_id in checked:
            with read_match(self.site, match_id) as context:
                self._audit_match(context)
        self.site.db.close()
        return Counter(self.ledger.statuses)

    def _audit_match(self, context):
        stored, state, first_sealed = {}, context.first_state(), None
        for entry in context.log():
            is_sealed = context.game.sealed(state)
            first_sealed = (first_sealed or entry.step) if is_sealed else None
            if entry.via == "api":
                key = context.id, first_sealed or entry.step, entry.body["seat"]
                assert key not in stored, "a reveal happened twice"
                stored[key] = entry.body["move"], is_sealed
            state, _events = apply_entry(context.game, state, entry.body)
        for number, turn in context.turns.items():
            if turn.sealed_via == "api":
                stored[context.id, context.step, number] = turn.sealed_move, True
        ledger = self.ledger
        assert {key for key in ledger.acknowledged if key[0] == context.id} <= set(stored), (
            "a move was lost"
        )
        for key, (move, is_sealed) in stored.items():
            acknowledged, in_doubt = ledger.acknowledged.get(key, []), ledger.in_doubt.get(key, [])
            # A sealed card may be changed, so any of those that were sent can be the last.
            if is_sealed or not acknowledged:
                assert move in acknowledged + in_doubt, "a move came from nowhere"
            else:
                assert acknowledged == [move], "a step was answered twice"
