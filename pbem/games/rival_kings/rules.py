"""The course of a pass: sealing, thefts, actions."""

from dataclasses import replace

from pbem.gamekit.moves import Event, IllegalMoveError, Move, Seat, move
from pbem.games.rival_kings import abilities, actions, events
from pbem.games.rival_kings.pieces import LAST_ROUND, PASSES, character
from pbem.games.rival_kings.refusals import why_not
from pbem.games.rival_kings.reveal import acting_order, reveal
from pbem.games.rival_kings.state import Phase, State
from pbem.language import _


def over(state: State) -> bool:
    return state.phase is Phase.OVER


def sealed(state: State) -> bool:
    return state.phase is Phase.SEAL


def ends_round(before: State, after: State) -> bool:
    return after.phase is Phase.DEAL and after.round > 0


def waiting(state: State) -> frozenset[Seat]:
    if state.phase is Phase.SEAL:
        return frozenset(state.courts.keys() - state.chosen.keys())
    return frozenset([state.actor] if state.phase in (Phase.THEFT, Phase.ACT) else [])


def legal(state: State, seat: Seat) -> list[Move]:
    if seat not in waiting(state):
        return []
    if state.phase is Phase.SEAL:
        ranks = dict.fromkeys(character(card).rank for card in state.hands[seat])
        return [move("play", rank) for rank in ranks]
    return _thefts(state, seat) if state.phase is Phase.THEFT else _turn_moves(state, seat)


def play(state: State, seat: Seat, chosen: Move) -> tuple[State, list[Event]]:
    if seat not in waiting(state):
        raise IllegalMoveError(_("It is not your turn."))
    if chosen not in legal(state, seat):
        raise IllegalMoveError(why_not(state, seat, chosen))
    match chosen.verb:
        case "play":
            return _seal(state, seat, chosen.args[0])
        case "steal" | "pass":
            return _steal(state, seat, chosen)
        case "done":
            return _finish_turn(state, seat)
        case "use":
            used = events.Used(seat, state.courts[seat].subjects[-1])
            state, happened = abilities.perform(state, seat, chosen.args)
            return state.with_role(seat, used_subject=True), [used, *happened]
    state = state.with_role(seat, taken=(*state.roles[seat].taken, chosen.verb))
    return actions.perform(state, seat, chosen.verb, chosen.args)


def _thefts(state: State, seat: Seat) -> list[Move]:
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
        moves += [Move("use", args) for args in abilities.options(state, seat)]
    return [*moves, move("done")]


def _seal(state: State, seat: Seat, rank: str) -> tuple[State, list[Event]]:
    # `D` sorts before `D*`, so the card without the seal goes first.
    card = min(card for card in state.hands[seat] if character(card).rank == rank)
    state = replace(state, chosen={**state.chosen, seat: card})
    return (state, []) if waiting(state) else _next_theft(*reveal(state))


def _steal(state: State, seat: Seat, theft: Move) -> tuple[State, list[Event]]:
    victim = state.thefts[0][1]
    state = replace(state, thefts=state.thefts[1:])
    if theft.verb == "pass":
        return _next_theft(state, [events.Stole(seat, victim, None)])
    action, args = theft.args[0], theft.args[1:]
    state = state.with_role(victim, covered=(*state.roles[victim].covered, action))
    carried_out: list[Event] = []
    if args in actions.options(state, seat, action):
        state, carried_out = actions.perform(state, seat, action, args)
    return _next_theft(state, [events.Stole(seat, victim, action), *carried_out])


def _next_theft(state: State, happened: list[Event]) -> tuple[State, list[Event]]:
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
    for seat in acting_order(state.roles, state.courts):
        if not state.roles[seat].done:
            return replace(state, phase=Phase.ACT, actor=seat)
    state = replace(state, roles={}, dummy_card=None, passes_played=state.passes_played + 1)
    if state.passes_played < PASSES:
        return replace(state, phase=Phase.SEAL)
    return replace(state, phase=Phase.OVER if is_last_round(state) else Phase.DEAL, hands={})


def is_last_round(state: State) -> bool:
    return state.round > 0 and (state.round == LAST_ROUND or not all(state.stacks.values()))
