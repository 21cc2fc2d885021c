"""Replaying and verifying game records. `docs/records.md` gives the format."""

from dataclasses import dataclass
from typing import Any

from pbem.gamekit.contract import AnyGame
from pbem.gamekit.dice import chance_dice, seed_hash
from pbem.gamekit.log import apply_entry
from pbem.gamekit.moves import RuleError, places
from pbem.games import all_games

FORMAT = 1
Record = dict[str, Any]


class RecordError(Exception):
    def __init__(self, why: str, entry: int = 0) -> None:
        super().__init__(why)
        self.entry = entry


@dataclass(frozen=True)
class Result:
    """The scores by the rules alone, with the places once the game is over."""

    scores: list[int]
    places: list[int] | None

    @classmethod
    def of(cls, game: AnyGame, state: Any) -> "Result":
        scores = game.scores(state)
        return cls(list(scores), list(places(scores)) if game.over(state) else None)

    def disagreement(self, record: Record) -> str | None:
        """Return a message if the record claims other scores or places than these, or else None."""
        for name, true in (("scores", self.scores), ("places", self.places)):
            if record.get(name, true) != true:
                return f"the record claims the {name} {record[name]}, but its log gives {true}"
        return None


def replay(record: object) -> Result:
    game, states = _states(record)
    return Result.of(game, states[-1])


def verify(record: object) -> int:
    """Check that every chance entry came from the promised seed. Return how many there are."""
    game, states = _states(record)
    assert isinstance(record, dict)
    seed = record.get("seed")
    if not isinstance(seed, str) or not (
        game.over(states[-1]) or record.get("left") or record.get("stopped")
    ):
        raise RecordError("this is not a finished record with its seed: export it after the match")
    if not seed.isascii() or seed_hash(seed) != record.get("seed_hash"):
        raise RecordError("the seed does not fit the seed_hash")
    if disagreement := Result.of(game, states[-1]).disagreement(record):
        raise RecordError(disagreement)
    chance = [number for number, entry in enumerate(record["log"]) if "chance" in entry]
    for earlier, number in enumerate(chance):
        expected = game.roll(states[number], chance_dice(seed, earlier))
        if any(record["log"][number].get(key) != value for key, value in expected.items()):
            raise RecordError(f"entry {number} is not what the seed gives", number)
    return len(chance)


def _states(record: object) -> tuple[AnyGame, list[Any]]:
    """Return the record's game, and the state before each entry and after the last."""
    if not isinstance(record, dict):
        raise RecordError("a record must be a JSON object")
    game = _game_of(record)
    states = [game.start(record["players"], record.get("edition", 1))]
    for number, entry in enumerate(record["log"]):
        try:
            states.append(apply_entry(game, states[-1], entry)[0])
        except RuleError as error:
            raise RecordError(str(error), number) from None
    return game, states


def _game_of(record: Record) -> AnyGame:
    if not _is_int_in(record.get("format"), range(1, FORMAT + 1)):
        raise RecordError(f'"format" must be {FORMAT}')
    game = all_games().get(str(record.get("game")))
    if game is None:
        raise RecordError(f'"game" must be one of: {", ".join(all_games())}')
    if (variant := record.get("variant")) not in (None, *game.variants):
        raise RecordError(f'"variant" must be absent, or one of: {", ".join(game.variants)}')
    game = game.in_variant(variant)
    counts = game.player_counts
    if not _is_int_in(record.get("players"), counts):
        raise RecordError(f'"players" must be from {counts[0]} to {counts[-1]} in {game.key}')
    if not _is_int_in(record.get("edition", 1), range(1, game.edition + 1)):
        raise RecordError(f'"edition" must be from 1 to {game.edition} in {game.key}')
    if not isinstance(record.get("log"), list):
        raise RecordError('"log" must be a list of entries')
    return game


def _is_int_in(value: object, allowed: range) -> bool:
    return type(value) is int and value in allowed
