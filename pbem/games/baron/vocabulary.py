"""The words in which a reply may give a move."""

from pbem.gamekit.phrasing import Verb, Vocabulary
from pbem.gamekit.voice import Voice
from pbem.games.baron import names
from pbem.games.baron.pieces import TERRAINS
from pbem.games.baron.view import View
from pbem.language import pgettext


def vocabulary(view: View, voice: Voice) -> Vocabulary:
    tiles = {names.terrain(tile): tile for tile in TERRAINS}
    # If two tiles on offer are alike, their name means the cheaper one.
    slots = reversed(list(enumerate(view.display, 1)))
    on_offer = {name: str(slot) for slot, tile in slots for name in (tile, names.terrain(tile))}
    return {
        "take": Verb(pgettext("reply", "take"), on_offer),
        "knight": Verb(pgettext("reply", "knight|place a knight|place knight"), {}),
        "lay": Verb(pgettext("reply", "lay|place"), tiles),
        "discard": Verb(pgettext("reply", "discard"), tiles),
        "done": Verb(pgettext("reply", "done|end turn|no knight|end turn without a knight"), {}),
    }
