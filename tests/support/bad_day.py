"""The drill's second part: a real server whose clock steps, and whose site goes back to backups."""

import random
from collections import Counter
from contextlib import closing, contextmanager
from datetime import timedelta
from itertools import cycle

from pbem.db.site_values import Job, last_run
from pbem.db.tokens import DeadLinkError, Purpose
from pbem.matches.seat_links import open_seat
from pbem.matches.starting import start_at_once
from pbem.matches.terms import ClockTerms, Terms
from pbem.players.contacts import Contact
from pbem.settings import load_settings
from pbem.site import open_site
from pbem.times import system_time
from pbem.upkeep.backups import back_up
from pbem.upkeep.consistency import check_all
from pbem.upkeep.restoring import restore
from tests.support.commands import eventually
from tests.support.league import CAST
from tests.support.servers import Server
from tests.support.world import BASE_URL, SENDER, address

STEPS = (timedelta(hours=-1), timedelta(days=365), timedelta())


class BadDay:
    def __init__(self, folder, smtp, cluster=None):
        self.folder, self.smtp, self.cluster, self.rng = folder, smtp, cluster, random.Random(1)
        self.meanings, self.tally, self.offset = {}, Counter(), timedelta()
        self.steps = cycle(STEPS)

    def run(self, restores):
        backup = self.folder / "site.pbem"
        for number in range(restores + 1):
            environment = self._new_site(number)
            if number:
                restore(load_settings(environment), backup, self._now)
            with self._serving(environment):
                self._play()
                back_up(self.site, backup)
                self._play()
                self._audit_links()
                for _step in STEPS if number == restores else STEPS[:1]:
                    self._step_clock()
                assert set(dict(check_all(self.site)).values()) == {None}
        return self.tally

    def _new_site(self, number):
        return {
            "PBEM_DATA": str(self.folder / f"site{number}"),
            "PBEM_DATABASE_URL": self.cluster.new_database() if self.cluster else "",
            "PBEM_BASE_URL": BASE_URL,
            "PBEM_SMTP_URL": f"smtp://127.0.0.1:{self.smtp.port}",
            "PBEM_MAIL_FROM": SENDER,
            "PBEM_TICK": "1s",
            "CLOCK_FILE": str(self.folder / "clock"),
        }

    @contextmanager
    def _serving(self, environment):
        self._set_clock()
        self.site = open_site(load_settings(environment), self._now)
        program = ("-m", "tests.support.stepped_clock", "serve")
        with closing(self.site.db), Server(environment, program=program):
            yield

    def _now(self):
        return system_time() + self.offset

    def _set_clock(self):
        (self.folder / "next").write_text(str(self.offset.total_seconds()))
        (self.folder / "next").replace(self.folder / "clock")

    def _step_clock(self):
        def swept_at():
            with self.site.db.reading() as session:
                return last_run(session, Job.SWEEP)

        self.offset = next(self.steps)
        self._set_clock()
        since = self._now() + timedelta(seconds=1)
        eventually(lambda: (at := swept_at()) and since < at <= self._now())
        self.tally["steps"] += 1

    def _play(self):
        """Starts a match, and notes what each link in its mails opens."""
        people = [Contact(address(name), name) for name in self.rng.sample(CAST, 2)]
        match_id = start_at_once(self.site, Terms("rival-kings", ClockTerms.parse("3d")), people)

        def mails():
            own = [m for m in list(self.smtp.received) if m.message["X-PBEM-Match"] == match_id]
            return own if len({mail.recipient for mail in own}) == 2 else None

        for mail in eventually(mails):
            for link in (mail.seat_link, *mail.links("m")):
                self.meanings[link] = self._meaning(link)

    def _meaning(self, link):
        purpose, token = link.split("/")[-2:]
        with self.site.db.reading() as session:
            access = open_seat(self.site, session, Purpose(purpose), token)
            position = [entry.body for entry in access.match.log()][: access.step or 0]
            return access.match.id, access.seat.number, access.player.address, position

    def _audit_links(self):
        for link, meaning in self.meanings.items():
            try:
                assert self._meaning(link) == meaning, "a link opens something else"
                self.tally["kept"] += 1
            except DeadLinkError:
                self.tally["undone"] += 1
