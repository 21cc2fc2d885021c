"""Laying out the stacks, and dealing the characters."""

from collections import Counter
from dataclasses import replace

from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Chance, Event, is_names, require
from pbem.games.rival_kings import events
from pbem.games.rival_kings.pieces import (
    BUILDING_STACKS,
    BUILDINGS,
    CHARACTER_CARDS,
    COPIES,
    HAND_SIZE,
    STACK_SIZE,
    STACKS,
    SUBJECT_STACKS,
    SUBJECTS,
)
from pbem.games.rival_kings.state import Phase, State

_DECKS = ((SUBJECT_STACKS, list(SUBJECTS) * COPIES), (BUILDING_STACKS, list(BUILDINGS) * COPIES))


def roll(state: State, dice: Dice) -> Chance:
    if state.phase is Phase.SETUP:
        stacks: dict[str, list[str]] = {}
        for names, deck in _DECKS:
            stacks.update(zip(names, _split(dice.shuffled(deck), STACK_SIZE), strict=False))
        return {"chance": "setup", "stacks": stacks}
    cards = dice.shuffled(CHARACTER_CARDS)
    hands = _split(cards, HAND_SIZE)[: len(state.courts)]
    dummy = cards[len(cards) - _dummy_size(state) :]
    return {"chance": "deal", "hands": hands, "dummy": dummy}


def resolve(state: State, chance: Chance) -> tuple[State, list[Event]]:
    require(chance["chance"] == state.phase, f'"{state.phase}" is due here')
    return _set_up(state, chance) if state.phase is Phase.SETUP else _deal(state, chance)


def _set_up(state: State, chance: Chance) -> tuple[State, list[Event]]:
    stacks = chance.get("stacks", {})
    require(
        isinstance(stacks, dict) and stacks.keys() == set(STACKS),
        f"the stacks are {', '.join(STACKS)}",
    )
    require(
        all(is_names(s, STACK_SIZE) for s in stacks.values()), f"a stack has {STACK_SIZE} cards"
    )
    for names, deck in _DECKS:
        extra = Counter(card for name in names for card in stacks[name]) - Counter(deck)
        require(not extra, f"{' and '.join(names)} cannot hold that many of: {', '.join(extra)}")
    return replace(state, phase=Phase.DEAL, stacks={s: tuple(stacks[s]) for s in STACKS}), []


def _deal(state: State, chance: Chance) -> tuple[State, list[Event]]:
    hands, dummy = chance.get("hands", []), chance.get("dummy", [])
    require(
        isinstance(hands, list)
        and len(hands) == len(state.courts)
        and all(is_names(hand, HAND_SIZE) for hand in hands),
        f"each player gets {HAND_SIZE} characters",
    )
    require(is_names(dummy, _dummy_size(state)), f"the dummy gets {_dummy_size(state)} characters")
    extra = Counter(card for cards in (*hands, dummy) for card in cards) - Counter(CHARACTER_CARDS)
    require(not extra, f"the deck does not hold that many of: {', '.join(extra)}")
    dealt = replace(
        state,
        phase=Phase.SEAL,
        hands={seat: tuple(sorted(hand)) for seat, hand in enumerate(hands, 1)},
        dummy=tuple(dummy),
        round=state.round + 1,
        passes_played=0,
    )
    private = [events.Dealt(hand, only_for=seat) for seat, hand in dealt.hands.items()]
    return dealt, [events.RoundBegan(dealt.round), *private]


def _dummy_size(state: State) -> int:
    return len(CHARACTER_CARDS) - 2 * HAND_SIZE if len(state.courts) == 2 else 0


def _split(cards: list[str], size: int) -> list[list[str]]:
    return [cards[first : first + size] for first in range(0, len(cards), size)]
