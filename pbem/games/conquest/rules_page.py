"""The template variables for `rules.html`. Its example is played by the real rules."""

from collections.abc import Mapping

from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import move
from pbem.gamekit.voice import Example, Voice
from pbem.games.conquest import names, rules, world
from pbem.games.conquest.picture.scene import scene
from pbem.games.conquest.rules import chance_to_win
from pbem.games.conquest.state import start
from pbem.games.conquest.view import view
from pbem.games.conquest.words import narrate
from pbem.language import percent_text


def facts() -> Mapping[str, object]:
    return {
        "lands": world.LANDS,
        "territory_name": names.territory_name,
        "odds": _rough_odds,
        "large_capacity": world.LARGE_CAPACITY,
        "neutral_units": world.NEUTRAL_UNITS,
        "attack": _example(),
    }


def _example() -> Example:
    voice, position = Voice(1, ("Ada", "Ben")), start(2, 1)
    position, _began = rules.resolve(position, rules.roll(position, Dice("example")))
    position = position.with_units("peru", 4, owner=1).with_units("brazil", 2, owner=2)
    position, _nothing = rules.play(position, 1, move("attack", "peru", "brazil"))
    position, happened = rules.fight(position, (5, 3, 2, 2), (6, 4))
    told = [passage.text for event in happened for passage in narrate(event, voice)]
    return Example(scene(view(position, 1), voice), told)


def _rough_odds(attackers: int, defenders: int) -> str:
    chance = chance_to_win(attackers, defenders)
    rounded = float(round(chance, 2))
    text = percent_text(rounded)
    if 0 < chance < 1 and rounded in (0, 1):
        text = f">{percent_text(0.99)}" if rounded else f"<{percent_text(0.01)}"
    # Nine columns must fit on a phone.
    return text.replace("\N{NO-BREAK SPACE}", "\N{NARROW NO-BREAK SPACE}")
