"""Small positions, and what happens from them."""

from dataclasses import replace
from functools import cache

from pbem.gamekit.voice import Voice
from pbem.games.rival_kings import GAME
from pbem.games.rival_kings.state import Phase
from tests.support.playing import NAMES, play_out

STACKS = {
    "S1": ("mason", "guard"),
    "S2": ("abbot", "monk"),
    "B1": ("quarry", "mint"),
    "B2": ("farm",),
}


def dealt(*cards, dummy=(), stacks=STACKS, **courts):
    """Each seat holds one card. `seat2=Court(...)` sets a court."""
    state = GAME.start(len(cards), 1)
    for name, court in courts.items():
        state = state.with_court(int(name[-1]), court)
    hands = {seat: (card,) for seat, card in enumerate(cards, 1)}
    return replace(state, phase=Phase.SEAL, round=1, stacks=stacks, hands=hands, dummy=dummy)


def revealed(*cards, **options):
    return story(cards, **options)[0]


def after(state, *moves):
    return with_events(state, *moves)[0]


def story(cards, *moves, **options):
    """The state and all events after each seat has played its card, and then these moves."""
    return with_events(dealt(*cards, **options), *(f"play {card[0]}" for card in cards), *moves)


def with_events(state, *moves):
    happened = []
    for move in moves:
        state, events = GAME.play(state, min(GAME.waiting(state)), GAME.parse(move))
        happened += events
    return state, happened


def voice(state, reader):
    return Voice(reader, NAMES[: len(state.courts)])


@cache
def whole_match(players):
    return play_out(GAME, players, "table", bots=range(1, players + 1))
