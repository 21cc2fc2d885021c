"""Nobody loses time to our mail: in any mix of faults, and in a week of a club's bad luck."""

from collections import Counter
from contextlib import closing
from datetime import timedelta
from itertools import count

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from sqlmodel import select

from pbem.db.tables import Turn
from tests.support.databases import on_postgresql, put_migrated_sqlite
from tests.support.polling import Polling
from tests.support.world import World, address

pytestmark = pytest.mark.usefixtures("without_pictures")
NAMES = ("Ada", "Ben")
HOURS = 10
SENDING = {
    "works": None,
    "down": None,
    "bounces": None,
    "throttles": ("RCPT", "550 Bitte nicht so viele auf einmal"),
    "blocks Ada": ("RCPT", "550 5.7.606 Access denied", [address("Ben")]),
    "is over its quota": ("DATA", "454 Daily message quota exceeded"),
}
EVENTS = st.one_of(
    st.tuples(st.just("sending"), st.sampled_from(list(SENDING))),
    st.tuples(st.just("mailbox"), st.sampled_from(["mend", "revoke_password", "unplug"])),
    st.tuples(
        st.just("choose"), st.sampled_from(NAMES), st.sampled_from(["each_turn", "digest", "none"])
    ),
    st.tuples(st.sampled_from(["reply", "unsubscribe", "void_links"]), st.sampled_from(NAMES)),
    st.tuples(st.just("restart"), st.integers(0, 15)),
)
_SITES = count()


class Witness:
    """Lets things happen to a match, and keeps its own account of each turn's fair time."""

    def __init__(self, world, dovecot, folder):
        self.world, self.polling = world, Polling(world)
        self.deliver = lambda raw: dovecot.deliver(raw, folder=folder)
        self.match = world.start(*NAMES, clock=f"{HOURS}h", misses=1000)
        self.bounces, self.reads = False, True
        self.choices = dict.fromkeys(NAMES, "each_turn")
        self.told, self.answered, self.fair_hours = {}, set(), Counter()

    def sending(self, how):
        smtp, self.bounces = self.world.smtp, how == "bounces"
        smtp.stop()
        smtp.accept_all()
        if SENDING[how]:
            smtp.refuse_all(*SENDING[how])
        if how != "down":
            smtp.start()

    def mailbox(self, how):
        getattr(self.polling, how)()
        self.reads = how == "mend"

    def choose(self, name, how):
        self.world.choose_mail(name, how)
        self.choices[name] = how

    def unsubscribe(self, name):
        if mails := [mail for mail in self.told.values() if mail.recipient == address(name)]:
            self.world.open(mails[-1].link("Unsubscribe")).press()
            self.choices[name] = "none"

    def void_links(self, name):
        self.answered.discard(self.waiting().get(name))  # A reply that is still unread is void too.
        self.world.signed_in(name).open("/settings").press("Switch off")
        self.told = {
            turn: mail for turn, mail in self.told.items() if mail.recipient != address(name)
        }

    def reply(self, name):
        mail = self.told.get(turn_id := self.waiting().get(name))
        with self.match.read() as context:
            legal = context.game.legal(context.state, context.names.index(name) + 1)
            is_one_move = context.game.sealed(context.state)
        if mail and mail.kind != "digest" and is_one_move:
            self.deliver(mail.reply(str(legal[0])))
            self.answered.add(turn_id)

    def restart(self, hours):
        self.polling.restart(hours=hours)

    def wait(self, hours):
        for name, turn_id in self.waiting().items():
            could_know = turn_id in self.told or self.choices[name] == "none"
            self.fair_hours[turn_id] += hours if could_know and self.reads else 0
        sent, waiting = self.polling.wait(hours=hours), self.waiting()
        for mail in sent:
            name = next((name for name in NAMES if address(name) == mail.recipient), None)
            if self.bounces:
                self.deliver(mail.bounce("550 5.7.26 The sender is unauthenticated"))
            elif name in waiting and mail.links("m"):
                self.told[waiting[name]] = mail
        for turn_id in self.missed():
            assert self.fair_hours[turn_id] >= HOURS
            assert turn_id not in self.answered

    def waiting(self):
        with self.match.read() as context:
            turns = {context.names[s.number - 1]: context.pending_turn(s) for s in context.seats}
            return {name: turn.id for name, turn in turns.items() if turn}

    def missed(self):
        with self.world.site.db.reading() as session:
            return set(session.exec(select(Turn.id).where(Turn.outcome == "missed")))


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(story=st.lists(st.tuples(EVENTS, st.sampled_from([0, 1, 4, 9, 12])), min_size=4, max_size=9))
@example(story=[(("choose", "Ada", "digest"), 0), (("sending", "down"), 12), (("restart", 0), 12)])
@example(story=[(("sending", "bounces"), 9), (("mailbox", "unplug"), 9), (("mailbox", "mend"), 9)])
@example(story=[(("restart", 0), 4), (("sending", "down"), 0), (("void_links", "Ada"), 12)])
@example(story=[(("sending", "blocks Ada"), 12), (("reply", "Ben"), 12), (("restart", 0), 12)])
@example(
    story=[
        (("choose", "Ada", "none"), 9),
        (("sending", "down"), 0),
        (("choose", "Ada", "digest"), 9),
    ]
)
def test_a_turn_is_missed_only_after_its_whole_time_and_none_waits_for_ever(
    tmp_path, smtp, dovecot, story
):
    folder = f"site{next(_SITES)}"
    put_migrated_sqlite(tmp_path / folder)
    with dovecot.session() as client:
        client.create_folder(folder)
    world = World(tmp_path / folder, smtp, PBEM_IMAP_URL=f"{dovecot.url}/{folder}")
    with closing(world.site.db):
        witness = Witness(world, dovecot, folder)
        witness.sending("works")
        for (event, *details), hours in story:
            getattr(witness, event)(*details)
            witness.wait(0)
            witness.wait(hours)

        witness.sending("works")
        witness.mailbox("mend")
        for hours in (1, 0):
            witness.wait(hours)
        left = set(witness.waiting().values())
        for hours in (HOURS + 5, HOURS + 1):
            witness.wait(hours)
        assert left.isdisjoint(witness.waiting().values())
        assert world.health() == (200, "ok")


@on_postgresql
def test_a_week_with_a_throttle_a_refusing_mailbox_and_a_bad_address(make_world, dovecot):
    """Everyone answers each mail six hours later, on a clock of ten."""
    world = make_world(PBEM_IMAP_URL=dovecot.url, PBEM_OPERATOR=address("Op"))
    polling, good = Polling(world), ("Ada", "Ben", "Cy", "Dee")
    world.smtp.refusals[address("Gone")] = "550 5.1.1 <gone@relay.example.org>: User unknown"
    tables = (("Ada", "Ben"), ("Cy", "Dee", "Ada"), ("Ben", "Gone"))
    matches = {(m := world.start(*names, clock="10h", misses=1000)).id: m for names in tables}
    throttle = "550 Mailbox unavailable. Failure sending mail. Try again later"
    events = {
        0: lambda: world.smtp.refuse_all("RCPT", throttle),
        15: lambda: world.smtp.refuse_all("RCPT", ""),
        30: polling.revoke_password,
        54: lambda: world.smtp.refuse_all("DATA", "452 Zu viele"),
        66: polling.mend,
        90: lambda: world.smtp.refuse_all("RCPT", ""),
    }
    unread, statuses = [], {}
    for hour in range(0, 7 * 24, 3):
        events.get(hour, lambda: None)()
        for mail in [mail for at, mail in unread if at == hour]:
            match, name = (
                matches[mail.message["X-PBEM-Match"]],
                mail.recipient.split("@")[0].title(),
            )
            if name in match.awaited:
                dovecot.deliver(mail.reply(match.page(name).moves[-1]))
        sent = polling.wait(hours=3)
        # A turn of several moves is finished at one sitting.
        unread += [(hour + (3 if m.kind == "answer" else 6), m) for m in sent if m.links("m")]
        statuses[hour] = world.health()[0]

    assert [statuses[hour] for hour in (12, 27, 51, 87, 165)] == [503, 200, 503, 503, 200]
    assert [world.player(name).mail_trouble for name in (*good, "Gone")] == [
        *[None] * 4,
        "bad_address",
    ]
    assert world.mail("Op", "trouble").subject.startswith("Replies cannot be read")
    for match in matches.values():
        with match.read() as context:
            for name, seat in zip(context.names, context.seats, strict=True):
                assert (seat.misses > 0, seat.turns > 2) == (name == "Gone", True)
                if name in good and (turn := context.pending_turn(seat)):
                    assert turn.told_by or world.now - turn.opened_at < timedelta(minutes=10)
