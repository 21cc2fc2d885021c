"""The short variant: the same rules, with fewer tiles."""

from collections import Counter

import pytest

from pbem.gamekit.contract import Sketch
from pbem.gamekit.dice import Dice
from pbem.gamekit.log import play_through
from pbem.gamekit.moves import ImpossibleChanceError
from pbem.games.baron import GAME
from tests.support.playing import play_out

SHORT = GAME.in_variant("short")


def setup_of(game, players=2):
    return game.roll(game.start(players, 1), Dice("one"))


@pytest.mark.parametrize("players", SHORT.player_counts)
def test_everyone_has_equally_many_turns(players):
    played = play_out(SHORT, players, "one", bots=range(1, players + 1))
    turns = Counter(e["seat"] for e in played.log[1:] if e["move"].startswith(("lay", "discard")))
    assert list(turns.values()) == [SHORT.waits[players] / players] * players


@pytest.mark.parametrize(("game", "other"), [(SHORT, GAME), (GAME, SHORT)])
def test_a_setup_of_the_other_length_is_refused(game, other):
    with pytest.raises(ImpossibleChanceError, match="the pile has"):
        game.resolve(game.start(2, 1), setup_of(other))


def test_a_setup_with_tiles_that_only_the_full_game_has_is_refused():
    setup = setup_of(SHORT)
    setup["pile"][:2] = ["ruin", "ruin"]
    with pytest.raises(ImpossibleChanceError, match="that many of: ruin"):
        SHORT.resolve(SHORT.start(2, 1), setup)


def test_a_redrawn_log_replays_to_the_same_view():
    played = play_out(SHORT, 3, "one")
    log = SHORT.redraw(SHORT, played.log[:12], 1, Dice("two"))
    *_earlier, (state, _events) = play_through(SHORT, played.states[0], log)
    assert state != played.states[12]
    assert SHORT.view(state, 1) == SHORT.view(played.states[12], 1)


def test_a_draft_stays_in_the_short_game():
    state = play_out(SHORT, 2, "one").states[1]
    before = Sketch(SHORT.view(state, 1), SHORT.legal(state, 1))
    after = SHORT.draft(before, before.legal[0])
    assert after.view.short
    assert after.legal == SHORT.legal(SHORT.play(state, 1, before.legal[0])[0], 1)
