"""Games that are installed beside ours, and what happens when they break or go."""

import subprocess
import sys
from datetime import timedelta

import pytest

from pbem.games import all_games
from pbem.matches import snapshots
from pbem.worker import recover_after_restart
from tests.support.commands import ROOT, pbem
from tests.support.databases import on_both_databases
from tests.support.league import League
from tests.support.packages import NIM
from tests.support.world import address

TROUBLES = {
    "removed": lambda packages: packages.remove("nim_game"),
    "broken": lambda packages: packages.install("nim_game", "raise SystemExit('no')"),
    "misshapen": lambda packages: packages.install(
        "nim_game", NIM.replace("    view=", "    shelf_order=None,\n    view=")
    ),
    "claimed twice": lambda packages: packages.install("other_nim", NIM),
}


@pytest.mark.parametrize("trouble", TROUBLES)
def test_its_matches_wait_while_a_game_is_missing(make_world, packages, trouble):
    packages.install("nim_game", NIM)
    world = make_world(PBEM_OPERATOR=address("Op"))
    match, other = world.start("Ada", "Ben", game="nim"), world.start("Ada", "Cy", clock="60d")
    league = League(world, 2, "nim")
    world.send()
    (mover,) = match.awaited
    url, deadline = match.seat_url(mover), match.deadline(mover)

    TROUBLES[trouble](packages)
    recover_after_restart(world.site)
    assert [mail.recipient for mail in world.wait(days=30) if "nim" in mail.subject] == [
        address("Op")
    ]
    assert "Rival Kings" in world.signed_in("Ada").open("/").text
    assert "“nim” is missing" in world.signed_in("Op").open("/operator").text
    assert world.open(url).heading == "This game is not available just now"
    assert world.signed_in("Ada").open(league.url).heading == world.open(url).heading
    assert other.move("Ada").status == 200

    if trouble == "claimed twice":
        packages.remove("other_nim")
    packages.install("nim_game", NIM)
    recover_after_restart(world.site)
    world.skip()
    assert (match.deadline(mover) - deadline, match.step) == (timedelta(days=30), 0)
    assert match.move(mover).status == 200


@on_both_databases
def test_a_missing_games_mail_leaves_as_soon_as_it_is_back(make_world, packages):
    packages.install("nim_game", NIM)
    world = make_world()
    world.start("Ada", "Ben", game="nim")
    packages.remove("nim_game")
    recover_after_restart(world.site)
    assert world.send() == []
    packages.install("nim_game", NIM)
    recover_after_restart(world.site)
    assert world.send()


def test_a_reply_for_a_missing_game_is_answered_and_can_be_sent_again(make_world, packages):
    packages.install("nim_game", NIM)
    world = make_world()
    match = world.start("Ada", "Ben", game="nim")
    mail = world.mail(match.awaited[0], "turn")
    packages.remove("nim_game")
    (answer,) = world.reply(mail, "take 1")
    assert "not available just now" in answer.words
    packages.install("nim_game", NIM)
    world.reply(mail, "take 1")
    assert match.step == 1


def test_a_snapshot_belongs_to_the_code_that_was_loaded_and_to_all_of_its_package(packages):
    (rules := packages.folder / "nim_game" / "rules").mkdir(parents=True)
    (rules / "__init__.py").write_text(NIM)
    packages.install("nim_game", "from nim_game.rules import GAME")
    game = all_games()["nim"]
    (rules.parent / "cards.py").write_text("# An upgrade, while the site runs.")
    frozen = snapshots.freeze(game, (13, 1), 0)
    assert snapshots.thaw(game, frozen, 0) == (13, 1)
    packages.forget()
    assert snapshots.thaw(all_games()["nim"], frozen, 0) is None


def test_a_package_cannot_take_the_key_of_another_game(packages):
    packages.install("thief", NIM.replace('"nim"', '"baron"'), key="baron")
    assert all_games()["baron"].title == "Baron"
    assert "another game has the key" in all_games().faults["baron"]


def test_the_command_says_why_a_game_failed_to_load(packages):
    packages.install("nim_game", NIM.replace("    moves=", "    # moves="))
    outcome = pbem("game", "check", "nim")
    assert (outcome.status, "needs `moves`" in outcome.err) == (1, True)


def test_a_game_that_imports_a_missing_module_is_left_out_and_the_module_is_named(packages):
    packages.install("nim_game", NIM.replace("pbem.gamekit.contract", "pbem.games.contract"))
    assert list(all_games()) == ["rival-kings", "baron", "conquest"]
    outcome = pbem("game", "check", "nim")
    assert outcome.status == 1
    assert "No module named 'pbem.games.contract'" in outcome.err


def test_a_snapshot_is_not_used_once_the_game_or_the_kit_has_changed(packages, monkeypatch):
    def is_used():
        return snapshots.thaw(all_games()["nim"], frozen, 0) is not None

    packages.install("nim_game", NIM)
    frozen = snapshots.freeze(all_games()["nim"], all_games()["nim"].start(2, 1), 0)
    packages.install("nim_game", NIM.replace("13", "14"))
    assert not is_used()
    packages.install("nim_game", NIM)
    assert is_used()
    monkeypatch.setattr("pbem.gamekit.registry._KIT", "pbem.drawing")
    packages.forget()
    assert not is_used()


def test_looking_back_begins_with_the_opening_board(make_world, packages):
    packages.install("nim_game", NIM)
    match = make_world().start("Ada", "Ben", game="nim")
    match.move(match.awaited[0])
    assert "13 stones" in match.page("Ada").follow("Look back").follow(r"|‹").text


def test_the_example_installs_beside_our_wheel_and_plays(tmp_path):
    def run(*arguments, cwd):
        done = subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    for project in (ROOT, ROOT / "examples" / "four-in-a-row"):
        run("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=project)
    installed = tmp_path / "installed"
    offline = ("--no-deps", "--no-index", "--no-compile", "--target", installed)
    run("-m", "pip", "install", *offline, *tmp_path.glob("*.whl"), cwd=tmp_path)
    (installed / "tests").symlink_to(ROOT / "tests")
    (installed / "scripts").symlink_to(ROOT / "scripts")
    assert run("-m", "tests.games.play_the_example", cwd=installed).startswith(str(installed))
