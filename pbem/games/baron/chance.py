"""Dealing the hands, and shuffling the tiles."""

from collections import Counter
from dataclasses import replace

from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Chance, Event, is_names, require
from pbem.games.baron.board import START, Board
from pbem.games.baron.pieces import MEADOW, PLUS_ONE, PRICES, TERRAINS, tile_set
from pbem.games.baron.state import Phase, State


def roll(state: State, dice: Dice) -> Chance:
    players = len(state.honour)
    hands = [[MEADOW, tile] for tile in dice.shuffled((dice.shuffled(PLUS_ONE) * 2)[:players])]
    rest = tile_set(players, state.short) - Counter(tile for hand in hands for tile in hand)
    start = dice.choice([tile for tile in rest.elements() if TERRAINS[tile].value >= 0])
    tiles = dice.shuffled((rest - Counter([start])).elements())
    display, pile = tiles[: len(PRICES)], tiles[len(PRICES) :]
    return {"chance": "setup", "hands": hands, "display": display, "start": start, "pile": pile}


def resolve(state: State, chance: Chance) -> tuple[State, list[Event]]:
    players, tiles = len(state.honour), tile_set(len(state.honour), state.short)
    hands, display, pile = (chance.get(part, []) for part in ("hands", "display", "pile"))
    start = str(chance.get("start"))
    require(chance["chance"] == "setup", '"setup" is due here')
    _check_hands(hands, players)
    require(is_names(display, len(PRICES)), f"{len(PRICES)} tiles lie face up")
    require(start in TERRAINS and TERRAINS[start].value >= 0, "the start tile is not negative")
    hidden = tiles.total() - 2 * players - len(PRICES) - 1
    require(is_names(pile, hidden), f"the pile has {hidden} tiles")
    dealt = Counter(tile for part in (*hands, display, [start], pile) for tile in part)
    require(dealt == tiles, f"the set does not hold that many of: {', '.join(dealt - tiles)}")
    laid_out = replace(
        state,
        phase=Phase.TAKE,
        board=Board({START: start}, {}),
        hands={seat: tuple(sorted(hand)) for seat, hand in enumerate(hands, 1)},
        display=tuple(display),
        pile=tuple(pile),
        changes=((1, ()),),
    )
    return laid_out, []


def _check_hands(hands: list[list[str]], players: int) -> None:
    require(
        isinstance(hands, list)
        and len(hands) == players
        and all(
            is_names(hand, 2) and MEADOW in hand and set(hand) & set(PLUS_ONE) for hand in hands
        ),
        "each player gets a meadow and a +1 tile",
    )
    counts = [sum(tile in hand for hand in hands) for tile in PLUS_ONE]
    require(max(counts) - min(counts) <= 1, "the +1 tiles must differ as far as they can")
