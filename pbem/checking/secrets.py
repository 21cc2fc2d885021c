"""Checking that changing a secret changes nothing that another can see."""

from copy import deepcopy
from typing import Any

from pbem.checking.rules import random_drafts
from pbem.checking.trial import NotCheckedError, Trial, expect
from pbem.gamekit.dice import Dice
from pbem.gamekit.log import play_through
from pbem.gamekit.moves import Seat


def sealed_moves_stay_secret(trial: Trial) -> None:
    game = trial.game
    for _match, _step, state in trial.positions(60):
        if len(game.waiting(state)) < 2:
            continue
        seat = min(game.waiting(state))
        afterwards = [game.play(state, seat, move)[0] for move in game.legal(state, seat)]
        for reader in (reader for reader in trial.readers if reader != seat):
            first, *others = (_seen(trial, one, reader) for one in afterwards)
            expect(
                all(seen == first for seen in others),
                f"{_who(reader)} can tell what seat {seat} has sealed",
            )


def dealt_secrets_stay_secret(trial: Trial) -> None:
    game = trial.game
    if game.redraw is None:
        if any("chance" in entry for match in trial.matches for entry in match.log):
            raise NotCheckedError("the game has chance but no `redraw`, so leaks can go unnoticed")
        return

    def all_seen(log: list[Any], reader: Seat | None) -> list[object]:
        start = game.start(trial.players, game.edition)
        steps = [(start, []), *play_through(game, start, log)]
        told = [
            (game.view(state, reader), [e for e in events if e.visible_to(reader)])
            for state, events in steps
        ]
        return [told, _seen(trial, steps[-1][0], reader)]

    for match, step, _state in trial.positions(6):
        for reader in trial.readers:
            log = match.log[:step]
            other = game.redraw(game, deepcopy(log), reader, Dice("redraw", step)) if log else log
            expect(
                all_seen(other, reader) == all_seen(log, reader),
                f"{_who(reader)} sees something that `redraw` says is hidden",
            )


def imagined_states_fit(trial: Trial) -> None:
    game = trial.game
    if game.imagine is None:
        raise NotCheckedError("the game has no `imagine`, so its strong bot is the normal one")
    for _match, step, state in trial.positions(20):
        seat = min(game.waiting(state))
        view = game.view(state, seat)
        imagined = game.imagine(view, seat, Dice("imagine", step))
        expect(game.view(imagined, seat) == view, "an imagined state gives another view")
        expect(
            list(game.legal(imagined, seat)) == list(game.legal(state, seat)),
            "an imagined state has other legal moves",
        )


def _seen(trial: Trial, state: Any, reader: Seat | None) -> list[object]:
    """Return all that a reader can get from one state: the view, the picture, and a draft."""
    game, view = trial.game, trial.game.view(state, reader)
    seen = [view, game.scene(view, trial.voice(reader))]
    if reader and reader in game.waiting(state):
        drafts = random_drafts(game, state, reader, Dice("draft"))
        seen += [list(game.legal(state, reader)), [draft.now for draft in drafts]]
    return seen


def _who(reader: Seat | None) -> str:
    return f"seat {reader}" if reader else "a spectator"
