import json

import pytest

from pbem.gamekit import levels
from pbem.matches.records import replay
from pbem.matches.sweep import sweep_strong_bots
from pbem.worker import recover_after_restart
from tests.support.commands import pbem
from tests.support.databases import on_both_databases
from tests.support.league import League
from tests.support.packages import NIM
from tests.support.world import Match, address

RICHER_NIM = f"""{NIM}
from dataclasses import replace
from pbem.gamekit.contract import Variant

quick = Variant("quick game", "Six stones.", {{"start": lambda players, edition: Heap(6)}})
GAME = replace(GAME, variants={{"quick": quick}}, imagine=lambda heap, seat, dice: heap)
"""


def forbid_searching(patch):
    patch.setattr(levels, "best_move", lambda *_arguments: pytest.fail("a bot has searched"))


@on_both_databases
def test_a_strong_bot_thinks_only_in_its_own_job(make_world, packages, monkeypatch):
    packages.install("nim_game", RICHER_NIM)
    world = make_world()
    with monkeypatch.context() as patch:
        forbid_searching(patch)
        match = world.start("Ada", "bot:strong", game="nim")
        if match.awaited == ["Ada"]:
            match.move("Ada")
        world.wait(hours=1)
        assert "Ada" not in match.awaited
        with pytest.raises(pytest.fail.Exception, match="has searched"):
            sweep_strong_bots(world.site)
    sweep_strong_bots(world.site)
    assert match.awaited == ["Ada"]

    forbid_searching(monkeypatch)
    step = match.step
    world.send()
    world.now = match.deadline("Ada")
    world.wait(hours=1)
    assert match.step == step + 1  # Her stand-in has played.


def test_a_variant_is_kept_in_the_record_and_by_a_league(make_world, packages):
    packages.install("nim_game", RICHER_NIM)
    world = make_world()
    page = world.signed_in("Ada").open("/").follow("Start a match")
    page = page.press("Invite", game="nim:quick", bots="1", level="easy")
    assert "Variant: quick game." in page.text
    (match,) = League(world, 2, "nim", variant="quick").matches()
    assert "6 stones" in match.page("Ada").text
    match.play_until(lambda: not match.awaited)
    assert match.record["variant"] == "quick"
    assert replay(match.record).places == match.record["places"]
    assert replay({**match.record, "variant": None}).places is None


def test_a_variant_that_is_dropped_stops_only_its_game(make_world, packages):
    packages.install("nim_game", RICHER_NIM)
    world = make_world(PBEM_OPERATOR=address("Op"))
    league = League(world, 2, "nim", variant="quick")
    world.send()
    packages.install("nim_game", NIM)
    recover_after_restart(world.site)
    world.sweep()
    assert "a variant that is in use is gone" in world.mail("Op", "trouble").words
    assert (world.signed_in("Ada").open("/").status, world.open(league.url).status) == (200, 503)


def test_the_commands_take_levels_and_variants(make_world, packages):
    packages.install("nim_game", RICHER_NIM)
    world = make_world()
    made = pbem("match", "new", "nim", "ada@example.org", "bot:easy", "--variant", "quick")
    assert Match(world, made.out.strip()).summary["variant"] == "quick"
    assert "It has: quick" in pbem("match", "new", "nim", "a@b.org", "bot", "--variant", "x").err
    assert "easy, normal, strong" in pbem("match", "new", "nim", "a@b.org", "bot:wise").err
    tally = json.loads(pbem("game", "duel", "nim", "strong", "easy", "--games", 6).out)
    assert tally["won"] > tally["lost"] == 6 - tally["won"]
