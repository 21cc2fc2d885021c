"""`pbem game check` passes a tiny game, and finds each fault that is planted."""

import random
import re
from dataclasses import replace

import pytest

from pbem.checking import CHECKS, check_game, rules, secrets, teaching, words
from pbem.checking.trial import BrokenRuleError, Trial
from pbem.gamekit.contract import Game, Lesson, Shortcut, Sketch, Term, Variant
from pbem.gamekit.lessons import moved
from pbem.gamekit.moves import IllegalMoveError, move
from pbem.games import all_games
from tests.support.commands import pbem
from tests.support.nim import GAME as NIM
from tests.support.nim import Heap
from tests.support.packages import NIM as NIM_SOURCE

KINGS, BARON = all_games()["rival-kings"], all_games()["baron"]
unseeded = random.Random(1)


def with_leak(game, leak):
    """The game, with something of the state in its views."""
    return replace(
        game,
        view=lambda state, seat: (game.view(state, seat), leak(state)),
        scene=lambda view, voice: game.scene(view[0], voice),
        draft=lambda before, move: Sketch(before.view),
    )


def with_lesson(game, *log):
    return replace(game, lesson=Lesson(opponents=["Robin"], log=log, last_note="Count."))


FAULTS = {
    "a note on the opponent's move": (
        with_lesson(NIM, moved(1, "take 1", "Take."), moved(2, "take 1", "Watch.")),
        teaching.lesson_can_be_tapped,
        "seat 1",
    ),
    "one note for two taps": (
        with_lesson(BARON, *BARON.lesson.log[:38], moved(1, "lay forest K13", "Lay it.")),
        teaching.lesson_can_be_tapped,
        "no tap fits note 2",
    ),
    "two terms with one name": (
        replace(NIM, glossary=[Term("heap", "All the stones."), Term("pile|heap", "Yours.")]),
        teaching.terms_are_explained,
        "“heap\\?”",
    ),
    "the bot cheats in a draft": (
        replace(BARON, bot=lambda view, legal, dice: move("take", 1)),
        teaching.hints_are_legal,
        "not legal in a draft",
    ),
    "chance of its own": (
        replace(NIM, start=lambda players, edition: Heap(unseeded.randrange(9, 99))),
        rules.matches_end_and_replay,
        "another state",
    ),
    "a score too few": (
        replace(NIM, scores=lambda heap: (0,)),
        rules.matches_end_and_replay,
        "for each seat",
    ),
    "any move plays": (
        replace(NIM, play=lambda heap, seat, taken: (NIM.after(heap, seat, taken), [])),
        rules.only_legal_moves_play,
        "is not legal",
    ),
    "a last score is missing": (
        replace(NIM, scores=lambda heap: (0, 0 if heap.stones else None)),
        rules.matches_end_and_replay,
        "for each seat",
    ),
    "a move that is never legal plays": (
        replace(
            NIM,
            moves=["take [1-9]"],
            play=lambda *turn: (turn[0], []) if turn[2] == move("take", 9) else NIM.play(*turn),
        ),
        rules.only_legal_moves_play,
        "“take 9” is not legal",
    ),
    "a shortcut cheats": (
        replace(NIM, shortcuts=lambda sketch, voice: [Shortcut((move("take", 9),), "All")]),
        rules.drafts_agree,
        "“All” is not legal",
    ),
    "the bot has chance of its own": (
        replace(NIM, bot=lambda view, legal, dice: unseeded.choice(legal)),
        rules.bots_play_legal_moves,
        "varies",
    ),
    "no outline": (
        replace(NIM, outline=lambda move, voice: None),
        words.everything_has_words,
        "`outline`",
    ),
    "a move is misread": (
        replace(NIM, parse=lambda text: move("take", 1)),
        rules.notation_goes_there_and_back,
        "“take 2” is not read",
    ),
    "nonsense is read": (
        replace(NIM, parse=lambda text: move("take", 1)),
        rules.nonsense_is_refused,
        "is read as a move",
    ),
    "a draft offers too much": (
        replace(NIM, draft=lambda before, _move: Sketch(before.view, before.legal[1:])),
        rules.drafts_agree,
        "after drafting",
    ),
    "the bot cheats": (
        replace(NIM, bot=lambda view, legal, dice: move("take", 3), imagine=None),
        rules.bots_play_legal_moves,
        "not legal",
    ),
    "a sealed card shows": (
        with_leak(KINGS, lambda state: state.chosen),
        secrets.sealed_moves_stay_secret,
        "has sealed",
    ),
    "the whole state shows": (
        with_leak(BARON, lambda state: state),
        secrets.dealt_secrets_stay_secret,
        "is hidden",
    ),
    "a wild imagination": (
        replace(NIM, imagine=lambda view, seat, dice: Heap(99)),
        secrets.imagined_states_fit,
        "another view",
    ),
    "one label for all": (
        replace(NIM, explain=lambda view, move, voice: "Take"),
        words.everything_has_words,
        "a label of its own",
    ),
    "labels that mislead": (
        replace(NIM, explain=lambda view, move, voice: f"Take {4 - int(move.args[0])}"),
        words.replies_are_understood,
        "is not read",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_found(fault):
    game, check, words = FAULTS[fault]
    with pytest.raises(BrokenRuleError, match=words):
        check(Trial(game, 2))


def test_a_game_of_only_the_core_passes(packages):
    packages.install("nim_game", NIM_SOURCE)
    outcome = pbem("game", "check", "nim")
    assert outcome.status == 0, outcome.out
    assert outcome.out.count("ok  ") == len(CHECKS) - 3
    assert "skipped the lesson replays" in outcome.out
    assert "nim\tNim\t2 players" in pbem("game", "list").out


def test_a_crash_names_the_seed_and_the_moves_that_lead_to_it(packages):
    packages.install("nim_game", NIM_SOURCE.replace("{heap.stones} s", "{1 // heap.stones} s"))
    outcome = pbem("game", "check", "nim")
    assert outcome.status == 1
    assert "ZeroDivisionError" in outcome.out
    moves = re.search(r"seed check-1, 2 players\s+moves: (.*)", outcome.out)[1]
    assert sum(map(int, re.findall(r"take (\d)", moves))) == 13


def test_a_lesson_that_breaks_the_rules_is_named_with_its_entry():
    game = with_lesson(NIM, moved(1, "take 1", "Take."), moved(1, "take 1"))
    fault = next(result.fault for result in check_game(game) if result.fault)
    assert "entry 1 of the lesson is refused: It is not your turn." in fault
    assert "seed" not in fault


def test_a_game_that_exits_fails(packages):
    packages.install(
        "nim_game", NIM_SOURCE.replace("over=lambda heap:", "over=lambda heap: exit(0) or")
    )
    assert pbem("game", "check", "nim").status == 1


def test_a_variant_gets_defaults_of_its_own():
    changes = {"moves": ["take [4]"], "legal": lambda heap, seat: [move("take", 4)], "players": [3]}
    game = replace(NIM, variants={"four": Variant("four", "Take four.", changes)}).in_variant(
        "four"
    )
    assert game.play(Heap(13), 1, game.parse("take 4"))[0].stones == 9
    assert list(game.player_counts) == [3]
    with pytest.raises(IllegalMoveError):
        game.play(Heap(13), 1, move("take", 1))


def test_a_mail_that_would_be_clipped_is_found(packages):
    wordy = NIM_SOURCE.replace("    view=", "    prompt=lambda *_: 'Go. ' * 30_000,\n    view=")
    packages.install("nim_game", wordy)
    assert "bytes of HTML" in pbem("game", "check", "nim").out


def test_view_has_no_default():
    core = ("key", "title", "goal", "start", "waiting", "legal", "over", "scores", "describe")
    with pytest.raises(TypeError, match="view"):
        Game(players=[2], moves=NIM.moves, after=NIM.after, **{n: getattr(NIM, n) for n in core})
