"""The five actions that a character, a theft or a subject gives, and what using a subject does."""

from dataclasses import replace

from pbem.gamekit.moves import Event, Seat
from pbem.games.rival_kings import events
from pbem.games.rival_kings.state import (
    BUILDING_STACKS,
    KIND_OF,
    NEIGHBOUR,
    PILE_COINS,
    STACKS,
    SUBJECT_STACKS,
    Court,
    State,
)

Args = tuple[str, ...]
SHOPS = {"recruit": SUBJECT_STACKS, "build": BUILDING_STACKS}
"""The stacks that each of these actions buys from."""

ABBOT_MARKERS = 2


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
        return state.with_gain(seat, markers=-1), [events.ReturnedMarkers(seat, 1)]
    if action == "fist":
        receiver = int(args[0])
        handed = state.with_gain(seat, markers=-1).with_gain(receiver, markers=1)
        return handed, [events.GaveMarker(seat, receiver)]
    if action == "coins":
        return _take_pile(state, seat, args[0])
    return _buy(state, seat, args[0])


def _take_pile(state: State, seat: Seat, stack: str) -> tuple[State, list[Event]]:
    coins = state.piles[stack]
    top, beside = (next(iter(state.stacks[name]), None) for name in (stack, NEIGHBOUR[stack]))
    happened: list[Event] = [events.TookPile(seat, stack, coins, top, beside)]
    piles, bank = {**state.piles, stack: 0}, state.bank
    if not any(piles.values()) and bank >= PILE_COINS:
        for refilled in STACKS[: bank // PILE_COINS]:
            piles[refilled] = PILE_COINS
            bank -= PILE_COINS
        happened.append(events.Refilled())
    return replace(state.with_gain(seat, coins=coins), piles=piles, bank=bank), happened


def _buy(state: State, seat: Seat, stack: str) -> tuple[State, list[Event]]:
    card, rest = state.stacks[stack][0], state.stacks[stack][1:]
    price = state.courts[seat].price(card)
    bought = replace(
        state.with_court(seat, state.courts[seat].buying(card)),
        stacks={**state.stacks, stack: rest},
        piles={**state.piles, stack: state.piles[stack] + price},
    )
    ran_out = [] if rest else [events.RanOut(stack)]
    return bought, [events.Bought(seat, card, price, stack), *ran_out]


# Using a subject


def subject_options(state: State, seat: Seat) -> list[Args]:
    """Return the arguments for every way in which the seat can use its newest subject."""
    court = state.courts[seat]
    if action := lent_action(court):
        return options(state, seat, action)
    match court.servant:
        case "abbot":
            return [()] if court.markers else []
        case "hermit":
            return [(stack,) for stack in STACKS if len(state.stacks[stack]) > 1]
        case "pickpocket":
            return [(str(other),) for other in state.others(seat) if state.courts[other].coins]
        case "trader":
            return [
                (given, str(other), taken)
                for given in _spare_buildings(court)
                for other in state.others(seat)
                for taken in _spare_buildings(state.courts[other])
                if given != taken
            ]
    return [()] if wage(court) and state.bank else []


def use_subject(state: State, seat: Seat, args: Args) -> tuple[State, list[Event]]:
    court = state.courts[seat]
    if action := lent_action(court):
        return perform(state, seat, action, args)
    match court.servant:
        case "abbot":
            count = min(ABBOT_MARKERS, court.markers)
            return state.with_gain(seat, markers=-count), [events.ReturnedMarkers(seat, count)]
        case "hermit":
            top, *rest = state.stacks[args[0]]
            stacks = {**state.stacks, args[0]: (*rest, top)}
            return replace(state, stacks=stacks), [events.Buried(seat, top, args[0])]
        case "pickpocket":
            victim = int(args[0])
            robbed = state.with_gain(seat, coins=1).with_gain(victim, coins=-1)
            return robbed, [events.PickedPocket(seat, victim)]
        case "trader":
            given, other, taken = args[0], int(args[1]), args[2]
            state = state.with_court(seat, court.swapping(given, taken))
            state = state.with_court(other, state.courts[other].swapping(taken, given))
            return state, [events.Swapped(seat, given, other, taken)]
    coins = min(wage(court), state.bank)
    paid = replace(state.with_gain(seat, coins=coins), bank=state.bank - coins)
    return paid, [events.Earned(seat, coins)]


def lent_action(court: Court) -> str | None:
    """Return the action that the newest subject gives its court, if it gives one."""
    return KIND_OF[court.servant].action if court.servant else None


def wage(court: Court) -> int:
    """Return the coins that the newest subject would earn from a full bank."""
    match court.servant:
        case "farmer":
            return 1
        case "mercenary":
            return court.markers
        case "miller":
            return len({KIND_OF[building].colour for building in court.buildings})
    return 0


def _spare_buildings(court: Court) -> list[str]:
    return [building for building in dict.fromkeys(court.buildings) if court.has_spare(building)]
