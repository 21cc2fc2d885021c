"""Finding the installed games. One that cannot be loaded is noted, and stops nothing else."""

import hashlib
import logging
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, partial
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from pkgutil import iter_modules
from typing import NoReturn

from pbem.gamekit.contract import AnyGame, Game
from pbem.gamekit.packages import skip_unreadable_entry_points, unreadable_packages
from pbem.language import add_catalogues

log = logging.getLogger(__name__)
_KIT = "pbem.gamekit"
_KEY = re.compile(r"[a-z][a-z0-9_-]{0,39}")


class MissingGameError(KeyError):
    def __str__(self) -> str:
        return (
            f"the game “{self.args[0]}” is not installed, or failed to load: see `pbem game list`"
        )


class Registry(dict[str, AnyGame]):
    """The games by key, in their order."""

    def __init__(self) -> None:
        self.faults: dict[str, str] = {}
        """Why a folder or a package gave no game, by its name."""
        self.packages: dict[str, str] = {}
        """The name and the version of each game's package, by the game's key."""

    def __missing__(self, key: str) -> NoReturn:
        raise MissingGameError(key)

    def in_variant(self, key: str, variant: str | None) -> AnyGame:
        if variant and variant not in self[key].variants:
            raise MissingGameError(f"{key}:{variant}")
        return self[key].in_variant(variant)

    @classmethod
    def load(cls, package: str, path: Iterable[str]) -> "Registry":
        """Load the folders of `package`, and then the entry points in the group of that name."""
        skip_unreadable_entry_points()
        shelf, points = cls(), sorted(entry_points(group=package), key=lambda point: point.name)
        for name in unreadable_packages():
            shelf._note_fault(name, f"{name}: its entry_points.txt is malformed")
        for folder in (module.name for module in iter_modules(list(path)) if module.ispkg):
            shelf._add(folder, "pbem", partial(_from_folder, f"{package}.{folder}"))
        claims = Counter(point.name for point in points)
        for point in points:
            source = f"{point.dist.name} {point.dist.version}" if point.dist else point.module
            shelf._add(point.name, source, partial(_from_package, point, claims[point.name]))
        for game in sorted(shelf.values(), key=lambda game: game.shelf_order):
            shelf[game.key] = shelf.pop(game.key)
        return shelf

    def _add(self, name: str, package: str, find: Callable[[], object]) -> None:
        try:
            game = find()
            if not isinstance(game, Game):
                raise TypeError("it gives no `Game`")
            if not _KEY.fullmatch(game.key):
                raise ValueError("a key has only small letters, digits, - and _")
            if self.get(game.key, game) is not game:
                raise ValueError(f"another game has the key “{game.key}”")
            for variant in (None, *game.variants):
                if not min(game.in_variant(variant).player_counts) > 1:
                    raise ValueError("a game is for 2 players or more")
            if not isinstance(game.shelf_order, int):
                raise TypeError("`shelf_order` must be a whole number")
            fingerprint(game.folder)  # Cache it now, as an upgrade may change the files.
            if source := source_of(game.folder):
                add_catalogues(source / "translations")
        except (Exception, SystemExit) as error:
            self._note_fault(name, f"{package}: {type(error).__name__}: {error}")
        else:
            self[game.key], self.packages[game.key] = game, package

    def _note_fault(self, name: str, why: str) -> None:
        log.warning("%s cannot be loaded: %s", name, why)
        self.faults[name] = why


def source_of(folder: str) -> Path | None:
    """Return where a game's package is, or its file if it is a single module."""
    module = import_module(folder)
    place = next(iter(getattr(module, "__path__", ())), getattr(module, "__file__", None))
    return Path(place) if place else None


@cache
def fingerprint(folder: str) -> bytes:
    """Return a hash of every file of the game and of the kit, and of the Python that runs them."""
    digest = hashlib.sha256(sys.version.encode())
    # A game outside pbem may keep its rules anywhere in its top-level package.
    whole = folder if folder.startswith("pbem.") else folder.partition(".")[0]
    for source in filter(None, map(source_of, dict.fromkeys((folder, whole, _KIT)))):
        for file in sorted(source.rglob("*")) or [source]:
            if file.is_file() and "__pycache__" not in file.parts:
                digest.update(file.read_bytes())
    return digest.digest()


def _from_folder(module: str) -> object:
    return import_module(module).GAME


def _from_package(point: EntryPoint, claims: int) -> object:
    if claims > 1:
        raise ValueError(f"{claims} packages claim this key")
    game = point.load()
    if isinstance(game, Game) and game.key != point.name:
        raise ValueError(f"its entry point is named “{point.name}”, but its key is “{game.key}”")
    return game
