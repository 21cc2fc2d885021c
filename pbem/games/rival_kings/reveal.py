"""Turning the sealed cards over: clashes, attacks, the dummy, and the order of acting."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from pbem.gamekit.moves import Event, Seat
from pbem.games.rival_kings import events
from pbem.games.rival_kings.pieces import CHARACTERS, SEAL, character
from pbem.games.rival_kings.state import Court, Role, State


def reveal(state: State) -> tuple[State, list[Event]]:
    ranks = Counter(character(card).rank for card in state.chosen.values())
    roles = {
        seat: Role(card, clashing=ranks[character(card).rank] > 1)
        for seat, card in sorted(state.chosen.items())
    }
    state = replace(
        state,
        hands={s: tuple(c for c in hand if c != roles[s].card) for s, hand in state.hands.items()},
        chosen={},
        roles=roles,
        dummy=state.dummy[1:],
        dummy_card=state.dummy[0] if state.dummy else None,
        thefts=attacks(roles),
    )
    happened: list[Event] = []
    for conflict in (_clashes, _attack_markers, _dummy):
        state, more = conflict(state)
        happened += more
    order = acting_order(roles, state.courts)
    shown = events.Revealed(tuple((seat, roles[seat].card) for seat in order), state.dummy_card)
    return state, [shown, *happened, events.OrderSet(order)]


def acting_order(roles: Mapping[Seat, Role], courts: Mapping[Seat, Court]) -> tuple[Seat, ...]:
    """Return the seats in order: highest rank first, then fewer markers, then the seal."""
    return tuple(
        sorted(roles, key=lambda s: (roles[s].rank, courts[s].markers, SEAL not in roles[s].card))
    )


def attacks(roles: Mapping[Seat, Role]) -> tuple[tuple[Seat, Seat], ...]:
    seats = sorted(roles, key=lambda seat: (roles[seat].rank, SEAL not in roles[seat].card))
    return tuple(
        (attacker, victim)
        for attacker in seats
        if not roles[attacker].clashing
        for victim in seats
        if roles[victim].rank == character(roles[attacker].card).target
    )


def _clashes(state: State) -> tuple[State, list[Event]]:
    happened: list[Event] = []
    for rank in CHARACTERS:
        seats = _playing(state, rank)
        if len(seats) > 1:
            happened.append(events.Clashed(seats))
            for seat in seats:
                if state.courts[seat].servant == "judge":
                    happened.append(events.Spared(seat, "judge"))
                else:
                    state = state.giving(seat, markers=1)
    return state, happened


def _attack_markers(state: State) -> tuple[State, list[Event]]:
    for _attacker, victim in state.thefts:
        state = state.giving(victim, markers=1)
    return state, [events.Attacked(*attack) for attack in state.thefts]


def _dummy(state: State) -> tuple[State, list[Event]]:
    if state.dummy_card is None:
        return state, []
    dummy = character(state.dummy_card)
    equals = _playing(state, dummy.rank)
    happened: list[Event] = []
    for seat in equals or _playing(state, dummy.target):
        if equals and state.courts[seat].servant == "judge":
            happened.append(events.Spared(seat, "judge"))
        else:
            state = state.giving(seat, markers=1)
            happened.append(events.MetDummy(seat, same_rank=bool(equals)))
    return state, happened


def _playing(state: State, rank: str | None) -> tuple[Seat, ...]:
    return tuple(seat for seat, role in state.roles.items() if role.rank == rank)
