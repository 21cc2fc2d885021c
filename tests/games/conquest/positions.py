"""Positions on the world's map, and battles in them."""

from dataclasses import replace

from pbem.gamekit.log import play_through
from pbem.gamekit.moves import move
from pbem.gamekit.voice import Voice
from pbem.games.conquest import GAME, rules, world
from pbem.games.conquest.state import NEUTRAL, Phase, State, Territory
from tests.support.playing import play_out

NAMES = ("Ada", "Ben")
ADA, BEN, SPECTATOR = (Voice(reader, NAMES) for reader in (1, 2, None))


def position(mover=1, **holdings):
    """Each holding is (owner, units). The rest is neutral, but for a far corner for each seat."""
    holdings = {"australia": (1, 1), "madagascar": (2, 1), **holdings}
    territories = {
        name: Territory(land.capacity, land.neighbours, *holdings.get(name, (NEUTRAL, 4)))
        for name, land in world.LANDS.items()
    }
    return State(Phase.ATTACK, territories, mover=mover)


def fought(state, source, target, won=True):
    """The state and the events after an attack in which one side rolls sixes and the other ones."""
    state, _events = GAME.play(state, state.mover, move("attack", source, target))
    attackers, defenders = (state.territories[name].units for name in (source, target))
    return rules.fight(state, (6 if won else 1,) * attackers, (1 if won else 6,) * defenders)


def after_the_turn(state):
    seat = state.mover
    state, _events = GAME.play(state, seat, move("stop"))
    while state.mover == seat:
        state, _events = GAME.play(state, seat, GAME.legal(state, seat)[-1])
    return state


def with_battles(*battles):
    return replace(position(), battles=battles)


def bots_match(seed):
    """The state and the events after each entry of a match between bots."""
    log = play_out(GAME, 2, f"match {seed}", bots=(1, 2)).log
    return list(play_through(GAME, GAME.start(2, 1), log))
