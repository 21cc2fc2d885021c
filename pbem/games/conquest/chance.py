"""Sharing out the world, and rolling the dice."""

from dataclasses import replace
from typing import Any

from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Chance, Event, require
from pbem.games.conquest import events, rules, world
from pbem.games.conquest.odds import SIDES
from pbem.games.conquest.state import NEUTRAL, Phase, State, Territory


def roll(state: State, dice: Dice) -> Chance:
    if state.attack is None:
        return {"chance": "setup", "territories": _share_out(dice)}
    attack, defence = (
        [1 + dice.below(SIDES) for _unit in range(state.territories[name].units)]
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
    return rules.fight(state, attack, defence)


def _share_out(dice: Dice) -> dict[str, dict[str, Any]]:
    seats = [seat for seat, count in world.STARTING_TERRITORIES.items() for _n in range(count)]
    owners = dict(zip(dice.shuffled(world.LANDS), seats, strict=False))
    return {
        name: {
            "capacity": land.capacity,
            "neighbours": list(land.neighbours),
            "owner": owners.get(name, NEUTRAL),
            "units": world.starting_units(land, owners.get(name, NEUTRAL)),
        }
        for name, land in world.LANDS.items()
    }


def _read_dice(faces: Any, count: int) -> tuple[int, ...]:
    require(
        isinstance(faces, list) and len(faces) == count, "each side rolls one die for each unit"
    )
    require(all(type(f) is int and 1 <= f <= SIDES for f in faces), f"a die shows 1 to {SIDES}")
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
