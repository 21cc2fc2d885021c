"""Checking a game's rules, its notation, its drafts and its bots."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from typing import Any

from pbem.checking.trial import BrokenRuleError, Trial, expect
from pbem.drawing.scene import Label
from pbem.gamekit.contract import AnyGame, Sketch
from pbem.gamekit.dice import Dice
from pbem.gamekit.drafts import Draft
from pbem.gamekit.levels import Level, bot_move
from pbem.gamekit.log import apply_entry
from pbem.gamekit.moves import IllegalMoveError, Move, RuleError, Seat, UnreadableMoveError
from pbem.gamekit.playouts import Playout

# A move is put into links as it is.
_FITS_A_LINK = re.compile(r"[\w-]+( [\w-]+)*", re.ASCII)
_NONSENSE: tuple[Any, ...] = (None, "x", [[]], [{}], {"x": {}})


def matches_end_and_replay(trial: Trial) -> None:
    game = trial.game
    for match in trial.matches:
        state = game.start(trial.players, game.edition)
        for step, entry in enumerate(json.loads(json.dumps(match.log))):
            expect(
                state == trial.look_at(match, step),
                "the same log gave another state, or a move changed an old one",
            )
            expect(game.waiting(state) <= {*trial.readers}, "a seat is awaited that is not there")
            expect(
                len(game.waiting(state)) < 2 or game.sealed(state),
                "several are awaited, but not `sealed`",
            )
            _check_scores(trial, state)
            before, state = state, apply_entry(game, state, entry)[0]
            game.ends_round(before, state)
        expect(state == trial.look_at(match, len(match.log)), "the same log gave another end")
        _check_scores(trial, state)
        expect(not game.waiting(state), "somebody is awaited, though the game is over")
    first = trial.matches[0]
    trial.look_at(first)
    again = Playout(game, trial.players, first.seed).play()
    expect(again.log == first.log, "the same seed gave another match: draw only from the `Dice`")


def _check_scores(trial: Trial, state: Any) -> None:
    expect(
        [type(n) for n in trial.game.scores(state)] == [int] * trial.players,
        "`scores` must give a whole number for each seat",
    )


def only_legal_moves_play(trial: Trial) -> None:
    game = trial.game
    ever_legal = {
        move
        for _match, _step, state in trial.positions(60)
        for seat in game.waiting(state)
        for move in game.legal(state, seat)
    }
    kinds = [
        sorted(moves, key=str) for moves in (ever_legal, _with_other_numbers(game, ever_legal))
    ]
    for _match, step, state in trial.positions(50):
        usual, odd = (Dice("tried", step).shuffled(moves) for moves in kinds)
        tried, before = [*usual[:40], *odd[:10]], deepcopy(state)
        for seat in range(1, trial.players + 1):
            # Only `play` is ever asked about a seat that is not awaited.
            legal = game.legal(state, seat) if seat in game.waiting(state) else ()
            expect(
                len(set(map(game.choices, legal))) == len(legal),
                "two legal moves have the same `choices`",
            )
            for move in legal:
                try:
                    game.play(state, seat, move)
                except RuleError as error:
                    raise BrokenRuleError(
                        f"“{move}” is legal for seat {seat}, but refused: {error}"
                    ) from None
            for move in (move for move in tried if move not in legal):
                with _refused(
                    IllegalMoveError, f"“{move}” is not legal for seat {seat}, but plays"
                ):
                    game.play(state, seat, move)
        expect(state == before, "trying a move changed the state that it was tried on")


def _with_other_numbers(game: AnyGame, moves: set[Move]) -> set[Move]:
    """Return moves that can be read, and differ from one of these only in a number."""
    near = set()
    for text in {re.sub(r"\d+", number, str(one), count=1) for one in moves for number in "09"}:
        with suppress(UnreadableMoveError):
            near.add(game.parse(text))
    return near - moves


def notation_goes_there_and_back(trial: Trial) -> None:
    game = trial.game
    for _match, _step, state in trial.positions(50):
        for move in (move for seat in game.waiting(state) for move in game.legal(state, seat)):
            expect(
                _FITS_A_LINK.fullmatch(str(move)), f"“{move}” must be ASCII letters, digits and -"
            )
            for text in (str(move), f"  {str(move).swapcase().replace(' ', '  ')} "):
                expect(game.parse(text) == move, f"“{text}” is not read as the move “{move}”")


def nonsense_is_refused(trial: Trial) -> None:
    game, match = trial.game, trial.matches[0]
    trial.look_at(match, 0)
    for text in ("", "hello there", "x" * 5000, "\x00", "done done done done done"):
        with _refused(UnreadableMoveError, f"“{text[:20]}” is read as a move"):
            game.parse(text)
    first_of_each_kind: dict[str, int] = {}
    for step, entry in enumerate(match.log):
        if "chance" in entry:
            first_of_each_kind.setdefault(entry["chance"], step)
    for step in first_of_each_kind.values():
        state, entry = trial.look_at(match, step), match.log[step]
        for name in entry:
            for nonsense in _NONSENSE:
                with _refused(RuleError, f"a chance entry with {name}={nonsense!r} is accepted"):
                    game.resolve(state, {**entry, name: nonsense})


def drafts_agree(trial: Trial) -> None:
    """Check that a draft shows what playing its moves would show."""
    game = trial.game
    for _match, step, state in trial.positions(80):
        seat = min(game.waiting(state))
        voice = trial.voice(seat)
        empty = empty_draft(game, state, seat)
        for one in game.shortcuts(empty.now, voice):
            expect(not empty.with_moves(one.moves)[1], f"the shortcut “{one.label}” is not legal")
        if game.sealed(state):
            continue
        for draft in random_drafts(game, state, seat, Dice("draft", step)):
            for move in (draft.moves[-1], *draft.forced):
                state = game.play(state, seat, move)[0]
            if not draft.now.legal:
                continue
            after = f"after drafting {', '.join(map(str, draft.moves))}"
            real = game.view(state, seat)
            expect(
                list(draft.now.legal) == list(game.legal(state, seat)),
                f"{after}, other moves are offered than are legal",
            )
            expect(
                game.prompt(draft.now.view, voice) == game.prompt(real, voice),
                f"{after}, the prompt differs",
            )
            shown, true = (
                {shape.text for shape in game.scene(view, voice).shapes if isinstance(shape, Label)}
                for view in (draft.now.view, real)
            )
            expect(shown - true <= {"?", "face down"}, f"{after}, the picture says {shown - true}")


def bots_play_legal_moves(trial: Trial) -> None:
    game = trial.game
    for number, (_match, step, state) in enumerate(trial.positions(20)):
        seat = min(game.waiting(state))
        view, legal = game.view(state, seat), game.legal(state, seat)
        # The strong bot is slow, so it gets only the first position.
        levels = list(Level) if number == 0 else [Level.EASY, Level.NORMAL]
        for level in levels:
            move = bot_move(game, level, view, seat, legal, Dice("bot", step))
            expect(move in legal, f"the {level} bot plays “{move}”, which is not legal")
            if level is not Level.STRONG:
                again = bot_move(game, level, view, seat, legal, Dice("bot", step))
                expect(again == move, f"the {level} bot varies: draw only from the `Dice`")


def empty_draft(game: AnyGame, state: Any, seat: Seat) -> Draft:
    return Draft(game, Sketch(game.view(state, seat), game.legal(state, seat)))


def random_drafts(game: AnyGame, state: Any, seat: Seat, dice: Dice) -> Iterator[Draft]:
    """Yield a random draft after each of its moves."""
    draft = empty_draft(game, state, seat)
    while draft.now.legal:
        expect(len(draft.moves) < 200, "a draft does not end")
        draft = draft.with_moves([dice.choice(draft.now.legal)])[0]
        yield draft


@contextmanager
def _refused(kind: type[RuleError], otherwise: str) -> Iterator[None]:
    """Expect the block to raise that error, with a reason."""
    try:
        yield
    except kind as error:
        expect(str(error), "a refusal gives no reason")
    else:
        raise BrokenRuleError(otherwise)
