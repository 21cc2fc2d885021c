from dataclasses import replace
from fractions import Fraction
from hashlib import sha256
from itertools import product

import pytest

from pbem.gamekit.moves import IllegalMoveError
from pbem.gamekit.voice import Voice
from pbem.games.conquest import GAME, world
from pbem.games.conquest.rules import chance_to_win
from pbem.games.conquest.state import Phase, State, Territory
from tests.support.playing import NAMES


def position(peru=4, brazil=2, capacity=8):
    """You hold Peru. Your opponent holds Brazil beside it, and Japan far away."""
    return State(
        Phase.ATTACK,
        {
            "peru": Territory(8, ("brazil",), 1, peru),
            "brazil": Territory(capacity, ("peru",), 2, brazil),
            "japan": Territory(8, (), 2, 1),
        },
    )


def attacked(state, attack, defence):
    state, _events = GAME.play(state, 1, GAME.parse("attack peru brazil"))
    return GAME.resolve(state, {"chance": "dice", "attack": attack, "defence": defence})


def holdings(state):
    return [(state.territories[n].owner, state.territories[n].units) for n in ("peru", "brazil")]


def test_the_higher_sum_wins_and_all_but_one_move_in():
    assert holdings(attacked(position(), [5, 3, 2, 1], [6, 4])[0]) == [(1, 1), (1, 3)]


def test_a_tie_is_lost_the_attacker_drops_to_one_and_the_defender_loses_nothing():
    assert holdings(attacked(position(), [4, 3, 2, 1], [6, 4])[0]) == [(1, 1), (2, 2)]


def test_units_that_do_not_fit_are_lost():
    assert holdings(attacked(position(capacity=2), [6] * 4, [1, 1])[0]) == [(1, 1), (1, 2)]


def test_an_attack_needs_two_units():
    with pytest.raises(IllegalMoveError, match="at least 2 units"):
        GAME.play(position(peru=1), 1, GAME.parse("attack peru brazil"))


def test_only_a_neighbour_can_be_attacked():
    with pytest.raises(IllegalMoveError, match="Japan is not a neighbour of Peru"):
        GAME.play(position(), 1, GAME.parse("attack peru japan"))


def test_losing_the_last_territory_loses_at_once():
    state = position()
    state = replace(state, territories={n: state.territories[n] for n in ("peru", "brazil")})
    assert GAME.over(attacked(state, [6] * 4, [1, 1])[0])


def test_one_new_unit_for_every_two_territories_rounded_up():
    state = position().with_units("brazil", 1, owner=1).with_units("japan", 1, owner=1)
    assert GAME.play(state, 1, GAME.parse("stop"))[0].to_place == 2


def test_the_odds_agree_with_counting_every_roll():
    rolls = list(product(range(1, 7), repeat=5))
    wins = sum(sum(roll[:3]) > sum(roll[3:]) for roll in rolls)
    assert chance_to_win(3, 2) == Fraction(wins, len(rolls))


def test_an_attack_shows_its_odds_beforehand_and_its_dice_afterwards():
    state, voice = position(peru=3), Voice(1, NAMES)
    label = GAME.explain(GAME.view(state, 1), GAME.parse("attack peru brazil"), voice)
    assert label == "Attack Brazil from Peru: 77.9%"
    (battle,) = attacked(state, [5, 3, 2], [6, 1])[1]
    assert GAME.narrate(battle, voice)[0].text == "You attacked Brazil from Peru, and won: 10 to 7."


def test_every_territory_can_be_reached():
    reached = {"peru"}
    for _ in world.LANDS:
        reached |= {other for name in reached for other in world.LANDS[name].neighbours}
    assert len(reached) == len(world.LANDS) == 42


def test_the_map_of_edition_1_keeps_its_order_capacities_and_neighbours():
    lands = [(name, land.capacity, land.neighbours) for name, land in world.LANDS.items()]
    assert sha256(repr(lands).encode()).hexdigest().startswith("1a704ff0456daba7")
