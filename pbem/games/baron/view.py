"""What one seat, or a spectator, may see, and what it may not."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pbem.gamekit.contract import AnyGame
from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Event, Move, Seat
from pbem.games.baron.rules import found
from pbem.games.baron.state import MEADOW, Board, Cell, Keep, Phase, State, Turn


@dataclass(frozen=True)
class View:
    seat: Seat | None
    phase: Phase
    mover: Seat
    board: Board
    honour: Mapping[Seat, int]
    supply: Mapping[Seat, int]
    jailed: tuple[Seat, ...]
    hand: tuple[str, ...]
    display: tuple[str, ...]
    pile_size: int
    changed: frozenset[Cell]
    """The cells changed since the reader's last turn or, for a spectator, in the last round."""
    resting: int = 0
    """The mover's keeps that went back in this turn."""
    short: bool = False
    turns: tuple[Turn, ...] = ()
    """The last round of turns, and then the present one."""


def view(state: State, seat: Seat | None) -> View:
    return View(
        seat=seat,
        phase=state.phase,
        mover=state.mover,
        board=state.board,
        honour=state.honour,
        supply={other: state.supply(other) for other in state.honour},
        jailed=state.jailed,
        hand=state.hands.get(seat, ()) if seat else (),
        display=state.display,
        pile_size=len(state.pile),
        changed=_changed(state, seat),
        resting=state.resting,
        short=state.short,
        turns=state.turns,
    )


def state_with(seen: View, hands: Mapping[Seat, tuple[str, ...]], pile: tuple[str, ...]) -> State:
    """Return the state that the view shows, with these tiles for the ones that it hides."""
    return State(
        phase=seen.phase,
        board=seen.board,
        honour=seen.honour,
        hands=hands,
        display=seen.display,
        pile=pile,
        mover=seen.mover,
        resting=seen.resting,
        jailed=seen.jailed,
        turns=seen.turns,
        short=seen.short,
    )


def _changed(state: State, seat: Seat | None) -> frozenset[Cell]:
    changed: set[Cell] = set()
    for age, turn in enumerate(reversed(state.turns)):
        if age and turn.seat == seat:
            break
        changed.update(turn.changed)
    return frozenset(changed)


def marked_turns(view: View) -> tuple[Turn, ...]:
    """Return the turns that the picture marks. A finished land shows only their fights."""
    turns = _latest_turns(view)
    if view.phase is Phase.OVER:
        return tuple(Turn(turn.seat, fights=turn.fights) for turn in turns)
    return turns


def _latest_turns(view: View) -> tuple[Turn, ...]:
    """Return each player's latest turn, in order.

    A turn is news until its player lays the next tile, or for the reader until they are to move.
    """
    earlier = [number for number, turn in enumerate(view.turns[:-1]) if turn.seat == view.mover]
    if not earlier:
        return view.turns
    is_old = view.mover == view.seat or view.turns[-1].tile
    return view.turns[earlier[-1] + 1 :] if is_old else view.turns[earlier[-1] :]


def foresee(view: View, move: Move) -> tuple[Board, list[Event]]:
    """Return the board and the events after a move. They are public, so a view is enough."""
    board = view.board
    if move.verb == "lay":
        board = board.with_tile(move.args[1], move.args[0])
    elif move.verb == "knight":
        board = board.with_keep(move.args[0], Keep(view.mover))
    return found(board, board.surrounded_knights(), view.jailed)


def redraw(_game: AnyGame, log: list[Any], seat: Seat | None, dice: Dice) -> list[Any]:
    """Return the log with all that the seat has not seen drawn anew, to check for leaks."""
    setup, moves = log[0], log[1:]
    turned_up = sum(entry["move"].startswith("take") for entry in moves)
    unseen = setup["pile"][turned_up:]
    setup["pile"][turned_up:] = dice.shuffled(unseen)
    # Two others who have not laid the tile that they were dealt swap hands.
    unshown = [
        number - 1
        for number, hand in enumerate(setup["hands"], 1)
        if number != seat and not any(_shows_hand(entry, number, hand) for entry in moves)
    ]
    hands = setup["hands"]
    for first, second in zip(unshown[::2], unshown[1::2], strict=False):
        hands[first], hands[second] = hands[second], hands[first]
    return log


def _shows_hand(entry: dict[str, Any], seat: Seat, hand: list[str]) -> bool:
    """Return whether the entry gives away which tile that seat was dealt."""
    words = set(entry["move"].split())
    return entry["seat"] == seat and bool({"discard", *hand} & words - {MEADOW})
