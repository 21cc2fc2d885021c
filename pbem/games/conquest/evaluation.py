"""What a position is likely to bring each player, once the mover's turn is played to its end."""

from math import tanh

from pbem.games.conquest.front import Front, chance
from pbem.games.conquest.state import Phase, State, opponent, reinforcements

_DECISIVE = 10.0
"""A lead beyond this adds little, so that the bot gambles when behind, and not when ahead."""
_POSTS_KEPT = 4
_MARCH = 2
"""How many attacks of one army are looked at."""


def evaluate(state: State) -> list[float]:
    """Dice that are due count by their exact odds, which a few simulations would only blur."""
    front = Front(state)
    if state.phase is Phase.DICE and state.attack:
        source, target = (front.numbers[name] for name in state.attack)
        lead = _attacking(front, source, target, _MARCH)
    else:
        lead = _placing(front, state.to_place)
    return [lead / 2, -lead / 2] if front.seat == 1 else [-lead / 2, lead / 2]


def _attacking(front: Front, source: int, target: int, attacks: int) -> float:
    """Return the lead to expect from the attack, if the army then stops or marches on."""
    units, owners = front.units, front.owners
    army, defenders, owner = units[source], units[target], owners[target]
    units[source] = 1
    lost = _stopping(front)
    units[target], owners[target] = min(army - 1, front.capacities[target]), front.seat
    won = _stopping(front)
    if attacks > 1 and units[target] > 1:
        _gain, (_here, *onward) = front.raid(front.seat, units[target], (target,))
        if onward:
            won = max(won, _attacking(front, target, onward[0], attacks - 1))
    units[source], units[target], owners[target] = army, defenders, owner
    odds = chance(army, defenders)
    return odds * won + (1 - odds) * lost


def _stopping(front: Front) -> float:
    if opponent(front.seat) not in front.owners:
        return _DECISIVE
    return _placing(front, reinforcements(front.owners.count(front.seat)))


def _placing(front: Front, left: int) -> float:
    """Return the lead after placing the units, each time where they gain the most for each."""
    units, uses = front.units, front.uses()
    before, lead = units[:], front.lead(uses)
    posts = front.posts() if front.turns_left else []
    while left and (options := placings(front, uses, lead, posts, left)):
        gain, land, count = options[0]
        units[land] += count
        lead, left = lead + gain * count, left - count
        # Weighing every post again would cost much, and seldom change the order.
        posts = list(dict.fromkeys(post for _gain, post, _count in options))[:_POSTS_KEPT]
    units[:] = before
    scale = _DECISIVE * (0.2 + 0.8 * min(1, front.turns_left / 8))
    return _DECISIVE * tanh(lead / scale)


def placings(
    front: Front, uses: list[float], lead: float, posts: list[int], left: int
) -> list[tuple[float, int, int]]:
    """Return the gain for each unit, the territory and the count of some placings, best first."""
    options = []
    for land in posts:
        room = min(left, front.capacities[land] - front.units[land])
        for count in {room, (room + 1) // 2} - {0}:
            front.units[land] += count
            options.append(((front.lead(uses) - lead) / count, land, count))
            front.units[land] -= count
    return sorted(options, reverse=True)
