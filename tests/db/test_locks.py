"""Who waits for whom, and that the audit in `tests/support/lock_audit.py` bites."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from pbem.matches import outages
from pbem.matches.context import MatchContext
from pbem.matches.incidents import resign
from pbem.players.profiles import player_for
from tests.support.commands import ROOT, eventually
from tests.support.databases import on_postgresql
from tests.support.racing import is_anyone_waiting
from tests.support.world import address


def must_wait(world, held, act):
    """Whether the act waits while that transaction is open."""
    with ThreadPoolExecutor(1) as pool:
        with held:
            acting = pool.submit(act)
            eventually(lambda: acting.done() or is_anyone_waiting(world))
            waits = not acting.done()
        acting.result()
    return waits


@on_postgresql
@pytest.mark.parametrize(
    ("held", "waiting"),
    [
        ("own match", {"move", "mail", "settings"}),
        ("own seat", {"move", "mail", "settings"}),
        ("other match", {"settings"}),
        ("site", {"move", "mail", "settings"}),
        ("nothing", set()),
    ],
)
def test_an_act_waits_only_for_its_own_match_or_the_site(world, held, waiting):
    db, other = world.site.db, world.start("Cy", "Dee")
    world.send()
    own, settings = world.start("Ada", "Ben"), world.signed_in("Eve").open("/settings")
    with own.read() as match:
        seat_id = match.seat(2).id
    transaction = {
        "own match": lambda: db.writing(own.id),
        "own seat": lambda: db.writing(seat_id=seat_id),
        "other match": lambda: db.writing(other.id),
        "site": db.writing,
        "nothing": db.bookkeeping,
    }[held]
    world.sweep()
    acts = {
        "mail": world.send,
        "move": lambda: own.move("Ada"),
        "settings": lambda: settings.press("Save", name="Eva"),
        "page": lambda: own.page("Ben"),
        "heartbeat": lambda: outages.heartbeat(world.site),
    }
    assert {name for name, act in acts.items() if must_wait(world, transaction(), act)} == waiting


def test_a_change_beyond_what_a_transaction_is_about_is_a_breach(world, lock_breaches):
    own, other = world.start("Ada", "Ben"), world.start("Ada", "Ben")

    def breaches(transaction, match):
        lock_breaches.clear()
        with transaction as session:
            context = MatchContext.load(session, match.id, world.now)
            resign(context, context.seat(1))
        return {breach.split()[0] for breach in lock_breaches}

    assert {"Match", "Seat"} <= breaches(world.site.db.writing(own.id), other)
    assert {"Match", "Seat"} <= breaches(world.site.db.bookkeeping(), world.start("Ada", "Ben"))
    assert breaches(world.site.db.writing(own.id), own) == set()
    with world.site.db.writing(own.id) as session:
        player_for(session, address("Cy"))
    assert "Player changed without its lock" in lock_breaches.pop()


def test_no_other_module_takes_a_lock_and_one_opens_the_views_transactions():
    def having(pattern, files):
        return {path.name for path in ROOT.glob(files) if re.search(pattern, path.read_text())}

    assert having("pg_advisory", "pbem/**/*.py") == {"engine.py"}
    assert having("for_update", "pbem/**/*.py") == {"notices.py"}
    assert len(having(r"\.writing\(|transaction\(|edit_(match|league)", "pbem/web/**/*.py")) == 1
