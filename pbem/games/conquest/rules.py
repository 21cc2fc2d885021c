"""Attacking, reinforcing, and the end."""

from dataclasses import replace

from pbem.gamekit.moves import Event, IllegalMoveError, Move, Seat, move
from pbem.games.conquest import events
from pbem.games.conquest.names import territory_name
from pbem.games.conquest.odds import chance_to_win
from pbem.games.conquest.state import ROUNDS, Phase, State, opponent, reinforcements
from pbem.language import _

Result = tuple[State, list[Event]]


def over(state: State) -> bool:
    return state.phase is Phase.OVER


def scores(state: State) -> tuple[int, ...]:
    return len(state.held(1)), len(state.held(2))


def ends_round(before: State, after: State) -> bool:
    return after.round > before.round


def waiting(state: State) -> frozenset[Seat]:
    return frozenset([state.mover] if state.phase in (Phase.ATTACK, Phase.PLACE) else [])


def legal(state: State, seat: Seat) -> list[Move]:
    if seat not in waiting(state):
        return []
    own = {name: state.territories[name] for name in sorted(state.held(seat))}
    if state.phase is Phase.PLACE:
        most = {name: min(state.to_place, territory.room) for name, territory in own.items()}
        return [move("place", units, name) for name in own for units in range(1, most[name] + 1)]
    armed = [name for name, territory in own.items() if territory.units > 1]
    attacks = [(source, target) for source in armed for target in state.targets(source)]
    odds = {
        move("attack", *ends): chance_to_win(*(state.territories[name].units for name in ends))
        for ends in attacks
    }
    # A mail lists them in this order: the likeliest first, and stopping before the long shots.
    return sorted([*odds, move("stop")], key=lambda one: -odds.get(one, 0.5))


def play(state: State, seat: Seat, chosen: Move) -> Result:
    if seat not in waiting(state):
        raise IllegalMoveError(_("It is not your turn."))
    if fault := _fault_in(state, chosen):
        raise IllegalMoveError(fault)
    match chosen.verb, chosen.args:
        case "attack", (source, target):
            return replace(state, phase=Phase.DICE, attack=(source, target)), []
        case "place", (count, name):
            state = state.with_units(name, state.territories[name].units + int(count))
            return _placing(
                state, state.to_place - int(count), [events.Placed(seat, name, int(count))]
            )
    return _placing(state, reinforcements(len(state.held(seat))), [])


def fight(state: State, attack: tuple[int, ...], defence: tuple[int, ...]) -> Result:
    assert state.attack is not None
    seat, (source, target) = state.mover, state.attack
    battle = events.Attacked(seat, source, target, attack, defence, state.territories[target].owner)
    state = replace(state.with_units(source, 1), phase=Phase.ATTACK, attack=None)
    if battle.won:
        moved = min(len(attack) - 1, state.territories[target].capacity)
        state = replace(state.with_units(target, moved, seat), taken=(*state.taken, target))
    if not state.held(opponent(seat)):
        return replace(state, phase=Phase.OVER), [battle, events.WipedOut(opponent(seat))]
    return state, [battle]


def _placing(state: State, to_place: int, happened: list[Event]) -> Result:
    """Let the mover place the units, or end the turn if none can be placed.

    Return the new state and the events.
    """
    seat = state.mover
    if to_place and any(state.territories[name].room for name in state.held(seat)):
        return replace(state, phase=Phase.PLACE, to_place=to_place), happened
    if to_place:
        happened = [*happened, events.FoundNoRoom(seat, to_place)]
    state = replace(state, phase=Phase.ATTACK, to_place=0, taken=(), taken_before=state.taken)
    if seat == 1:
        return replace(state, mover=2), happened
    if state.round == ROUNDS:
        return replace(state, phase=Phase.OVER), happened
    return replace(state, mover=1, round=state.round + 1), [
        *happened,
        events.RoundBegan(state.round + 1),
    ]


def _fault_in(state: State, chosen: Move) -> str | None:
    if state.phase is Phase.PLACE and chosen.verb != "place":
        return _("Now place your new units.")
    if state.phase is Phase.ATTACK and chosen.verb == "place":
        return _("First stop attacking.")
    named = chosen.args[1:] if chosen.verb == "place" else chosen.args
    for name in named:
        if name not in state.territories:
            return _("There is no territory called “%(name)s”.", name=name)
    if named and state.territories[named[0]].owner != state.mover:
        return _("%(name)s is not yours.", name=territory_name(named[0]))
    if chosen.verb == "place":
        return _fault_in_placing(state, int(chosen.args[0]), named[0])
    return _fault_in_attack(state, *named) if named else None


def _fault_in_attack(state: State, source: str, target: str) -> str | None:
    places = {"source": territory_name(source), "target": territory_name(target)}
    if state.territories[source].units < 2:
        return _("%(source)s needs at least 2 units to attack.", **places)
    if state.territories[target].owner == state.mover:
        return _("%(target)s is already yours.", **places)
    if target not in state.territories[source].neighbours:
        return _("%(target)s is not a neighbour of %(source)s.", **places)
    return None


def _fault_in_placing(state: State, units: int, name: str) -> str | None:
    if not 1 <= units <= state.to_place:
        return _("You can place from 1 to %(most)d more.", most=state.to_place)
    if units > (room := state.territories[name].room):
        return _("%(name)s has room for %(room)d more.", name=territory_name(name), room=room)
    return None
