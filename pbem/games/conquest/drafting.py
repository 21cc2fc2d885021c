"""Tapping out a turn as far as its next roll of the dice, or planning the next turn."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.gamekit.contract import Shortcut, Sketch
from pbem.gamekit.moves import Move, move
from pbem.gamekit.voice import Voice
from pbem.games.conquest import names, rules, words
from pbem.games.conquest.names import territory_name
from pbem.games.conquest.state import ROUNDS, Phase
from pbem.games.conquest.view import View
from pbem.language import _

_STOP = move("stop")
_GOOD_ODDS = 0.6
"""The least chance at which an attack gets a button, and so leads a mail."""


def choices(move: Move) -> tuple[str, ...]:
    """Return the move's parts in tapping order."""
    match move.verb, move.args:
        case "attack", (source, target):
            return f"from {source}", f"to {target}"
        case "place", (units, territory):
            return f"in {territory}", units
    return (str(move),)


def shortcuts(sketch: Sketch[View], voice: Voice) -> list[Shortcut]:
    """Let a tap attack a neighbour at the best odds, or put new units in an own territory.

    The buttons are the best attack, if it is a good one, and stopping.
    """
    if _STOP not in sketch.legal:
        return [
            Shortcut((most,), words.explain(sketch.view, most, voice), f"in {most.args[1]}")
            for most in _largest_placings(sketch)
        ]
    by_target: dict[str, Shortcut] = {}
    for attack in (one for one in sketch.legal if one != _STOP):  # The likeliest comes first.
        label, spot = words.explain(sketch.view, attack, voice), f"to {attack.args[1]}"
        by_target.setdefault(spot, Shortcut((attack,), label, spot))
    stop_and_place = [
        Shortcut((_STOP, most), _stop_and_place_label(most), f"in {most.args[1]}")
        for most in _largest_placings(draft(sketch, _STOP))
    ]
    best = list(by_target.values())[:1]
    good_attack = [replace(one, spot="") for one in best if _has_good_odds(sketch.view, *one.moves)]
    stop = Shortcut((_STOP,), words.explain(sketch.view, _STOP, voice))
    return [*by_target.values(), *stop_and_place, *good_attack, stop]


def _has_good_odds(view: View, attack: Move) -> bool:
    armies = (view.position.territories[name].units for name in attack.args)
    return rules.chance_to_win(*armies) >= _GOOD_ODDS


def _largest_placings(sketch: Sketch[View]) -> list[Move]:
    """Return the move that places the most in each territory, the largest first."""
    largest = {one.args[1]: one for one in sketch.legal}
    return sorted(largest.values(), key=lambda one: -int(one.args[0]))


def _stop_and_place_label(placing: Move) -> str:
    units, name = names.units(int(placing.args[0])), territory_name(placing.args[1])
    return _("Stop, and place %(units)s in %(name)s", units=units, name=name)


def draft(before: Sketch[View], drafted: Move) -> Sketch[View]:
    if drafted.verb == "attack":
        return Sketch(before.view, button=_("Attack and roll"))
    seat = before.view.position.mover
    state, _events = rules.play(before.view.position, seat, drafted)
    legal = rules.legal(state, seat)
    return Sketch(View(seat, state), legal, is_over=not legal)


def next_turn(view: View, sealed: Move | None) -> Sketch[View] | None:
    number = view.position.round + (view.seat == 1)
    if view.seat is None or number > ROUNDS:
        return None
    state = replace(view.position, phase=Phase.ATTACK, mover=view.seat, round=number, to_place=0)
    return Sketch(View(view.seat, state), rules.legal(state, view.seat))


def meaning(view: View, move: Move, earlier: Sequence[Move]) -> str | None:
    """Return what must be unchanged for a planned move to be played.

    That is the defenders for an attack, and the player's territories for a turn without one.
    """
    if move.verb == "attack":
        return str(view.position.territories[move.args[1]].units)
    if move.verb == "stop" and view.seat and not earlier:
        return " ".join(sorted(view.position.held(view.seat)))
    return None
