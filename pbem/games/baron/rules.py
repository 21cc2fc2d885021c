"""The rules: which moves are legal, and what moves and chance do to a state."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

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
from pbem.games.baron import events, names
from pbem.games.baron.events import Side, half
from pbem.games.baron.state import (
    COORDINATES,
    LOWEST_HONOUR,
    MEADOW,
    PLUS_ONE,
    PRICES,
    START,
    TERRAINS,
    Board,
    Cell,
    Keep,
    Phase,
    State,
    Turn,
    tile_set,
)
from pbem.language import _

_Result = tuple[State, list[Event]]

_CELL = "[a-z][0-9]{1,2}"
_TERRAIN = f"(?:{'|'.join(TERRAINS)})"
_FORMS = ("take [0-9]", f"lay {_TERRAIN} {_CELL}", f"discard {_TERRAIN}", f"knight {_CELL}", "done")


def over(state: State) -> bool:
    return state.phase is Phase.OVER


def scores(state: State) -> tuple[int, ...]:
    return tuple(state.honour.values())


def ends_round(before: State, after: State) -> bool:
    return after.mover < before.mover


def waiting(state: State) -> frozenset[Seat]:
    return frozenset([] if state.phase in (Phase.SETUP, Phase.OVER) else [state.mover])


def parse(text: str) -> Move:
    return read_notation(text, _FORMS, capitals=_CELL)


# Setting up


def roll(state: State, dice: Dice) -> Chance:
    players = len(state.honour)
    hands = [[MEADOW, tile] for tile in dice.shuffled((dice.shuffled(PLUS_ONE) * 2)[:players])]
    rest = tile_set(players, state.short) - Counter(tile for hand in hands for tile in hand)
    start = dice.choice([tile for tile in rest.elements() if TERRAINS[tile].value >= 0])
    tiles = dice.shuffled((rest - Counter([start])).elements())
    display, pile = tiles[: len(PRICES)], tiles[len(PRICES) :]
    return {"chance": "setup", "hands": hands, "display": display, "start": start, "pile": pile}


def resolve(state: State, chance: Chance) -> tuple[State, list[Event]]:
    players, tiles = len(state.honour), tile_set(len(state.honour), state.short)
    hands, display, pile = (chance.get(part, []) for part in ("hands", "display", "pile"))
    start = str(chance.get("start"))
    require(chance["chance"] == "setup", '"setup" is due here')
    _check_hands(hands, players)
    require(is_names(display, len(PRICES)), f"{len(PRICES)} tiles lie face up")
    require(start in TERRAINS and TERRAINS[start].value >= 0, "the start tile is not negative")
    hidden = tiles.total() - 2 * players - len(PRICES) - 1
    require(is_names(pile, hidden), f"the pile has {hidden} tiles")
    dealt = Counter(tile for part in (*hands, display, [start], pile) for tile in part)
    require(dealt == tiles, f"the set does not hold that many of: {', '.join(dealt - tiles)}")
    laid_out = replace(
        state,
        phase=Phase.TAKE,
        board=Board({START: start}, {}),
        hands={seat: tuple(sorted(hand)) for seat, hand in enumerate(hands, 1)},
        display=tuple(display),
        pile=tuple(pile),
        turns=(Turn(1),),
    )
    return laid_out, []


def _check_hands(hands: list[list[str]], players: int) -> None:
    require(
        isinstance(hands, list)
        and len(hands) == players
        and all(
            is_names(hand, 2) and MEADOW in hand and set(hand) & set(PLUS_ONE) for hand in hands
        ),
        "each player gets a meadow and a +1 tile",
    )
    counts = [sum(tile in hand for hand in hands) for tile in PLUS_ONE]
    require(max(counts) - min(counts) <= 1, "the +1 tiles must differ as far as they can")


# Legal moves


def legal(state: State, seat: Seat) -> list[Move]:
    if seat not in waiting(state):
        return []
    board = state.board
    if state.phase is Phase.LAY:
        hand, frontier = dict.fromkeys(state.hands[seat]), board.frontier()
        lays = [
            move("lay", tile, cell) for tile in hand for cell in frontier if board.fits(tile, cell)
        ]
        return lays or [move("discard", tile) for tile in hand]
    if state.phase is Phase.TAKE:
        candidates = [move("take", slot) for slot in range(1, len(PRICES) + 1)]
    else:
        candidates = [*(move("knight", cell) for cell in board.free_meadows()), move("done")]
    return [candidate for candidate in candidates if not _why_illegal(state, candidate)]


def _why_illegal(state: State, move: Move) -> str | None:
    """Return what is wrong with the mover's move, or None if it is legal."""
    match state.phase, move.verb:
        case Phase.TAKE, "take":
            return _why_not_take(state, int(move.args[0]))
        case Phase.TAKE, _verb:
            return _("First take a tile.")
        case Phase.LAY, "lay" | "discard" if move.args[0] not in state.hands[state.mover]:
            return _("You have no %(tile)s in your hand.", tile=names.terrain(move.args[0]))
        case Phase.LAY, "lay":
            return _why_not_lay(state, *move.args)
        case Phase.LAY, "discard":
            hand, board = state.hands[state.mover], state.board
            fits = any(board.fits(tile, cell) for cell in board.frontier() for tile in hand)
            return _("You may discard only if none of your tiles fits anywhere.") if fits else None
        case Phase.LAY, _verb:
            return _("Now lay a tile from your hand.")
        case _phase, "knight":
            return _why_not_knight(state, move.args[0])
        case _phase, "done":
            return None
    return _("Now place a knight, or end your turn.")


def _why_not_take(state: State, slot: int) -> str | None:
    if not 1 <= slot <= len(state.display):
        return _("There is no tile in that place.")
    if state.honour[state.mover] - PRICES[slot - 1] < LOWEST_HONOUR:
        return _("Paying for that tile would put you in the dungeon.")
    return None


def _why_not_lay(state: State, terrain: str, cell: Cell) -> str | None:
    if cell not in COORDINATES:
        return _("The table runs from A1 to Y25.")
    if cell in state.board.tiles:
        return _("There is already a tile at %(cell)s.", cell=cell)
    if not state.board.touching(cell):
        return _("%(cell)s touches no tile.", cell=cell)
    if not state.board.fits(terrain, cell):
        return _(
            "At %(cell)s it would touch another %(tile)s.", cell=cell, tile=names.terrain(terrain)
        )
    return None


def _why_not_knight(state: State, cell: Cell) -> str | None:
    if state.board.tiles.get(cell) != MEADOW:
        return _("There is no meadow at %(cell)s.", cell=cell)
    if cell in state.board.keeps:
        return _("The meadow at %(cell)s is already taken.", cell=cell)
    if not state.supply(state.mover):
        return _("You have no knight left.")
    if state.supply(state.mover) == state.resting:
        return _("A knight who has just come back must wait for your next turn.")
    return None


# Playing a move


def play(state: State, seat: Seat, chosen: Move) -> _Result:
    if seat not in waiting(state):
        raise IllegalMoveError(_("It is not your turn."))
    if reason := _why_illegal(state, chosen):
        raise IllegalMoveError(reason)
    match chosen.verb, chosen.args:
        case "take", (slot,):
            return _take(state, int(slot) - 1)
        case "lay", (terrain, cell):
            return _lay(_without_tile(state, terrain), terrain, cell)
        case "discard", (terrain,):
            return _without_tile(state, terrain), [events.Discarded(seat, terrain)]
        case "knight", (cell,):
            board = state.board.with_keep(cell, Keep(seat))
            return _end_turn(*_settle(state, board, cell, events.Knighted(seat, cell)))
    return _end_turn(state, [])


def _take(state: State, slot: int) -> _Result:
    seat, tile = state.mover, state.display[slot]
    state = replace(
        _with_honour(state, {seat: -PRICES[slot]}),
        phase=Phase.LAY,
        hands={**state.hands, seat: tuple(sorted((*state.hands[seat], tile)))},
        display=state.display[:slot] + state.display[slot + 1 :] + state.pile[:1],
        pile=state.pile[1:],
    )
    emptied = [] if state.display else [events.DisplayEmptied()]
    return state, [events.Took(seat, tile, PRICES[slot]), *emptied]


def _without_tile(state: State, terrain: str) -> State:
    hand = list(state.hands[state.mover])
    hand.remove(terrain)
    return replace(state, phase=Phase.KNIGHT, hands={**state.hands, state.mover: tuple(hand)})


def _lay(state: State, terrain: str, cell: Cell) -> _Result:
    seat, bonus, supply = state.mover, state.board.bonus(cell), state.supply(state.mover)
    board, laid = state.board.with_tile(cell, terrain), events.Laid(seat, terrain, cell, bonus)
    state, happened = _settle(_with_honour(state, {seat: bonus}), board, cell, laid)
    if seat in state.jailed or len(_seats_in_play(state)) <= 1:
        return _end_turn(state, happened)
    return replace(state, resting=state.supply(seat) - supply), happened


def _settle(state: State, board: Board, cell: Cell, cause: Event) -> _Result:
    """Apply what follows from a new tile or knight: the founding, and then the dungeon.

    Return the new state and the events.
    """
    after, happened = found(board, board.surrounded_knights(), state.jailed)
    state = _with_honour(state, honour_changes(happened))
    jailed = [seat for seat in _seats_in_play(state) if state.honour[seat] < LOWEST_HONOUR]
    changed = [at for at, keep in board.keeps.items() if after.keeps.get(at) != keep]
    *earlier, turn = state.turns
    is_tile = isinstance(cause, events.Laid)
    turn = Turn(
        turn.seat,
        tile=cell if is_tile else turn.tile,
        knight=None if is_tile else cell,
        fights=turn.fights + fights_in(happened),
        changed=(*turn.changed, cell, *changed),
    )
    state = replace(
        state,
        board=after,
        jailed=(*state.jailed, *jailed),
        hands={**state.hands, **dict.fromkeys(jailed, ())},
        turns=(*earlier, turn),
    )
    return state, [cause, *happened, *map(events.Jailed, jailed)]


def _end_turn(state: State, happened: list[Event]) -> _Result:
    """Pass the turn to the next seat that has a tile, or else end the game."""
    free = _seats_in_play(state)
    if len(free) <= 1:
        return replace(state, phase=Phase.OVER), happened
    for seat in sorted(free, key=lambda seat: seat <= state.mover):
        if state.hands[seat]:
            phase = Phase.TAKE if state.display else Phase.LAY
            turns = (*state.turns[-len(state.honour) :], Turn(seat))
            return replace(state, phase=phase, mover=seat, resting=0, turns=turns), happened
    board, last_fights = found(state.board, state.board.knights(), state.jailed, small=True)
    *earlier, turn = state.turns
    state = replace(
        _with_honour(state, honour_changes(last_fights)),
        phase=Phase.OVER,
        board=board,
        turns=(*earlier, replace(turn, fights=turn.fights + fights_in(last_fights))),
    )
    heading = [events.SmallBaroniesBegan()] if last_fights else []
    return state, [*happened, *heading, *last_fights]


def _seats_in_play(state: State) -> list[Seat]:
    return [seat for seat in state.honour if seat not in state.jailed]


def _with_honour(state: State, changes: Mapping[Seat, int]) -> State:
    """Return the state with these changes added to the seats' honour."""
    return replace(
        state, honour={s: honour + changes.get(s, 0) for s, honour in state.honour.items()}
    )


# Founding baronies


def found(
    board: Board, knights: Sequence[Cell], jailed: Collection[Seat], small: bool = False
) -> tuple[Board, list[Event]]:
    """Let the knights all try to found baronies at once.

    Return the new board and the events. Give the knights in the order in which they were placed.
    """
    contested = {knight: board.contested(knight, knights) for knight in knights}
    first = {k: _side(board, k, [*_rival_barons(board, k), *contested[k]], small) for k in knights}
    duels = [
        events.Fought(first[knight], tuple(first[other] for other in others), against_barons=False)
        for knight, others in contested.items()
        if others
    ]
    beaten = [duel.knight.cell for duel in duels if not duel.won]
    board = board.without_keeps(*beaten)
    happened: list[Event] = [*duels]
    too_strong: set[tuple[Seat, Cell]] = set()
    for knight in sorted(knights, key=lambda knight: -first[knight].strength):
        if knight not in beaten:
            board, more = _fight_and_found(board, knight, too_strong, jailed, small)
            happened += more
    return board, happened


def _fight_and_found(
    board: Board,
    knight: Cell,
    too_strong: set[tuple[Seat, Cell]],
    jailed: Collection[Seat],
    small: bool,
) -> tuple[Board, list[Event]]:
    """Let one knight fight its rival barons and found a barony.

    Return the new board and the events. `too_strong` collects, for each player, the barons that one
    of their knights has lost to.
    """
    seat, rivals = board.keeps[knight].seat, _rival_barons(board, knight)
    if any((seat, rival) in too_strong for rival in rivals):
        return board.without_keeps(knight), [events.Withdrew(seat, knight)]
    happened: list[Event] = []
    if rivals:
        defenders = tuple(_side(board, rival, [knight]) for rival in rivals)
        fight = events.Fought(_side(board, knight, rivals, small), defenders, against_barons=True)
        happened.append(fight)
        if not fight.won:
            too_strong.update((seat, rival) for rival in rivals)
            return board.without_keeps(knight), happened
        for loser in defenders:
            shared = sum(board.values(board.land(loser.cell) & board.land(knight)))
            happened.append(
                events.Fell(loser.seat, loser.cell, 0 if loser.seat in jailed else -shared)
            )
    honour = max(0, half(earnings(board, knight))) if small else earnings(board, knight)
    happened.append(events.Founded(seat, knight, 0 if seat in jailed else honour, small))
    return board.without_keeps(*rivals).with_keep(knight, Keep(seat, baron=True)), happened


def _rival_barons(board: Board, knight: Cell) -> list[Cell]:
    return board.contested(knight, board.barons())


def _side(board: Board, keep: Cell, others: Sequence[Cell], halved: bool = False) -> Side:
    """Return the keep as a side in a fight, with the land that it shares with none of `others`."""
    own = board.land(keep).difference(*map(board.land, others))
    values = sorted(filter(None, board.values(own)), reverse=True)
    return Side(board.keeps[keep].seat, keep, tuple(values), halved)


def earnings(board: Board, knight: Cell) -> int:
    """Return the worth of the knight's land, without what its player's barons already have."""
    seat = board.keeps[knight].seat
    own_barons = [baron for baron in board.barons() if board.keeps[baron].seat == seat]
    return sum(_side(board, knight, own_barons).values)


def fights_in(happened: Sequence[Event]) -> tuple[events.Fought, ...]:
    return tuple(event for event in happened if isinstance(event, events.Fought))


def honour_changes(happened: Sequence[Event]) -> Counter[Seat]:
    changes: Counter[Seat] = Counter()
    for event in happened:
        if isinstance(event, events.Fell | events.Founded):
            changes[event.seat] += event.honour
    return changes
