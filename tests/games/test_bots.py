import pytest

from pbem.games import all_games
from tests.support.playing import play_out


@pytest.mark.parametrize("key", all_games())
@pytest.mark.parametrize("seat", [1, 2])
def test_the_bot_beats_random_play(key, seat):
    game, games = all_games()[key], 8
    scores = [game.scores(play_out(game, 2, str(n), bots=[seat]).states[-1]) for n in range(games)]
    assert sum(score[seat - 1] > score[2 - seat] for score in scores) >= 0.85 * games
