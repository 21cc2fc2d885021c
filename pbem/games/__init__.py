"""The games. Each folder here is one, and so is each entry point in the group `pbem.games`."""

from functools import cache

from pbem.gamekit.registry import Registry


@cache
def all_games() -> Registry:
    return Registry.load(__name__, __path__)
