"""The words in which a reply may give a move."""

from pbem.gamekit.phrasing import Verb, Vocabulary
from pbem.gamekit.voice import Voice
from pbem.games.conquest.names import territory_name
from pbem.games.conquest.state import View
from pbem.language import pgettext


def vocabulary(view: View, voice: Voice) -> Vocabulary:
    lands = {territory_name(name): name for name in view.position.territories}
    units = dict.fromkeys(pgettext("reply", "unit|units|army|armies|troops").split("|"), "")
    return {
        "attack": Verb(pgettext("reply", "attack"), lands),
        "stop": Verb(pgettext("reply", "stop|stop attacking"), {}),
        "place": Verb(pgettext("reply", "place|put"), lands | units),
    }
