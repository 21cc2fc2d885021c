"""What `use` does, for each subject that can be used."""

from dataclasses import replace

from pbem.gamekit.moves import Event, Seat
from pbem.games.rival_kings import actions, events
from pbem.games.rival_kings.actions import Args
from pbem.games.rival_kings.pieces import KIND_OF, STACKS
from pbem.games.rival_kings.state import Court, State

ABBOT_MARKERS = 2


def lent_action(court: Court) -> str | None:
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


def options(state: State, seat: Seat) -> list[Args]:
    court = state.courts[seat]
    if action := lent_action(court):
        return actions.options(state, seat, action)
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
                for given in _spares(court)
                for other in state.others(seat)
                for taken in _spares(state.courts[other])
                if given != taken
            ]
    return [()] if wage(court) and state.bank else []


def perform(state: State, seat: Seat, args: Args) -> tuple[State, list[Event]]:
    court = state.courts[seat]
    if action := lent_action(court):
        return actions.perform(state, seat, action, args)
    match court.servant:
        case "abbot":
            count = min(ABBOT_MARKERS, court.markers)
            return state.giving(seat, markers=-count), [events.ReturnedMarkers(seat, count)]
        case "hermit":
            top, *rest = state.stacks[args[0]]
            stacks = {**state.stacks, args[0]: (*rest, top)}
            return replace(state, stacks=stacks), [events.Buried(seat, top)]
        case "pickpocket":
            victim = int(args[0])
            robbed = state.giving(seat, coins=1).giving(victim, coins=-1)
            return robbed, [events.PickedPocket(seat, victim)]
        case "trader":
            given, other, taken = args[0], int(args[1]), args[2]
            state = state.with_court(seat, court.swapping(given, taken))
            state = state.with_court(other, state.courts[other].swapping(taken, given))
            return state, [events.Swapped(seat, given, other, taken)]
    coins = min(wage(court), state.bank)
    paid = replace(state.giving(seat, coins=coins), bank=state.bank - coins)
    return paid, [events.Earned(seat, coins)]


def _spares(court: Court) -> list[str]:
    return [building for building in dict.fromkeys(court.buildings) if court.spare(building)]
