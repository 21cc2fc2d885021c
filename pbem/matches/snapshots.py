"""A state as bytes, so that loading a match need not replay it. A snapshot is only a cache."""

import io
import pickle
from dataclasses import is_dataclass
from enum import EnumType
from typing import Any

from sqlalchemy import ColumnElement, LargeBinary, func, or_
from sqlmodel import col

from pbem.db.tables import Match
from pbem.gamekit.contract import AnyGame
from pbem.gamekit.registry import fingerprint
from pbem.games import all_games

_FINGERPRINT_BYTES = 8
_STEP_BYTES = 4


def freeze(game: AnyGame, state: Any, step: int) -> bytes | None:
    """Return the state as a snapshot for this step, or None if it cannot be pickled."""
    try:
        return _label(game, step) + pickle.dumps(state)
    except (pickle.PicklingError, AttributeError, TypeError):
        return None


def thaw(game: AnyGame, snapshot: bytes | None, step: int) -> Any:
    """Return the state in a snapshot, or None if it is missing, damaged or stale.

    It is stale unless this version of the game's code made it for that step.
    """
    label = _label(game, step)
    if not snapshot or not snapshot.startswith(label):
        return None
    try:
        return _StateUnpickler(snapshot[len(label) :], game).load()
    except Exception:  # Damaged bytes can raise almost anything, and the log has the truth.
        return None


def is_from_other_code() -> ColumnElement[bool]:
    """Return the condition on a match that no game as it is installed now made its snapshot."""
    ours = [fingerprint(game.folder)[:_FINGERPRINT_BYTES] for game in all_games().values()]
    maker = func.substr(Match.snapshot, 1, _FINGERPRINT_BYTES, type_=LargeBinary)
    return or_(col(Match.snapshot).is_(None), maker.not_in(ours))


def step_of(snapshot: bytes) -> int:
    return int.from_bytes(snapshot[_FINGERPRINT_BYTES : _FINGERPRINT_BYTES + _STEP_BYTES])


def _label(game: AnyGame, step: int) -> bytes:
    return fingerprint(game.folder)[:_FINGERPRINT_BYTES] + step.to_bytes(_STEP_BYTES)


class _StateUnpickler(pickle.Unpickler):
    """An unpickler for state classes only, so that writing to the database cannot run code."""

    def __init__(self, pickled: bytes, game: AnyGame) -> None:
        super().__init__(io.BytesIO(pickled))
        self._packages = f"{game.folder}.", "pbem.gamekit."

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("builtins", "getattr"):  # How early 3.11 pickles an enum's member.
            return EnumType.__getitem__
        is_own = f"{module}.".startswith(self._packages)
        found = super().find_class(module, name) if is_own else None
        is_defined_there = isinstance(found, type) and found.__module__ == module
        if is_defined_there and (is_dataclass(found) or isinstance(found, EnumType)):
            return found
        raise pickle.UnpicklingError(f"{module}.{name} is no part of a state")
