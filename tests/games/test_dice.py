import hashlib
import hmac
from collections import Counter

import pytest

from pbem.gamekit.dice import Dice, chance_dice, seed_hash
from pbem.games import all_games
from pbem.matches.records import RecordError, verify
from tests.support.playing import play_out


def test_the_stream_is_the_documented_one():
    def documented(k):
        digest = hmac.new(b"abc", f"chance:3:{k}".encode(), hashlib.sha256).digest()
        return int.from_bytes(digest[:8], "big")

    dice = chance_dice("abc", 3)
    assert [dice.below(6) for _ in range(20)] == [documented(k) % 6 for k in range(20)]
    assert seed_hash("abc").startswith("ba7816bf8f01cfea")


def test_every_order_of_a_shuffle_is_about_as_likely():
    dice = Dice("fair")
    orders = Counter("".join(dice.shuffled("abc")) for _ in range(6000))
    assert len(orders) == 6
    assert all(900 < count < 1100 for count in orders.values())


def finished(seed):
    log = play_out(all_games()["rival-kings"], 2, seed).log
    record = {"format": 1, "game": "rival-kings", "players": 2, "log": log}
    return {**record, "seed": seed, "seed_hash": seed_hash(seed)}


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"seed": "other"}, "does not fit"),
        ({"seed": None}, "not a finished record"),
        ({"log": finished("other")["log"]}, "entry 0 is not what the seed gives"),
        ({"log": finished("true")["log"][:30]}, "not a finished record"),
        ({"scores": [99, 0]}, "claims the scores"),
    ],
)
def test_verify_refuses(change, why):
    with pytest.raises(RecordError, match=why):
        verify({**finished("true"), **change})


def test_verify_notices_one_changed_deal():
    record = finished("true")
    deal = [entry for entry in record["log"] if entry.get("chance") == "deal"][1]
    deal["dummy"][-2:] = reversed(deal["dummy"][-2:])
    with pytest.raises(RecordError, match="not what the seed gives"):
        verify(record)
