"""Changing, in a log, all that a seat has not seen. `pbem game check` looks for leaks with it."""

from typing import Any

from pbem.gamekit.contract import AnyGame
from pbem.gamekit.dice import Dice
from pbem.gamekit.log import play_through
from pbem.gamekit.moves import Seat
from pbem.games.rival_kings.events import Revealed
from pbem.games.rival_kings.pieces import CHARACTER_CARDS, STACK_SIZE, STACKS
from pbem.games.rival_kings.state import State


def redraw(game: AnyGame, log: list[Any], seat: Seat | None, dice: Dice) -> list[Any]:
    players = len(log[1]["hands"])
    course = list(play_through(game, game.start(players, 1), log))
    _redraw_stacks(log[0]["stacks"], [state for state, _events in course], dice)
    deals = [step for step, entry in enumerate(log) if entry.get("chance") == "deal"]
    for first, last in zip(deals, [*deals[1:], len(log)], strict=True):
        reveals = [
            e for _state, events in course[first:last] for e in events if type(e) is Revealed
        ]
        _redraw_deal(log[first], reveals, seat, dice)
    # Whoever has sealed a card now seals another.
    for step in range(len(log) - len(course[-1][0].chosen), len(log)):
        if log[step]["seat"] != seat:
            *_earlier, (state, _events) = play_through(game, game.start(players, 1), log[:step])
            log[step]["move"] = str(dice.choice(game.legal(state, log[step]["seat"])))
    return log


def _redraw_stacks(stacks: dict[str, list[str]], states: list[State], dice: Dice) -> None:
    for name in STACKS:
        seen = len(dict.fromkeys(state.stacks[name] for state in states))
        unseen = stacks[name][seen:]
        if seen < STACK_SIZE:
            stacks[name][seen:] = dice.shuffled(unseen)


def _redraw_deal(
    deal: dict[str, Any], reveals: list[Revealed], seat: Seat | None, dice: Dice
) -> None:
    shown = {card for reveal in reveals for _seat, card in reveal.cards}
    known = shown | {reveal.dummy_card for reveal in reveals}
    known |= set(deal["hands"][seat - 1]) if seat else set()
    # Holding the twin of a shown card could change which of the two was played.
    known |= {card.rstrip("*") for card in shown}
    unknown = [card for card in CHARACTER_CARDS if card not in known]
    swap = dict(zip(unknown, dice.shuffled(unknown), strict=True))
    for cards in (*deal["hands"], deal["dummy"]):
        cards[:] = [swap.get(card, card) for card in cards]
