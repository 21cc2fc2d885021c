"""The engines agree with records from a separate implementation of the rules."""

import pytest

from pbem.gamekit.log import play_through
from pbem.games import all_games
from pbem.matches.records import RecordError, replay
from tests.support.playing import examples


@pytest.mark.parametrize("key", all_games())
def test_scores_agree_after_every_entry_and_places_at_the_end(key):
    game = all_games()[key]
    for record in examples(key):
        states = play_through(game, game.start(record["players"], 1), record["log"])
        for entry, (state, _events) in zip(record["log"], states, strict=True):
            if "scores" in entry:
                assert list(game.scores(state)) == entry["scores"]
        result = replay(record)
        assert (result.scores, result.places) == (record["scores"], record["places"])


@pytest.mark.parametrize("key", all_games())
def test_each_illegal_record_is_refused_at_its_illegal_entry(key):
    for record in examples(f"{key}.illegal"):
        with pytest.raises(RecordError) as refusal:
            replay(record)
        assert refusal.value.entry == record["refused"], record["why"]
