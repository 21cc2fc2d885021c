"""The template variables for `rules.html`. Its pictures are positions from the lesson."""

from collections.abc import Mapping
from dataclasses import replace

from pbem.drawing.scene import Box
from pbem.gamekit.contract import AnyGame
from pbem.gamekit.lessons import example
from pbem.games.conquest import names, world
from pbem.games.conquest.rules import chance_to_win
from pbem.language import percent_text

_NORTH_AMERICA = Box(0, 0, 372, 186)


def facts(game: AnyGame) -> Mapping[str, object]:
    overview = example(game, "attack texas mexico")
    return {
        "lands": world.LANDS,
        "territory_name": names.territory_name,
        "odds": _rough_odds,
        "large_capacity": world.LARGE_CAPACITY,
        "neutral_units": world.NEUTRAL_UNITS,
        "overview": overview,
        "cover": replace(overview, window=_NORTH_AMERICA),
        "tie": example(game, "attack brazil peru"),
        "placing": example(game, "place 4 quebec"),
    }


def _rough_odds(attackers: int, defenders: int) -> str:
    chance = chance_to_win(attackers, defenders)
    rounded = float(round(chance, 2))
    text = percent_text(rounded)
    if 0 < chance < 1 and rounded in (0, 1):
        text = f">{percent_text(0.99)}" if rounded else f"<{percent_text(0.01)}"
    # Nine columns must fit on a phone.
    return text.replace("\N{NO-BREAK SPACE}", "\N{NARROW NO-BREAK SPACE}")
