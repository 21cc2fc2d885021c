from dataclasses import replace

import pytest

from pbem.gamekit.contract import Game
from pbem.gamekit.dice import Dice
from pbem.gamekit.levels import Level
from pbem.gamekit.moves import move
from pbem.gamekit.playouts import Playout, bot_at
from pbem.games import all_games
from tests.support.playing import play_out

GAMES = [game.in_variant(name) for game in all_games().values() for name in (None, *game.variants)]
each_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: f"{game.key}-{game.variant}")


def has_four(columns, seat):
    """Whether the seat has four in a row, after discs were dropped in these columns."""
    own = sum(
        1 << 7 * column + columns[:turn].count(column)
        for turn, column in enumerate(columns)
        if turn % 2 + 1 == seat
    )
    return any(own & own >> step & own >> 2 * step & own >> 3 * step for step in (1, 6, 7, 8))


FOUR_IN_A_ROW = Game(
    key="four",
    title="Four in a row",
    goal="",
    players=[2],
    moves=["drop [0-6]"],
    folder=__name__,
    start=lambda players, edition: (),
    waiting=lambda state: frozenset([len(state) % 2 + 1]),
    legal=lambda state, seat: [move("drop", n) for n in range(7) if state.count(n) < 6],
    after=lambda state, seat, drop: (*state, int(drop.args[0])),
    over=lambda state: len(state) == 42 or has_four(state, 2 - len(state) % 2),
    scores=lambda state: (has_four(state, 1), has_four(state, 2)),
    view=lambda state, seat: state,
    describe=lambda view, voice: [],
    imagine=lambda view, seat, dice: view,
)
# Seat 1 seals a sure 1, or a bet that pays 6 unless seat 2 seals the same word, and then costs 1.
# The bet is only bad against someone who can see it.
BETTING = replace(
    FOUR_IN_A_ROW,
    sealed=lambda state: True,
    waiting=lambda state: frozenset(range(len(state) + 1, 3)),
    legal=lambda state, seat: [move(word) for word in ("sure", "heads", "tails")[seat - 1 :]],
    after=lambda state, seat, word: (*state, word.verb),
    over=lambda state: len(state) == 2,
    scores=lambda state: (1 if state[0] == "sure" else -1 if state[0] == state[1] else 6, 0),
    view=lambda state, seat: (),
    evaluate=lambda state: None,
)


def strong_move(game, state, seat, seed="one"):
    view, legal = game.view(state, seat), game.legal(state, seat)
    return bot_at(game, Level.STRONG)(view, seat, legal, Dice(seed))


@pytest.mark.parametrize("key", all_games())
@pytest.mark.parametrize("seat", [1, 2])
def test_the_bot_beats_random_play(key, seat):
    game, games = all_games()[key], 8
    scores = [game.scores(play_out(game, 2, str(n), bots=[seat]).states[-1]) for n in range(games)]
    assert sum(score[seat - 1] > score[2 - seat] for score in scores) >= 0.85 * games


@pytest.mark.parametrize(
    ("columns", "best"),
    [((0, 6, 0, 6, 0, 6), 0), ((0, 6, 0, 6, 1, 6), 6), ((3, 0, 4, 0, 5, 6, 6), 2)],
    ids=["wins", "blocks a column", "blocks a row"],
)
def test_the_search_needs_no_evaluation(columns, best):
    assert strong_move(FOUR_IN_A_ROW, columns, len(columns) % 2 + 1) == move("drop", best)


def test_nobody_in_a_simulation_sees_a_sealed_move():
    assert strong_move(BETTING, (), 1) != move("sure")


@each_game
def test_an_imagined_state_gives_the_same_view_and_moves(game):
    for players in (game.player_counts[0], game.player_counts[-1]):
        for state in play_out(game, players, "one").states[::3]:
            for seat in game.waiting(state):
                imagined = game.imagine(view := game.view(state, seat), seat, Dice("two"))
                assert game.view(imagined, seat) == view
                assert game.legal(imagined, seat) == game.legal(state, seat)


@each_game
def test_the_strong_bot_plays_a_whole_game(game):
    hasty = replace(game, effort=lambda view: 1)
    played = Playout(game, game.player_counts[-1], "one").play({2: bot_at(hasty, Level.STRONG)})
    scores = game.scores(played.states[-1])
    assert scores[1] == max(scores)


@each_game
def test_the_strong_bot_repeats_itself(game):
    state = next(state for state in play_out(game, 2, "one").states[9:] if game.waiting(state))
    seat = min(game.waiting(state))
    assert strong_move(game, state, seat) == strong_move(game, state, seat)
