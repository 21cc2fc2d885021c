"""The rules. Each folder here is one game, and so is each package in the group `pbem.games`."""

import sys
from functools import cache
from importlib import import_module

from pbem.gamekit.shelf import Shelf

# Released games import the kit from this package, so keep those module names as aliases.
for _name in ("contract", "dice", "log", "moves", "phrasing", "voice"):
    globals()[_name] = sys.modules[f"{__name__}.{_name}"] = import_module(f"pbem.gamekit.{_name}")


@cache
def all_games() -> Shelf:
    return Shelf.load(__name__, __path__)
