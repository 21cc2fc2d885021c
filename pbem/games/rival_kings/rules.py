"""The rules: which moves are legal, what moves and chance do to a state, and the score."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import (
    Chance,
    Event,
    IllegalMoveError,
    Move,
    Seat,
    is_names,
    move,
    read_notation,
    require,
)
from pbem.games.rival_kings import actions, events, names
from pbem.games.rival_kings.actions import SHOPS, Args
from pbem.games.rival_kings.sets import groups
from pbem.games.rival_kings.state import (
    BUILDING_STACKS,
    BUILDINGS,
    CHARACTER_CARDS,
    CHARACTERS,
    COPIES,
    HAND_SIZE,
    LAST_ROUND,
    PASSES,
    SEAL,
    STACK_SIZE,
    STACKS,
    SUBJECT_STACKS,
    SUBJECTS,
    Court,
    Phase,
    Reveal,
    Role,
    State,
    Theft,
    character,
)
from pbem.language import _

_STACK = "[sb][12]"
_SEAT = "[1-4]"
_BUILDING = f"(?:{'|'.join(BUILDINGS)})"
_FORMS = (
    "play [a-f]",
    "pass|done|glove|use|steal (?:glove|fist|coins|recruit|build)",
    f"(?:steal )?(?:fist {_SEAT}|(?:coins|recruit|build) {_STACK})",
    f"use (?:{_STACK}|{_SEAT}|{_BUILDING} {_SEAT} {_BUILDING})",
)

_DECKS = ((SUBJECT_STACKS, list(SUBJECTS) * COPIES), (BUILDING_STACKS, list(BUILDINGS) * COPIES))

COINS_PER_POINT = 3
MARKER_POINTS = -2


def over(state: State) -> bool:
    return state.phase is Phase.OVER


def is_last_round(state: State) -> bool:
    return state.round > 0 and (state.round == LAST_ROUND or not all(state.stacks.values()))


def sealed(state: State) -> bool:
    return state.phase is Phase.SEAL


def ends_round(before: State, after: State) -> bool:
    return after.phase is Phase.DEAL and after.round > 0


def waiting(state: State) -> frozenset[Seat]:
    if state.phase is Phase.SEAL:
        return frozenset(state.courts.keys() - state.chosen.keys())
    return frozenset([state.actor] if state.phase in (Phase.THEFT, Phase.ACT) else [])


def parse(text: str) -> Move:
    return read_notation(text, _FORMS, capitals=f"[a-f]|{_STACK}")


# Setting up and dealing


def roll(state: State, dice: Dice) -> Chance:
    if state.phase is Phase.SETUP:
        stacks: dict[str, list[str]] = {}
        for group, deck in _DECKS:
            stacks.update(zip(group, _split(dice.shuffled(deck), STACK_SIZE), strict=False))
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
    for group, deck in _DECKS:
        extra = Counter(card for name in group for card in stacks[name]) - Counter(deck)
        require(not extra, f"{' and '.join(group)} cannot hold that many of: {', '.join(extra)}")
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


# Legal moves


def legal(state: State, seat: Seat) -> list[Move]:
    if seat not in waiting(state):
        return []
    if state.phase is Phase.SEAL:
        ranks = dict.fromkeys(character(card).rank for card in state.hands[seat])
        return [move("play", rank) for rank in ranks]
    return _theft_moves(state, seat) if state.phase is Phase.THEFT else _turn_moves(state, seat)


def _theft_moves(state: State, seat: Seat) -> list[Move]:
    uncovered = state.roles[state.thefts[0][1]].uncovered
    carried_out = [
        move("steal", action, *args)
        for action in uncovered
        for args in actions.options(state, seat, action)
    ]
    only_covered = [move("steal", action) for action in uncovered]
    # `steal glove` can stand in both lists.
    return list(dict.fromkeys([*carried_out, *only_covered, move("pass")]))


def _turn_moves(state: State, seat: Seat) -> list[Move]:
    role = state.roles[seat]
    moves = [
        Move(action, args)
        for action in role.open_actions
        for args in actions.options(state, seat, action)
    ]
    if not role.used_subject:
        moves += [Move("use", args) for args in actions.subject_options(state, seat)]
    return [*moves, move("done")]


def _why_illegal(state: State, seat: Seat, refused: Move) -> str:
    """Return why a move is not legal, using only what its player can see."""
    if state.phase is Phase.SEAL:
        if refused.verb == "play":
            return _("That character is not in your hand.")
        return _("First choose a character to play.")
    if state.phase is Phase.THEFT:
        return _why_not_steal(state, seat, refused)
    if refused.verb in ("play", "steal", "pass"):
        return _("Now is the time for your own actions.")
    if refused.verb == "use":
        return _why_not_use(state, seat)
    role = state.roles[seat]
    if refused.verb not in character(role.card).actions:
        return _("Your character does not have that action.")
    if refused.verb in role.covered:
        return _("That action was stolen from you.")
    if role.clashing and role.taken:
        return _("After a clash you have only one action.")
    if refused.verb not in role.open_actions:
        return _("Actions go in order, and you are already past that one.")
    return _why_not_act(state, seat, refused.verb, refused.args)


def _why_not_steal(state: State, seat: Seat, refused: Move) -> str:
    if refused.verb != "steal" or not refused.args:
        return _("First steal an action, or pass.")
    if refused.args[0] not in state.roles[state.thefts[0][1]].uncovered:
        return _("That action is not there to steal.")
    return _why_not_act(state, seat, refused.args[0], refused.args[1:])


def _why_not_use(state: State, seat: Seat) -> str:
    servant = state.courts[seat].servant
    if servant is None:
        return _("You have no subject yet.")
    if state.roles[seat].used_subject:
        return _("You can use a subject only once in a turn.")
    return _("Your %(subject)s cannot do that now.", subject=names.card(servant))


def _why_not_act(state: State, seat: Seat, action: str, args: Args) -> str:
    court = state.courts[seat]
    if action in ("glove", "fist"):
        if court.markers:
            return _("A marker can only go to another player.")
        return _("You have no marker.")
    if action == "coins":
        return _("There are no coins under that stack.")
    if not args or args[0] not in SHOPS[action]:
        return _("Subjects are recruited, and buildings are built.")
    if not state.stacks[args[0]]:
        return _("That stack is empty.")
    price = names.coins(court.price(state.stacks[args[0]][0]))
    return _("That costs %(price)s, and you have %(have)d.", price=price, have=court.coins)


# Playing a move


def play(state: State, seat: Seat, chosen: Move) -> tuple[State, list[Event]]:
    if seat not in waiting(state):
        raise IllegalMoveError(_("It is not your turn."))
    if chosen not in legal(state, seat):
        raise IllegalMoveError(_why_illegal(state, seat, chosen))
    match chosen.verb:
        case "play":
            return _seal(state, seat, chosen.args[0])
        case "steal" | "pass":
            return _steal(state, seat, chosen)
        case "done":
            return _finish_turn(state, seat)
        case "use":
            used = events.Used(seat, state.courts[seat].subjects[-1])
            state, happened = actions.use_subject(state, seat, chosen.args)
            return state.with_role(seat, used_subject=True), [used, *happened]
    state = state.with_role(seat, taken=(*state.roles[seat].taken, chosen.verb))
    return actions.perform(state, seat, chosen.verb, chosen.args)


def _seal(state: State, seat: Seat, rank: str) -> tuple[State, list[Event]]:
    # `D` sorts before `D*`, so the card without the seal goes first.
    card = min(card for card in state.hands[seat] if character(card).rank == rank)
    state = replace(state, chosen={**state.chosen, seat: card})
    return (state, []) if waiting(state) else _next_theft(*_reveal(state))


def _steal(state: State, seat: Seat, theft: Move) -> tuple[State, list[Event]]:
    victim = state.thefts[0][1]
    state = replace(state, thefts=state.thefts[1:])
    if theft.verb == "pass":
        return _next_theft(state, [events.Stole(seat, victim, None)])
    action, args = theft.args[0], theft.args[1:]
    state = state.with_role(victim, covered=(*state.roles[victim].covered, action))
    if state.reveal:
        stolen = (*state.reveal.stolen, Theft(seat, victim, action))
        state = replace(state, reveal=replace(state.reveal, stolen=stolen))
    carried_out: list[Event] = []
    if args in actions.options(state, seat, action):
        state, carried_out = actions.perform(state, seat, action, args)
    return _next_theft(state, [events.Stole(seat, victim, action), *carried_out])


def _next_theft(state: State, happened: list[Event]) -> tuple[State, list[Event]]:
    """Go on to the next theft that no guard prevents, or else to the first actor."""
    for skipped, (attacker, victim) in enumerate(state.thefts):
        if state.courts[victim].servant != "guard":
            thefts = state.thefts[skipped:]
            return replace(state, phase=Phase.THEFT, actor=attacker, thefts=thefts), happened
        happened = [*happened, events.Spared(victim, "guard")]
    return _next_actor(replace(state, thefts=())), happened


def _finish_turn(state: State, seat: Seat) -> tuple[State, list[Event]]:
    role = state.roles[seat]
    happened: list[Event] = [] if role.taken or role.used_subject else [events.Idled(seat)]
    return _next_actor(state.with_role(seat, done=True)), happened


def _next_actor(state: State) -> State:
    """Give the turn to the next seat that has not acted, or else end the pass."""
    for seat in acting_order(state.roles, state.courts):
        if not state.roles[seat].done:
            return replace(state, phase=Phase.ACT, actor=seat)
    state = replace(state, roles={}, dummy_card=None, passes_played=state.passes_played + 1)
    if state.passes_played < PASSES:
        return replace(state, phase=Phase.SEAL)
    return replace(state, phase=Phase.OVER if is_last_round(state) else Phase.DEAL, hands={})


# Revealing the sealed cards


def _reveal(state: State) -> tuple[State, list[Event]]:
    """Turn the sealed cards over, and hand out the markers for clashes, attacks and the dummy."""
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
    before = state.courts
    happened: list[Event] = []
    for conflict in (_mark_clashes, _mark_attacks, _mark_dummy_conflicts):
        state, more = conflict(state)
        happened += more
    order = acting_order(roles, state.courts)
    cards = tuple((seat, roles[seat].card) for seat in order)
    marked = tuple(
        s for s in order for _marker in range(before[s].markers, state.courts[s].markers)
    )
    state = replace(state, reveal=Reveal(cards, state.dummy_card, marked))
    shown = events.Revealed(cards, state.dummy_card, marked)
    return state, [shown, *happened, events.OrderSet(order)]


def acting_order(roles: Mapping[Seat, Role], courts: Mapping[Seat, Court]) -> tuple[Seat, ...]:
    """Return the seats in order: highest rank first, then fewer markers, then the seal."""
    return tuple(
        sorted(roles, key=lambda s: (roles[s].rank, courts[s].markers, SEAL not in roles[s].card))
    )


def attacks(roles: Mapping[Seat, Role]) -> tuple[tuple[Seat, Seat], ...]:
    """Return the attacker and the victim of each attack, in the order of the thefts."""
    seats = sorted(roles, key=lambda seat: (roles[seat].rank, SEAL not in roles[seat].card))
    return tuple(
        (attacker, victim)
        for attacker in seats
        if not roles[attacker].clashing
        for victim in seats
        if roles[victim].rank == character(roles[attacker].card).target
    )


def _mark_clashes(state: State) -> tuple[State, list[Event]]:
    happened: list[Event] = []
    for rank in CHARACTERS:
        seats = _seats_with_rank(state, rank)
        if len(seats) > 1:
            happened.append(events.Clashed(seats))
            for seat in seats:
                if state.courts[seat].servant == "judge":
                    happened.append(events.Spared(seat, "judge"))
                else:
                    state = state.with_gain(seat, markers=1)
    return state, happened


def _mark_attacks(state: State) -> tuple[State, list[Event]]:
    for _attacker, victim in state.thefts:
        state = state.with_gain(victim, markers=1)
    return state, [events.Attacked(*attack) for attack in state.thefts]


def _mark_dummy_conflicts(state: State) -> tuple[State, list[Event]]:
    if state.dummy_card is None:
        return state, []
    dummy = character(state.dummy_card)
    equals = _seats_with_rank(state, dummy.rank)
    happened: list[Event] = []
    for seat in equals or _seats_with_rank(state, dummy.target):
        if equals and state.courts[seat].servant == "judge":
            happened.append(events.Spared(seat, "judge"))
        else:
            state = state.with_gain(seat, markers=1)
            happened.append(events.MetDummy(seat, same_rank=bool(equals)))
    return state, happened


def _seats_with_rank(state: State, rank: str | None) -> tuple[Seat, ...]:
    return tuple(seat for seat, role in state.roles.items() if role.rank == rank)


# Scoring


@dataclass(frozen=True)
class Tally:
    """A court's points, by where they come from."""

    cards: int
    coins: int
    markers: int

    @property
    def total(self) -> int:
        return self.cards + self.coins + self.markers


def scores(state: State) -> tuple[int, ...]:
    return tuple(tally(court).total for court in state.courts.values())


def tally(court: Court) -> Tally:
    cards = sum(group.points for group in groups(court))
    return Tally(cards, court.coins // COINS_PER_POINT, court.markers * MARKER_POINTS)
