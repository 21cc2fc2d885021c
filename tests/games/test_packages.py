"""Games that are installed beside ours."""

import subprocess
import sys

from pbem.games import all_games
from pbem.matches import snapshots
from tests.support.commands import ROOT, pbem
from tests.support.packages import NIM


def test_a_key_that_two_packages_claim_gives_no_game(packages):
    packages.install("nim_game", NIM)
    packages.install("other_nim", NIM)
    assert "2 packages claim this key" in all_games().faults["nim"]
    assert "nim" not in all_games()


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
