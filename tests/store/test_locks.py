"""The audit in `tests/support/lock_audit.py` watches every test. These show that it bites."""

import re

import pytest

from pbem.players.inviting import allow_invitations
from pbem.players.profiles import find_player, player_for
from pbem.store.locks import Lock, lock, lock_match, lock_player
from tests.support.commands import ROOT
from tests.support.world import address


@pytest.mark.parametrize(
    ("order", "breach"),
    [
        ("book ben ada first first", None),
        ("first ada", "PLAYER after MATCH"),
        ("ada ben", "PLAYER after PLAYER"),
        ("first second", "MATCH after MATCH"),
        ("ada book", "ADDRESS_BOOK after PLAYER"),
    ],
)
def test_a_lock_out_of_order_is_a_breach(world, lock_breaches, order, breach):
    first, second = world.start("Ada", "Ben"), world.start("Ada", "Ben")
    takers = {
        "book": lambda session: lock(session, Lock.ADDRESS_BOOK),
        "ada": lambda session: lock_player(session, 1),
        "ben": lambda session: lock_player(session, 2),
        "first": lambda session: lock_match(session, first.id),
        "second": lambda session: lock_match(session, second.id),
    }
    with world.site.db.writing() as session:
        for name in order.split():
            takers[name](session)
    assert [breach in text for text in lock_breaches] == ([True] if breach else [])
    lock_breaches.clear()


def test_changing_a_row_without_its_lock_is_a_breach(world, lock_breaches):
    world.signed_in("Ada")
    with world.site.db.writing() as session:
        allow_invitations(find_player(session, address("Ada")), False)
        player_for(session, address("Ben"))
    assert "Player changed without its lock" in lock_breaches.pop()


def test_no_other_module_takes_a_lock_and_no_view_opens_a_write():
    def having(pattern, files):
        return [path.name for path in ROOT.glob(files) if re.search(pattern, path.read_text())]

    assert having("for_update|pg_advisory", "pbem/**/*.py") == ["locks.py"]
    assert having(r"\.writing\(|transaction\(|edit_(match|league)", "pbem/web/**/*.py") == [
        "writes.py"
    ]
