"""The rules. Each folder here is one game, and exports it as `GAME`."""

import sys
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from pbem.gamekit.contract import AnyGame

# Released games import the kit from this package, so keep those module names as aliases.
for _name in ("contract", "dice", "log", "moves", "phrasing", "voice"):
    globals()[_name] = sys.modules[f"{__name__}.{_name}"] = import_module(f"pbem.gamekit.{_name}")


@cache
def all_games() -> dict[str, AnyGame]:
    folders = (module.name for module in iter_modules(__path__) if module.ispkg)
    games: list[AnyGame] = [import_module(f"{__name__}.{folder}").GAME for folder in folders]
    return {game.key: game for game in sorted(games, key=lambda game: game.shelf_order)}
