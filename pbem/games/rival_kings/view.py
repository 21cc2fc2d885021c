"""What one seat, or a spectator, may see."""

from collections.abc import Mapping
from dataclasses import dataclass

from pbem.gamekit.moves import Seat
from pbem.games.rival_kings.reveal import acting_order
from pbem.games.rival_kings.rules import is_last_round
from pbem.games.rival_kings.state import Court, Phase, Role, State


@dataclass(frozen=True)
class Stack:
    top: str | None
    """None if the stack is empty, or if a draft would turn that card up."""
    size: int
    has_coins: bool


@dataclass(frozen=True)
class View:
    seat: Seat | None
    phase: Phase
    round: int
    last_round: bool
    passes_played: int
    stacks: Mapping[str, Stack]
    courts: Mapping[Seat, Court]
    hand: tuple[str, ...]
    roles: Mapping[Seat, Role]
    """The revealed characters, in the order of acting."""
    dummy_card: str | None
    actor: Seat | None
    victim: Seat | None
    bank_has_coins: bool
    """Whether a subject can still earn a wage, which the legal moves show anyway."""

    @property
    def me(self) -> Seat:
        assert self.seat is not None, "a spectator has no moves"
        return self.seat

    @property
    def court(self) -> Court:
        return self.courts[self.me]

    def top(self, stack: str) -> str:
        card = self.stacks[stack].top
        assert card is not None, "no legal move names an empty stack's card"
        return card


@dataclass(frozen=True)
class DraftView(View):
    is_plan: bool = False
    coins_unknown: bool = False
    """Whether the reader would have taken coins that they cannot count yet."""

    @classmethod
    def of(cls, seen: View) -> "DraftView":
        return cls(**vars(seen))


def view(state: State, seat: Seat | None) -> View:
    actor = state.actor if state.phase in (Phase.THEFT, Phase.ACT) else None
    return View(
        seat=seat,
        phase=state.phase,
        round=state.round,
        last_round=is_last_round(state),
        passes_played=state.passes_played,
        stacks={
            name: Stack(cards[0] if cards else None, len(cards), state.piles[name] > 0)
            for name, cards in state.stacks.items()
        },
        courts=state.courts,
        hand=state.hands.get(seat, ()) if seat else (),
        roles={s: state.roles[s] for s in _order(state)},
        dummy_card=state.dummy_card,
        actor=actor,
        victim=state.thefts[0][1] if state.thefts else None,
        bank_has_coins=state.bank > 0,
    )


def _order(state: State) -> list[Seat]:
    """Return the seats in order of acting.

    Markers move during a clash, but whoever has begun to act stays ahead.
    """

    def position(seat: Seat) -> tuple[str, bool, bool]:
        role = state.roles[seat]
        acting = state.phase is Phase.ACT and seat == state.actor
        return role.rank, not role.done, not acting

    return sorted(acting_order(state.roles, state.courts), key=position)


def knows_coins(seen: View, seat: Seat) -> bool:
    return not (isinstance(seen, DraftView) and seen.coins_unknown and seat == seen.seat)
