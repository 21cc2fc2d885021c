"""Tapping out a turn, or planning the next. Only the tile that refills the display is unknown."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.gamekit.contract import Shortcut, Sketch
from pbem.gamekit.moves import Move
from pbem.gamekit.voice import Voice
from pbem.games.baron import rules, words
from pbem.games.baron.state import FACE_DOWN, Phase, State, Turn
from pbem.games.baron.view import View, state_with, view


def choices(move: Move) -> tuple[str, ...]:
    """Return the move's parts in tapping order: a tile or the knight, and then its cell."""
    if move.verb == "lay":
        return move.args
    return (move.verb, *move.args) if move.verb == "knight" else (str(move),)


def shortcuts(sketch: Sketch[View], voice: Voice) -> list[Shortcut]:
    """Let one tap lay a tile beside the very first, where all places are alike."""
    if sketch.view.phase is not Phase.LAY or len(sketch.view.board.tiles) > 1:
        return []
    one_for_each_tile = {move.args[0]: move for move in sketch.legal}
    return [
        Shortcut((move,), words.explain(sketch.view, move, voice), tile)
        for tile, move in one_for_each_tile.items()
    ]


def ends_turn(move: Move) -> bool:
    return move.verb == "done"


def draft(before: Sketch[View], move: Move) -> Sketch[View]:
    seen = before.view
    state, _events = rules.play(_placeholder_state(seen), seen.mover, move)
    legal = rules.legal(state, seen.mover)
    return Sketch(view(state, seen.mover), legal, is_over=not legal)


def next_turn(seen: View, sealed: Move | None) -> Sketch[View] | None:
    if seen.seat is None or not seen.hand:
        return None
    own = replace(
        seen,
        mover=seen.seat,
        phase=Phase.TAKE if seen.display else Phase.LAY,
        resting=0,
        turns=(*seen.turns, Turn(seen.seat)),
    )
    return Sketch(own, rules.legal(_placeholder_state(own), seen.seat))


def meaning(view: View, move: Move, earlier: Sequence[Move]) -> str:
    """Return the tile that a planned `take` would get. Other moves always mean the same."""
    slot = int(move.args[0]) if move.verb == "take" else 0
    return view.display[slot - 1] if 1 <= slot <= len(view.display) else ""


def _placeholder_state(seen: View) -> State:
    """Return a state that has only what the view shows, with all else face down."""
    hands = {**dict.fromkeys(seen.honour, (FACE_DOWN,)), seen.mover: seen.hand}
    return state_with(seen, hands, (FACE_DOWN,) * seen.pile_size)
