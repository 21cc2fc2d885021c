"""The games. Each folder here is one, and so is each entry point in the group `pbem.games`."""

from functools import cache

from pbem.gamekit.shelf import Shelf


@cache
def all_games() -> Shelf:
    return Shelf.load(__name__, __path__)
