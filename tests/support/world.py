"""A whole site on a fake clock, with a fixed cast of people."""

import random
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from pbem.club import set_club_value
from pbem.db.tables import Row, Via
from pbem.gamekit.dice import Dice
from pbem.gamekit.levels import Level
from pbem.language import DEFAULT_LANGUAGE, speaking
from pbem.mail.incoming.receiving import receive
from pbem.mail.outgoing.outbox import send_due
from pbem.matches import exports
from pbem.matches.bots import play_due_bots
from pbem.matches.context import MatchContext, edit_match, read_match
from pbem.matches.moving import play_moves
from pbem.matches.outages import extend_clocks, record_heartbeat
from pbem.matches.seat_links import seat_token
from pbem.matches.starting import start_at_once
from pbem.matches.terms import DEFAULT_CLOCK, ClockTerms, Terms
from pbem.players.contacts import Contact, enrol
from pbem.players.profiles import find_player
from pbem.settings import load_settings
from pbem.site import open_site
from pbem.web.cookies import cookie_for
from pbem.worker import sweep_all
from tests.support.browser import Browser
from tests.support.savings import quick_app

START = datetime(2027, 1, 4, 9, 0, tzinfo=UTC)
BASE_URL = "http://play.example.org"
SENDER = "pbem@example.org"
_EVERY_ROW = {name: t.select().order_by(*t.primary_key) for name, t in Row.metadata.tables.items()}


def address(name):
    return f"{name.lower()}@example.org"


class World:
    def __init__(self, data, smtp, seed=1, language=DEFAULT_LANGUAGE, **settings):
        self._now = START
        self.language = language
        self.smtp = smtp
        self.environment = {
            "PBEM_DATA": str(data),
            "PBEM_BASE_URL": BASE_URL,
            "PBEM_SMTP_URL": f"smtp://127.0.0.1:{smtp.port}",
            "PBEM_SMTP_CONNECTIONS": "1",  # More would make the order of mail a matter of timing.
            "PBEM_MAIL_FROM": SENDER,
            "PBEM_REPLY_TO": "play@example.org",
            "PBEM_SIGNUP": "open",
            **settings,
        }
        entropy = random.Random(seed).randbytes
        self.site = open_site(load_settings(self.environment), lambda: self.now, entropy)
        self.app = quick_app(self.site)

    @property
    def now(self):
        return self._now

    @now.setter
    def now(self, moment):
        """As if a worker's heart had been beating all the while."""
        self._now = moment
        with self.site.db.writing() as session:
            record_heartbeat(self.site, session)

    def outage(self, **duration):
        """Lets time pass with no worker running."""
        self.now = self._now
        self._now += timedelta(**duration)

    def extend_clocks(self, more):
        with self.site.db.writing() as session:
            extend_clocks(session, self.now, more)

    def browser(self, language=None):
        return Browser(self.app, self.site.read_base_url() or BASE_URL, language or self.language)

    def open(self, url):
        """Opens a link as a mail program does: in a browser that has no cookies."""
        return self.browser().open(url)

    def send(self):
        """Sends what is due, and returns it."""
        before = len(self.smtp.received)
        send_due(self.site)
        return self.smtp.received[before:]

    def skip(self, **duration):
        """Lets time pass, and sweeps."""
        self.now += timedelta(**duration)
        self.sweep()

    def health(self):
        page = self.open("/healthz")
        return page.status, page.text

    def sweep(self):
        sweep_all(self.site)

    def wait(self, **duration):
        """Lets time pass, sweeps, and returns the mail that this sends."""
        self.skip(**duration)
        return self.send()

    def mail(self, name, kind=None):
        """The newest mail that someone has had."""
        self.send()
        return next(
            mail
            for mail in reversed(self.smtp.received)
            if mail.recipient == address(name) and kind in (None, mail.kind)
        )

    def reply(self, mail, text, **headers):
        """Replies to a mail, and returns what is then sent."""
        receive(self.site, mail.reply(text, **headers))
        return self.send()

    def sign_in(self, name, zone="UTC", language=None):
        browser = self.browser(language)
        browser.open("/sign-in").press(address=address(name))
        page = browser.open(self.mail(name, "sign-in").links("in")[0]).press()
        if page.url.endswith("/welcome"):
            page.press("Continue", name=name, zone=zone)
        return browser

    def signed_in(self, name):
        """Like `sign_in`, but quickly: with no pages, and sending no mail."""
        with self.site.db.writing() as session:
            player = enrol(session, Contact(address(name), name, self.language))
            player.introduced = True
        browser = self.browser()
        with browser.client.session_transaction(base_url=browser.base_url) as cookie:
            cookie["player"] = cookie_for(player)
        return browser

    def player(self, name):
        with self.site.db.reading() as session:
            return find_player(session, address(name))

    def change_player(self, name, /, **columns):
        with self.site.db.writing() as session:
            find_player(session, address(name)).sqlmodel_update(columns)

    def set_club(self, **values):
        with self.site.db.writing() as session:
            for key, value in values.items():
                set_club_value(session, key, value)

    def choose_mail(self, name, how, **more):
        self.signed_in(name).open("/settings").press("Save", delivery=how, **more)

    def dump(self):
        """Every row of the database, by table."""
        with self.site.db.reading() as session:
            run = session.connection().execute
            return {name: run(every).all() for name, every in _EVERY_ROW.items()}

    def start(self, *names, game="rival-kings", clock=DEFAULT_CLOCK, **terms):
        bots = {"bot": Level.NORMAL, **{f"bot:{level}": level for level in Level}}
        contacts = [bots.get(name, Contact(address(name), name)) for name in names]
        terms = Terms(game, ClockTerms.parse(clock), **terms)
        with speaking(self.language):
            return Match(self, start_at_once(self.site, terms, contacts))


class Match:
    def __init__(self, world, match_id):
        self.world = world
        self.id = match_id

    def read(self):
        return read_match(self.world.site, self.id)

    @contextmanager
    def with_the_whole_site(self):
        """For a test that changes players, pauses and the match in one transaction."""
        with self.world.site.db.writing() as session:
            yield MatchContext.load(session, self.id, self.world.now)

    @property
    def summary(self):
        with self.read() as context:
            return exports.summary(context, with_addresses=True)

    @property
    def record(self):
        with self.read() as context:
            return exports.record(context)

    @property
    def step(self):
        return self.summary["step"]

    @property
    def awaited(self):
        return [seat["name"] for seat in self.summary["seats"] if seat["waiting"]]

    def seat(self, name):
        return next(seat for seat in self.summary["seats"] if seat["name"] == name)

    def deadline(self, name):
        deadline = self.seat(name)["deadline"]
        return deadline and datetime.fromisoformat(deadline)

    def seat_url(self, name):
        with self.read() as context:
            seat = context.seat(context.names.index(name) + 1)
            return f"/s/{seat_token(self.world.site, context.player(seat), seat)}"

    def page(self, name):
        return self.world.open(self.seat_url(name))

    def move(self, name, which=0):
        """Plays one of the moves that the seat's page offers."""
        page = self.page(name)
        return page.play(page.moves[which])

    def good_move(self):
        """A seat that is awaited, and what the bot would play there."""
        with self.read() as context:
            game, number = context.game, context.awaited[-1]
            view, legal = game.view(context.state, number), game.legal(context.state, number)
            return number, game.bot(view, legal, Dice("good", context.step))

    def move_well(self):
        """Quickly, with no page."""
        number, move = self.good_move()
        with edit_match(self.world.site, self.id) as context:
            play_moves(context, number, context.step, [move], Via.FORM)
        play_due_bots(self.world.site, context.session)

    def seal_all(self):
        for name in self.awaited:
            page = self.move(name)
        return page

    def play_until(self, condition):
        while not condition():
            self.move(self.awaited[0])
