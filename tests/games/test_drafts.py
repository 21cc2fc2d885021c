"""A drafted page shows nothing hidden."""

import random
from copy import deepcopy
from urllib.parse import urlencode

import pytest

from pbem.checking.rules import random_drafts
from pbem.db.tables import Via
from pbem.gamekit.dice import Dice
from pbem.games import all_games
from pbem.matches import flow
from pbem.matches.context import edit_match
from pbem.matches.flow import end_turns
from tests.support.playing import play_out

pytestmark = pytest.mark.parametrize("key", all_games())


def test_a_drafted_page_is_the_same_whatever_the_hidden_cards_and_the_seed(world, key):
    game = all_games()[key]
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
            state, name, nonce = context.state, context.names[seat - 1], context.position_nonce()
        url = f"{match.seat_url(name)}?step={len(log)}"
        return state, [world.open(url + query).markup.replace(nonce, "") for query in queries]

    for step in rng.sample([n for n in steps if n < 60], 8):
        state, log = played.states[step], deepcopy(played.log[:step])
        if len(game.legal(state, seat := min(game.waiting(state)))) == 1:
            continue
        queries = [
            "&" + urlencode({"draft": draft.moves}, doseq=True)
            for draft in random_drafts(game, state, seat, Dice("draft", step))
        ]
        _state, pages = pages_after(log, "aa" * 32, queries)
        other_log = game.redraw(game, log, seat, Dice("redraw", step))
        other_state, other_pages = pages_after(other_log, "bb" * 32, queries)
        assert pages == other_pages
        assert all("Not confirmed yet" in page and "dropped" not in page for page in pages)
        changed += other_state != state
    assert bool(changed) == (key != "conquest")  # Its dice are open to all.
