"""What every game must do: pass `pbem game check`, and leave a record that replays."""

import json

import pytest

from pbem.checking import check_game
from pbem.gamekit.dice import seed_hash
from pbem.games import all_games
from pbem.matches.records import replay, verify
from tests.support.playing import play_out


@pytest.mark.parametrize("key", all_games())
def test_it_passes_every_check_and_skips_none(key):
    results = list(check_game(all_games()[key]))
    assert [str(result) for result in results if result.fault or result.why_skipped] == []


@pytest.mark.parametrize(
    ("key", "variant", "players"),
    [
        (key, variant, players)
        for key, game in all_games().items()
        for variant in (None, *game.variants)
        for players in game.in_variant(variant).player_counts
    ],
)
def test_its_record_replays_and_verifies(key, variant, players):
    game = all_games()[key].in_variant(variant)
    match = play_out(game, players, "one")
    record = {"format": 1, "game": key, "variant": variant, "players": players, "log": match.log}
    record = json.loads(json.dumps({**record, "seed": "one", "seed_hash": seed_hash("one")}))
    result = replay(record)
    assert result.scores == list(game.scores(match.states[-1]))
    assert min(result.places) == 1
    assert verify(record) == sum("chance" in entry for entry in match.log)
