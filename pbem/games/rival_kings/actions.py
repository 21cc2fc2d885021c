"""The five actions, whether a character, a theft or a subject gives them."""

from dataclasses import replace

from pbem.gamekit.moves import Event, Seat
from pbem.games.rival_kings import events
from pbem.games.rival_kings.pieces import BUILDING_STACKS, PILE_COINS, STACKS, SUBJECT_STACKS
from pbem.games.rival_kings.state import State

Args = tuple[str, ...]
SHOPS = {"recruit": SUBJECT_STACKS, "build": BUILDING_STACKS}


def options(state: State, seat: Seat, action: str) -> list[Args]:
    """Return the arguments for every way in which the seat can take the action."""
    court = state.courts[seat]
    if action == "glove":
        return [()] if court.markers else []
    if action == "fist":
        return [(str(other),) for other in state.others(seat) if court.markers]
    if action == "coins":
        return [(stack,) for stack in STACKS if state.piles[stack]]
    return [
        (stack,)
        for stack in SHOPS[action]
        if state.stacks[stack] and court.price(state.stacks[stack][0]) <= court.coins
    ]


def perform(state: State, seat: Seat, action: str, args: Args) -> tuple[State, list[Event]]:
    if action == "glove":
        return state.giving(seat, markers=-1), [events.ReturnedMarkers(seat, 1)]
    if action == "fist":
        receiver = int(args[0])
        handed = state.giving(seat, markers=-1).giving(receiver, markers=1)
        return handed, [events.GaveMarker(seat, receiver)]
    if action == "coins":
        return _take_pile(state, seat, args[0])
    return _buy(state, seat, args[0])


def _take_pile(state: State, seat: Seat, stack: str) -> tuple[State, list[Event]]:
    coins = state.piles[stack]
    happened: list[Event] = [events.TookPile(seat, stack, coins)]
    piles, bank = {**state.piles, stack: 0}, state.bank
    if not any(piles.values()) and bank >= PILE_COINS:
        for refilled in STACKS[: bank // PILE_COINS]:
            piles[refilled] = PILE_COINS
            bank -= PILE_COINS
        happened.append(events.Refilled())
    return replace(state.giving(seat, coins=coins), piles=piles, bank=bank), happened


def _buy(state: State, seat: Seat, stack: str) -> tuple[State, list[Event]]:
    card, rest = state.stacks[stack][0], state.stacks[stack][1:]
    price = state.courts[seat].price(card)
    bought = replace(
        state.with_court(seat, state.courts[seat].buying(card)),
        stacks={**state.stacks, stack: rest},
        piles={**state.piles, stack: state.piles[stack] + price},
    )
    ran_out = [] if rest else [events.RanOut(stack)]
    return bought, [events.Bought(seat, card, price), *ran_out]
