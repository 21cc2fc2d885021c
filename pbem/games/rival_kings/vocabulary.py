"""The words in which a reply may give a move."""

from pbem.gamekit.phrasing import Verb, Vocabulary
from pbem.gamekit.voice import Voice
from pbem.games.rival_kings import names
from pbem.games.rival_kings.pieces import BUILDINGS, CHARACTERS, KIND_OF, SUBJECTS
from pbem.games.rival_kings.view import View
from pbem.language import pgettext

_DEAREST = max(kind.cost for kind in KIND_OF.values())


def vocabulary(view: View, voice: Voice) -> Vocabulary:
    seats = {name: str(seat) for seat, name in enumerate(voice.names, 1)}
    tops = {key: stack.top for key, stack in view.stacks.items() if stack.top}
    stacks = {name: key.lower() for key, top in tops.items() for name in (top, names.card(top))}
    under = dict.fromkeys(pgettext("reply", "under").split("|"), "")
    prices = {
        pgettext("reply", "for %(price)s", price=names.coins(n)): "" for n in range(_DEAREST + 1)
    }
    buy, hire = "|" + pgettext("reply", "buy"), "|" + pgettext("reply", "hire")
    actions = {
        "glove": Verb(pgettext("reply", "glove|drop a marker|drop marker"), {}),
        "fist": Verb(pgettext("reply", "fist|give a marker|give marker"), seats),
        "coins": Verb(pgettext("reply", "coins|take coins"), stacks | under),
        "recruit": Verb(pgettext("reply", "recruit") + hire, stacks | prices),
        "build": Verb(pgettext("reply", "build") + buy, stacks | prices),
    }
    deeds = {s: key for key, verb in actions.items() for s in reversed(verb.sayings.split("|"))}
    servants = {names.card(subject): "" for subject in SUBJECTS}
    buildings = {names.card(building): building for building in BUILDINGS}
    return {
        "play": Verb(
            pgettext("reply", "play"), {names.character(r): r.lower() for r in CHARACTERS}
        ),
        "pass": Verb(pgettext("reply", "pass|steal nothing"), {}),
        "steal": Verb(pgettext("reply", "steal|only block|block"), seats | stacks | under | deeds),
        "use": Verb(pgettext("reply", "use"), seats | servants | buildings),
        "done": Verb(pgettext("reply", "done|end turn"), {}),
        **actions,
    }
