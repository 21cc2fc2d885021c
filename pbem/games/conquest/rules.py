"""The rules: which moves are legal, and what moves and chance do to a state."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any

from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import (
    Chance,
    Event,
    IllegalMoveError,
    Move,
    Seat,
    move,
    read_notation,
    require,
)
from pbem.games.conquest import events, world
from pbem.games.conquest.names import territory_name
from pbem.games.conquest.state import (
    NEUTRAL,
    ROUNDS,
    Phase,
    State,
    Territory,
    opponent,
    reinforcements,
)
from pbem.language import _

_Result = tuple[State, list[Event]]

_FORMS = (r"attack \S+ \S+", r"place (?:0|[1-9][0-9]{0,8}) \S+", "stop")

_SIDES = 6


def over(state: State) -> bool:
    return state.phase is Phase.OVER


def scores(state: State) -> tuple[int, ...]:
    return len(state.held(1)), len(state.held(2))


def ends_round(before: State, after: State) -> bool:
    return after.round > before.round


def waiting(state: State) -> frozenset[Seat]:
    return frozenset([state.mover] if state.phase in (Phase.ATTACK, Phase.PLACE) else [])


def parse(text: str) -> Move:
    return read_notation(text, _FORMS)


# Legal moves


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
    # The likeliest come first, and stopping before the long shots.
    return sorted([*odds, move("stop")], key=lambda one: -odds.get(one, 0.5))


def _why_illegal(state: State, chosen: Move) -> str | None:
    """Return what is wrong with the mover's move, or None if it is legal."""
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
        return _why_not_place(state, int(chosen.args[0]), named[0])
    return _why_not_attack(state, *named) if named else None


def _why_not_attack(state: State, source: str, target: str) -> str | None:
    places = {"source": territory_name(source), "target": territory_name(target)}
    if state.territories[source].units < 2:
        return _("%(source)s needs at least 2 units to attack.", **places)
    if state.territories[target].owner == state.mover:
        return _("%(target)s is already yours.", **places)
    if target not in state.territories[source].neighbours:
        return _("%(target)s is not a neighbour of %(source)s.", **places)
    return None


def _why_not_place(state: State, units: int, name: str) -> str | None:
    if not 1 <= units <= state.to_place:
        return _("You can place from 1 to %(most)d more.", most=state.to_place)
    if units > (room := state.territories[name].room):
        return _("%(name)s has room for %(room)d more.", name=territory_name(name), room=room)
    return None


# Playing a move


def play(state: State, seat: Seat, chosen: Move) -> _Result:
    if seat not in waiting(state):
        raise IllegalMoveError(_("It is not your turn."))
    if reason := _why_illegal(state, chosen):
        raise IllegalMoveError(reason)
    match chosen.verb, chosen.args:
        case "attack", (source, target):
            return replace(state, phase=Phase.DICE, attack=(source, target)), []
        case "place", (count, name):
            state = state.with_units(name, state.territories[name].units + int(count))
            state = replace(state, placed=name)
            return _place_or_end_turn(
                state, state.to_place - int(count), [events.Placed(seat, name, int(count))]
            )
    return _place_or_end_turn(state, reinforcements(len(state.held(seat))), [])


def _place_or_end_turn(state: State, to_place: int, happened: list[Event]) -> _Result:
    """Let the mover place the units, or end the turn if none can be placed.

    Return the new state and the events.
    """
    seat = state.mover
    if to_place and any(state.territories[name].room for name in state.held(seat)):
        return replace(state, phase=Phase.PLACE, to_place=to_place), happened
    if to_place:
        happened = [*happened, events.FoundNoRoom(seat, to_place)]
    state = replace(
        state,
        phase=Phase.ATTACK,
        to_place=0,
        taken=(),
        taken_before=state.taken,
        battles=(),
        battles_before=state.battles,
    )
    if seat == 1:
        return replace(state, mover=2), happened
    if state.round == ROUNDS:
        return replace(state, phase=Phase.OVER), happened
    state = replace(state, mover=1, round=state.round + 1)
    return state, [*happened, events.RoundBegan(state.round)]


# Chance: the first map, and the dice


def roll(state: State, dice: Dice) -> Chance:
    if state.attack is None:
        counts = world.STARTING_TERRITORIES.items()
        seats = [seat for seat, count in counts for _n in range(count)]
        return setup(dict(zip(dice.shuffled(world.LANDS), seats, strict=False)))
    attack, defence = (
        [1 + dice.below(_SIDES) for _unit in range(state.territories[name].units)]
        for name in state.attack
    )
    return {"chance": "dice", "attack": attack, "defence": defence}


def resolve(state: State, chance: Chance) -> tuple[State, list[Event]]:
    require(chance["chance"] == state.phase, f'"{state.phase}" is due here')
    if state.attack is None:
        territories = _read_map(chance.get("territories"))
        return replace(state, phase=Phase.ATTACK, territories=territories), [events.RoundBegan(1)]
    attack, defence = (
        _read_dice(chance.get(side), state.territories[name].units)
        for side, name in zip(("attack", "defence"), state.attack, strict=True)
    )
    return fight(state, attack, defence)


def fight(state: State, attack: tuple[int, ...], defence: tuple[int, ...]) -> _Result:
    """Settle the attack that is due with these dice."""
    assert state.attack is not None
    seat, (source, target) = state.mover, state.attack
    battle = events.Attacked(seat, source, target, attack, defence, state.territories[target].owner)
    battles = (*state.battles, battle)
    state = replace(
        state.with_units(source, 1), phase=Phase.ATTACK, attack=None, battles=battles, placed=None
    )
    if battle.won:
        moved = min(len(attack) - 1, state.territories[target].capacity)
        state = replace(state.with_units(target, moved, seat), taken=(*state.taken, target))
    if not state.held(opponent(seat)):
        return replace(state, phase=Phase.OVER), [battle, events.WipedOut(opponent(seat))]
    return state, [battle]


def setup(owners: Mapping[str, Seat]) -> Chance:
    """Return a record's first entry, in which these territories are not neutral."""
    territories = {
        name: {
            "capacity": land.capacity,
            "neighbours": list(land.neighbours),
            "owner": owners.get(name, NEUTRAL),
            "units": world.starting_units(land, owners.get(name, NEUTRAL)),
        }
        for name, land in world.LANDS.items()
    }
    return {"chance": "setup", "territories": territories}


def _read_dice(faces: Any, count: int) -> tuple[int, ...]:
    require(
        isinstance(faces, list) and len(faces) == count, "each side rolls one die for each unit"
    )
    require(all(type(f) is int and 1 <= f <= _SIDES for f in faces), f"a die shows 1 to {_SIDES}")
    return tuple(faces)


def _read_map(rows: Any) -> dict[str, Territory]:
    """Check and return a record's map, which may be any map.

    Its names are put in lower case, because moves are read in lower case.
    """
    require(isinstance(rows, dict), '"territories" must be an object')
    territories = {name.lower(): _read_territory(name, row) for name, row in rows.items()}
    require(len(territories) == len(rows), "two names differ only in case")
    for name, territory in territories.items():
        for other in territory.neighbours:
            require(other != name, f"{name} neighbours itself")
            require(other in territories, f"there is no territory {other}")
            require(name in territories[other].neighbours, f"{other} does not link back to {name}")
    require({t.owner for t in territories.values()} >= {1, 2}, "each seat needs a territory")
    return territories


def _read_territory(name: str, row: Any) -> Territory:
    require(name.split() == [name], f"the name “{name}” is empty or has a space")
    require(isinstance(row, dict), f"{name} must be an object")
    capacity, owner, units, neighbours = map(row.get, ("capacity", "owner", "units", "neighbours"))
    require(all(type(n) is int for n in (capacity, owner, units)), f"{name} needs whole numbers")
    require(owner in (NEUTRAL, 1, 2), f"the owner of {name} must be 0, 1 or 2")
    require(1 <= units <= capacity, f"the units of {name} must be from 1 to its capacity")
    require(
        isinstance(neighbours, list) and all(isinstance(other, str) for other in neighbours),
        f"the neighbours of {name} must be a list of names",
    )
    return Territory(capacity, tuple(dict.fromkeys(map(str.lower, neighbours))), owner, units)


# The odds of an attack


@cache
def chance_to_win(attackers: int, defenders: int) -> Fraction:
    """Return the exact chance that the attackers' dice add up to more than the defenders'."""
    attack, defence = _sums(attackers), _sums(defenders)
    wins = sum(
        ways * other_ways
        for total, ways in attack.items()
        for other, other_ways in defence.items()
        if total > other
    )
    return Fraction(wins, _SIDES ** (attackers + defenders))


@cache
def _sums(dice: int) -> Counter[int]:
    """Return the number of ways to roll each sum with this many dice."""
    if not dice:
        return Counter({0: 1})
    sums: Counter[int] = Counter()
    for total, ways in _sums(dice - 1).items():
        for face in range(1, _SIDES + 1):
            sums[total + face] += ways
    return sums
