"""What one seat, or a spectator, may see, and what it may not."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pbem.gamekit.contract import AnyGame
from pbem.gamekit.dice import Dice
from pbem.gamekit.log import play_through
from pbem.gamekit.moves import Move, Seat
from pbem.games.rival_kings.actions import ABBOT_MARKERS, Args, lent_action, wage
from pbem.games.rival_kings.events import Revealed
from pbem.games.rival_kings.rules import acting_order, is_last_round
from pbem.games.rival_kings.state import (
    CHARACTER_CARDS,
    STACK_SIZE,
    STACKS,
    Court,
    Phase,
    Reveal,
    Role,
    State,
    character,
)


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
    reveal: Reveal | None
    """The latest one, even once its pass is over."""

    @property
    def me(self) -> Seat:
        assert self.seat is not None, "a spectator has no moves"
        return self.seat

    @property
    def court(self) -> Court:
        return self.courts[self.me]

    @property
    def is_reveal_in_play(self) -> bool:
        """Whether the latest reveal is of this pass. In a plan, only the reader has a role."""
        return len(self.roles) == len(self.courts)

    def top(self, stack: str) -> str:
        card = self.stacks[stack].top
        assert card is not None, "no legal move names an empty stack's card"
        return card


@dataclass(frozen=True)
class DraftView(View):
    """A view after drafted moves."""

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
        roles={s: state.roles[s] for s in _shown_order(state)},
        dummy_card=state.dummy_card,
        actor=actor,
        victim=state.thefts[0][1] if state.thefts else None,
        bank_has_coins=state.bank > 0,
        reveal=state.reveal,
    )


def _shown_order(state: State) -> list[Seat]:
    """Return the seats in order of acting.

    Markers move during a clash, but whoever has begun to act stays ahead.
    """

    def position(seat: Seat) -> tuple[str, bool, bool]:
        role = state.roles[seat]
        acting = state.phase is Phase.ACT and seat == state.actor
        return role.rank, not role.done, not acting

    return sorted(acting_order(state.roles, state.courts), key=position)


def roles_of(reveal: Reveal) -> dict[Seat, Role]:
    """Return the reveal's characters as they were before anyone acted."""
    ranks = [character(card).rank for _seat, card in reveal.cards]
    return {
        seat: Role(card, clashing=ranks.count(character(card).rank) > 1)
        for seat, card in reveal.cards
    }


def knows_coins(seen: View, seat: Seat) -> bool:
    """Return whether the view shows how many coins the seat has. A draft's may not."""
    return not (isinstance(seen, DraftView) and seen.coins_unknown and seat == seen.seat)


# What a move will do, as far as a view shows


@dataclass(frozen=True)
class Deed:
    """What a move really does, whether by a character's action, a theft or a subject."""

    kind: str
    """An action, or a subject with an ability of its own."""
    args: Args


def deed_of(view: View, move: Move) -> Deed | None:
    """Return what the move carries out, or None if it carries nothing out."""
    match move.verb:
        case "play" | "pass" | "done":
            return None
        case "steal":
            carried_out = move.args[1:] or (move.args[0] == "glove" and view.court.markers)
            return Deed(move.args[0], move.args[1:]) if carried_out else None
        case "use":
            return Deed(lent_action(view.court) or view.court.subjects[-1], move.args)
    return Deed(move.verb, move.args)


def court_after(view: View, court: Court, deed: Deed, pile: int = 0) -> Court:
    """Return the court after the deed. A pile's size is hidden, so `pile` is the size to assume."""
    match deed.kind:
        case "glove" | "fist":
            return court.gaining(markers=-1)
        case "abbot":
            return court.gaining(markers=-ABBOT_MARKERS)
        case "coins":
            return court.gaining(coins=pile)
        case "recruit" | "build":
            return court.buying(view.top(deed.args[0]))
        case "pickpocket":
            return court.gaining(coins=1)
        case "trader":
            return court.swapping(deed.args[0], deed.args[2])
    return court.gaining(coins=wage(court))


# Redrawing what is hidden


def redraw(game: AnyGame, log: list[Any], seat: Seat | None, dice: Dice) -> list[Any]:
    """Return the log with all that the seat has not seen drawn anew, to check for leaks."""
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
    """Shuffle, in place, the cards of each stack that have never been on top."""
    for name in STACKS:
        seen = len(dict.fromkeys(state.stacks[name] for state in states))
        unseen = stacks[name][seen:]
        if seen < STACK_SIZE:
            stacks[name][seen:] = dice.shuffled(unseen)


def _redraw_deal(
    deal: dict[str, Any], reveals: list[Revealed], seat: Seat | None, dice: Dice
) -> None:
    """Shuffle, in place, the characters of one deal that the seat has not seen."""
    shown = {card for reveal in reveals for _seat, card in reveal.cards}
    known = shown | {reveal.dummy_card for reveal in reveals}
    known |= set(deal["hands"][seat - 1]) if seat else set()
    # Holding the twin of a shown card could change which of the two was played.
    known |= {card.rstrip("*") for card in shown}
    unknown = [card for card in CHARACTER_CARDS if card not in known]
    swap = dict(zip(unknown, dice.shuffled(unknown), strict=True))
    for cards in (*deal["hands"], deal["dummy"]):
        cards[:] = [swap.get(card, card) for card in cards]
