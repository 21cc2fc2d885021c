"""A state as bytes, so that loading a match need not replay it. A snapshot is only a cache."""

import hashlib
import io
import pickle
from dataclasses import is_dataclass
from enum import Enum
from functools import cache
from importlib.resources import files
from typing import Any

from pbem.gamekit.contract import AnyGame

_STATE_MODULES = ("pbem.games.", "pbem.gamekit.")
_FINGERPRINT_BYTES = 8
_STEP_BYTES = 4


def freeze(game: AnyGame, state: Any, step: int) -> bytes:
    return _label(game, step) + pickle.dumps(state)


def thaw(game: AnyGame, snapshot: bytes | None, step: int) -> Any:
    """Return the state in a snapshot, or None if it is missing, damaged or stale.

    It is stale unless this version of the game's code made it for that step.
    """
    label = _label(game, step)
    if not snapshot or not snapshot.startswith(label):
        return None
    try:
        return _StateUnpickler(io.BytesIO(snapshot[len(label) :])).load()
    except Exception:  # Damaged bytes can raise almost anything, and the log has the truth.
        return None


def step_of(snapshot: bytes) -> int:
    return int.from_bytes(snapshot[_FINGERPRINT_BYTES : _FINGERPRINT_BYTES + _STEP_BYTES])


def _label(game: AnyGame, step: int) -> bytes:
    return _fingerprint(game.folder) + step.to_bytes(_STEP_BYTES)


@cache
def _fingerprint(folder: str) -> bytes:
    sources = sorted((f for f in files(folder).iterdir() if f.is_file()), key=lambda f: f.name)
    code = b"".join(source.read_bytes() for source in sources)
    return hashlib.sha256(code).digest()[:_FINGERPRINT_BYTES]


class _StateUnpickler(pickle.Unpickler):
    """An unpickler for state classes only, so that writing to the database cannot run code."""

    def find_class(self, module: str, name: str) -> type:
        found = super().find_class(module, name) if module.startswith(_STATE_MODULES) else None
        is_value = isinstance(found, type) and (is_dataclass(found) or issubclass(found, Enum))
        if not (isinstance(found, type) and is_value and found.__module__ == module):
            raise pickle.UnpicklingError(f"{module}.{name} is no part of a state")
        return found
