"""A state as bytes, so that loading a match need not replay it. A snapshot is only a cache."""

import hashlib
import io
import pickle
import sys
from dataclasses import is_dataclass
from enum import Enum, EnumType
from functools import cache
from pathlib import Path
from typing import Any

import pbem.gamekit
from pbem.gamekit.contract import AnyGame
from pbem.gamekit.shelf import source_of

_KIT = Path(pbem.gamekit.__file__).parent
_FINGERPRINT_BYTES = 8
_STEP_BYTES = 4


def freeze(game: AnyGame, state: Any, step: int) -> bytes | None:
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


def step_of(snapshot: bytes) -> int:
    return int.from_bytes(snapshot[_FINGERPRINT_BYTES : _FINGERPRINT_BYTES + _STEP_BYTES])


def _label(game: AnyGame, step: int) -> bytes:
    return _fingerprint(game.folder) + step.to_bytes(_STEP_BYTES)


@cache
def _fingerprint(folder: str) -> bytes:
    """Return a hash of every file of the game and of the kit, and of the Python that runs them."""
    digest = hashlib.sha256(sys.version.encode())
    for source in filter(None, (source_of(folder), _KIT)):
        for file in sorted(source.rglob("*")) or [source]:
            if file.is_file() and "__pycache__" not in file.parts:
                digest.update(file.read_bytes())
    return digest.digest()[:_FINGERPRINT_BYTES]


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
        is_value = isinstance(found, type) and (is_dataclass(found) or issubclass(found, Enum))
        if not (isinstance(found, type) and is_value and found.__module__ == module):
            raise pickle.UnpicklingError(f"{module}.{name} is no part of a state")
        return found
