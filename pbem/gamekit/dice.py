"""Chance that players can check. `docs/records.md` gives the construction."""

import hashlib
import hmac
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")
_SPAN = 2**64


def seed_hash(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


class Dice:
    """A stream of numbers that depends on the seed and a label alone."""

    def __init__(self, seed: str, *label: object) -> None:
        self._key = seed.encode()
        self._label = ":".join(map(str, label))
        self._drawn = 0

    def below(self, bound: int) -> int:
        """Return a number from 0 to `bound - 1`, each as likely as the others."""
        while True:
            digest = hmac.digest(self._key, f"{self._label}:{self._drawn}".encode(), "sha256")
            self._drawn += 1
            number = int.from_bytes(digest[:8], "big")
            if number < _SPAN - _SPAN % bound:
                return number % bound

    def apart(self) -> "Dice":
        """Return new dice that follow from these, but from which the seed cannot be read."""
        return Dice(hmac.digest(self._key, self._label.encode(), "sha256").hex())

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        deck = list(items)
        for last in range(len(deck) - 1, 0, -1):
            other = self.below(last + 1)
            deck[last], deck[other] = deck[other], deck[last]
        return deck


def chance_dice(seed: str, earlier_chance_entries: int) -> Dice:
    return Dice(seed, "chance", earlier_chance_entries)


def bot_dice(seed: str, seat: int, step: int) -> Dice:
    return Dice(seed, "bot", seat, step)
