"""A draft shows nothing hidden, and agrees with what confirming it does."""

import random
from copy import deepcopy
from importlib import import_module
from urllib.parse import urlencode

import pytest

from pbem.drawing.scene import Label
from pbem.gamekit.contract import Sketch
from pbem.gamekit.drafts import Draft
from pbem.gamekit.voice import Voice
from pbem.games import all_games
from pbem.matches import flow
from pbem.matches.context import edit_match
from pbem.matches.turns import end_turns
from pbem.store.tables import Via
from tests.support.databases import on_sqlite
from tests.support.playing import NAMES, play_out

pytestmark = pytest.mark.parametrize("key", all_games())


def drafts_at(game, state, seat, rng):
    """A random draft, after each of its moves."""
    draft = Draft(game, Sketch(game.view(state, seat), game.legal(state, seat)))
    while draft.now.legal:
        (draft, _rest) = draft.with_moves([rng.choice(draft.now.legal)])
        yield draft


def words(game, view, voice):
    return {shape.text for shape in game.scene(view, voice).shapes if isinstance(shape, Label)}


@pytest.mark.parametrize("seed", ["one", "two"])
def test_a_draft_agrees_with_what_confirming_does(key, seed):
    game, rng, went_on = all_games()[key], random.Random(seed), 0
    players = game.player_counts[-1 if seed == "one" else 0]
    for state in play_out(game, players, seed).states:
        if not game.waiting(state) or game.sealed(state):
            continue
        seat = min(game.waiting(state))
        voice = Voice(seat, NAMES[:players])
        for draft in drafts_at(game, state, seat, rng):
            for move in (draft.moves[-1], *draft.forced):
                state = game.play(state, seat, move)[0]
            if draft.now.legal:
                went_on += 1
                assert list(draft.now.legal) == list(game.legal(state, seat))
                real = game.view(state, seat)
                assert game.prompt(draft.now.view, voice) == game.prompt(real, voice)
                unlike = words(game, draft.now.view, voice) - words(game, real, voice)
                assert unlike <= {"?", "face down"}
            elif draft.now.button:
                assert not game.ends_turn(draft.moves[-1])
    assert went_on > 5


@on_sqlite
def test_a_drafted_page_is_the_same_whatever_the_hidden_cards_and_the_seed(world, key):
    game = all_games()[key]
    redraw = import_module(f"tests.games.{key.replace('-', '_')}.secrets").redraw
    match, played, rng = (
        world.start("Ada", "Ben", game=key),
        play_out(game, 2, "one"),
        random.Random(1),
    )
    steps = [n for n, s in enumerate(played.states) if game.waiting(s) and not game.sealed(s)]
    changed = 0

    def pages_after(log, seed, queries):
        with edit_match(world.site, match.id) as context:
            end_turns(context)
            for entry in context.log():
                context.session.delete(entry)
            context.session.flush()
            context.row.step, context.row.seed, context.state = 0, seed, played.states[0]
            for entry in log:
                flow.append(context, entry, Via.FORM)
            flow.advance(context)
            state, name = context.state, context.names[seat - 1]
        url = f"{match.seat_url(name)}?step={len(log)}"
        return state, [world.open(url + query).markup for query in queries]

    for step in rng.sample([n for n in steps if n < 60], 8):
        state, log = played.states[step], deepcopy(played.log[:step])
        if len(game.legal(state, seat := min(game.waiting(state)))) == 1:
            continue
        queries = [
            "&" + urlencode({"draft": draft.moves}, doseq=True)
            for draft in drafts_at(game, state, seat, rng)
        ]
        _state, pages = pages_after(log, "aa" * 32, queries)
        other_state, other_pages = pages_after(redraw(log, seat, rng), "bb" * 32, queries)
        assert pages == other_pages
        assert all("Not confirmed yet" in page and "dropped" not in page for page in pages)
        changed += other_state != state
    assert changed or not redraw.finds_secrets
