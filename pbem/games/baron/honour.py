"""What each player's honour came from."""

from collections.abc import Sequence

from pbem.gamekit.moves import Event, Seat
from pbem.games.baron import events
from pbem.games.baron.view import View
from pbem.language import _


def score_parts(view: View, seat: Seat, happened: Sequence[Event]) -> dict[str, int]:
    baronies = small_baronies = bonuses = defeats = purchases = 0
    for event in happened:
        match event:
            case events.Founded(owner, _cell, honour, small=False) if owner == seat:
                baronies += honour
            case events.Founded(owner, _cell, honour) if owner == seat:
                small_baronies += honour
            case events.Laid(owner, bonus=bonus) if owner == seat:
                bonuses += bonus
            case events.Fell(owner, _cell, honour) if owner == seat:
                defeats += honour
            case events.Took(owner, price=price) if owner == seat:
                purchases -= price
    return {
        _("baronies"): baronies,
        _("small baronies"): small_baronies,
        _("gaps filled"): bonuses,
        _("baronies lost"): defeats,
        _("tiles bought"): purchases,
    }
