"""What every game must do, with every number of players."""

import json
import random
from functools import cache
from importlib import import_module

import pytest

from pbem.drawing.svg import to_svg
from pbem.gamekit.dice import Dice, seed_hash
from pbem.gamekit.log import play_through
from pbem.gamekit.moves import IllegalMoveError, RuleError, UnreadableMoveError
from pbem.gamekit.voice import Voice
from pbem.games import all_games
from pbem.language import LANGUAGES, speaking
from pbem.matches.records import replay, verify
from tests.support.playing import NAMES, play_out

SEEDS = ("one", "two")
pytestmark = pytest.mark.parametrize(
    ("key", "players"),
    [(key, players) for key, game in all_games().items() for players in game.player_counts],
)


@cache
def played(key, players, seed):
    return play_out(all_games()[key], players, seed)


def positions(key, players, count):
    """A seeded sample of steps at which somebody is to move."""
    game = all_games()[key]
    for seed in SEEDS:
        match = played(key, players, seed)
        steps = [step for step, state in enumerate(match.states) if game.waiting(state)]
        for step in random.Random(seed).sample(steps, min(count, len(steps))):
            yield match, step


def test_random_play_ends_and_its_record_replays_and_verifies(key, players):
    game = all_games()[key]
    for seed in SEEDS:
        match = played(key, players, seed)
        record = {"format": 1, "game": key, "players": players, "log": match.log}
        record = json.loads(json.dumps({**record, "seed": seed, "seed_hash": seed_hash(seed)}))
        result = replay(record)
        assert result.scores == list(game.scores(match.states[-1]))
        assert min(result.places) == 1
        assert verify(record) == sum("chance" in entry for entry in match.log)
        assert not game.waiting(match.states[-1])


def test_legal_moves_are_accepted_and_all_others_refused(key, players):
    game = all_games()[key]
    sample = list(positions(key, players, 25))
    ever_legal = {
        move
        for match, step in sample
        for seat in game.waiting(match.states[step])
        for move in game.legal(match.states[step], seat)
    }
    candidates = sorted(ever_legal, key=str)
    for match, step in sample:
        state = match.states[step]
        tried = random.Random(step).sample(candidates, min(60, len(candidates)))
        for seat in range(1, players + 1):
            legal = game.legal(state, seat)
            assert bool(legal) == (seat in game.waiting(state))
            assert len(set(map(game.choices, legal))) == len(legal)
            for move in legal:
                assert game.parse(f"  {str(move).swapcase().replace(' ', '  ')} ") == move
                assert game.play(state, seat, move)[0] != state
            for move in set(tried) - set(legal):
                with pytest.raises(IllegalMoveError, match=r"\w"):
                    game.play(state, seat, move)


def test_nonsense_is_unreadable_or_impossible_and_never_a_crash(key, players):
    game = all_games()[key]
    for text in ("", "hello there", "x" * 5000, "\x00", "done done done done done"):
        with pytest.raises(UnreadableMoveError):
            game.parse(text)
    match = played(key, players, SEEDS[0])
    first_of_each_kind = {
        e["chance"]: n for n, e in reversed(list(enumerate(match.log))) if "chance" in e
    }
    for step in first_of_each_kind.values():
        for name in match.log[step]:
            for nonsense in (None, 7, "x", [[]], [{}], {"x": {}}, True):
                with pytest.raises(RuleError):
                    game.resolve(match.states[step], {**match.log[step], name: nonsense})


def test_changing_a_secret_changes_nothing_that_another_can_see(key, players):
    game = all_games()[key]
    redraw = import_module(f"tests.games.{key.replace('-', '_')}.secrets").redraw

    def seen(log, seat):
        course = list(play_through(game, game.start(players, game.edition), log))
        state, voice = course[-1][0], Voice(seat, NAMES[:players])
        view = game.view(state, seat)
        return state, (
            [game.view(state, seat) for state, _events in course],
            [[event for event in events if event.visible_to(seat)] for _state, events in course],
            to_svg(game.scene(view, voice), ""),
            game.legal(state, seat) if seat else None,
        )

    changed = 0
    for match, step in positions(key, players, 4):
        for seat in (None, *range(1, players + 1)):
            log = json.loads(json.dumps(match.log[:step]))
            true_state, truly_seen = seen(log, seat)
            other_state, otherwise_seen = seen(redraw(log, seat, random.Random(step)), seat)
            assert otherwise_seen == truly_seen
            changed += other_state != true_state
    assert changed > players if redraw.finds_secrets else changed == 0


def test_everything_has_words(key, players):
    game = all_games()[key]
    for match, step in positions(key, players, 15):
        state = match.states[step]
        seat = min(game.waiting(state))
        view, voice = game.view(state, seat), Voice(seat, NAMES[:players])
        legal = game.legal(state, seat)
        assert len({game.explain(view, move, voice) for move in legal}) == len(legal)
        assert all(isinstance(game.preview(view, move, voice), str) for move in legal)
        assert game.prompt(view, voice)
        assert all(game.describe(view, voice))
        assert game.bot(view, legal, Dice("bot")) in legal
        spots = {spot.choice for spot in game.scene(view, voice).spots}
        for first, *rest in map(game.choices, legal):
            assert not rest or game.explain_choice(view, first, voice)
            assert game.to_share(view) or set(rest) <= spots
    match = played(key, players, SEEDS[0])
    for _state, events in play_through(game, match.states[0], match.log):
        for event in events:
            for reader in filter(event.visible_to, (1, None)):
                passages = game.narrate(event, Voice(reader, NAMES[:players]))
                assert all(passage.text for passage in passages)


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_picture_cuts_our_own_words_short(key, players, language):
    game = all_games()[key]
    for match, step in positions(key, players, 8):
        with speaking(language):
            scene = game.scene(game.view(match.states[step], 1), Voice(1, NAMES[:players]))
        assert [shape.text for shape in scene.shapes if "…" in getattr(shape, "text", "")] == []
