"""The defaults for the fields that a game leaves out.

`view` has none, since a default would give a game's secrets away.
"""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from os.path import commonpath
from typing import TYPE_CHECKING, Any, NoReturn

from pbem.drawing.palette import CARD
from pbem.drawing.scene import Label, Scene
from pbem.drawing.text import drawable, wrapped
from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import (
    Event,
    IllegalMoveError,
    ImpossibleChanceError,
    Move,
    Seat,
    read_notation,
)
from pbem.gamekit.phrasing import Verb, Vocabulary, spoken
from pbem.gamekit.voice import Passage, Voice
from pbem.language import _, capitalised, pgettext

if TYPE_CHECKING:
    from pbem.gamekit.contract import AnyGame

_WIDTH = 372
_LINE_HEIGHT = 22
_MOST_STEPS = 2000


@dataclass(frozen=True)
class Moved(Event):
    """The event of any move in a game that gives `after` in place of `play`."""

    seat: Seat
    move: Move


def no_chance(*_arguments: object) -> NoReturn:
    raise ImpossibleChanceError("nobody is to move and the game is not over, but it has no `roll`")


def prompt(_view: object, _voice: Voice) -> str:
    return _("Choose your move.")


def narrate(event: Event, voice: Voice) -> list[Passage]:
    if not isinstance(event, Moved):
        return []
    words = " ".join((_verb(event.move.verb).shown, *event.move.args))
    return [Passage(voice.did(event.seat, "%(who)s played “%(move)s”.", move=words))]


def _verb(verb: str) -> Verb:
    return Verb(pgettext("reply", verb), {})


def _players(game: "AnyGame") -> Sequence[int]:
    if not isinstance(game.waits, Mapping):
        raise TypeError("a game needs `players`")
    return sorted(game.waits)


def _parse(game: "AnyGame") -> Callable[[str], Move]:
    if not game.moves:
        raise TypeError("a game needs `moves`, or its own `parse`")
    return partial(read_notation, forms=game.moves)


def _play(game: "AnyGame") -> Callable[[Any, Seat, Move], tuple[Any, list[Event]]]:
    def play(state: Any, seat: Seat, move: Move) -> tuple[Any, list[Event]]:
        if seat not in game.waiting(state):
            raise IllegalMoveError(_("It is not your turn."))
        if move not in game.legal(state, seat):
            raise IllegalMoveError(_("That move is not possible here."))
        assert game.after is not None
        return game.after(state, seat, move), [Moved(seat, move)]

    if game.after is None:
        raise TypeError("a game needs `after`, or its own `play`")
    return play


def _vocabulary(game: "AnyGame") -> Callable[[Any, Voice], Vocabulary]:
    verbs = [pattern.split()[0] for pattern in game.moves]
    if not (verbs and all(map(str.isalpha, verbs))):
        raise TypeError("each of `moves` must begin with a plain verb, or give a `vocabulary`")
    return lambda view, voice: {verb: _verb(verb) for verb in verbs}


def _scene(game: "AnyGame", view: Any, voice: Voice) -> Scene:
    """Return a picture of the game's description."""
    told = game.describe(view, voice)
    lines = [line for text in told for line in wrapped(drawable(text), _WIDTH - 32, 16)]
    labels = (Label(16, 28 + row * _LINE_HEIGHT, line, 16) for row, line in enumerate(lines))
    return Scene(_WIDTH, 24 + len(lines) * _LINE_HEIGHT, tuple(labels), background=CARD)


def _folder(game: "AnyGame") -> str:
    """Return the package that holds both the game's `view` and its `start`."""
    names = (getattr(part, "__module__", None) or "" for part in (game.view, game.start))
    packages = [getattr(sys.modules.get(name), "__package__", None) or name for name in names]
    shared = commonpath([package.replace(".", "/") for package in packages]).replace("/", ".")
    return shared if shared and shared.partition(".")[0] != "pbem" else packages[0]


class _MeasuredWaits(Mapping[int, int]):
    """The waits in a match of random moves, which is played when they are first needed."""

    def __init__(self, game: "AnyGame") -> None:
        if sorted(game.players) != list(range(min(game.players), max(game.players) + 1)):
            raise ValueError("`players` must leave no gap, such as [2, 3, 4]")
        self._game = game
        self._known: dict[int, int] = {}

    def __iter__(self) -> Iterator[int]:
        return iter(self._game.players)

    def __len__(self) -> int:
        return len(self._game.players)

    def __getitem__(self, players: int) -> int:
        if players not in self._game.players:
            raise KeyError(players)
        if players not in self._known:
            self._known[players] = self._measure(players)
        return self._known[players]

    def _measure(self, players: int) -> int:
        game, dice, waits, last = self._game, Dice("waits"), 0, 0
        state = game.start(players, game.edition)
        for _step in range(_MOST_STEPS):
            if game.over(state):
                break
            if seat := min(game.waiting(state), default=0):
                waits, last = waits + (seat != last), seat
                state = game.play(state, seat, dice.choice(game.legal(state, seat)))[0]
            else:
                state = game.resolve(state, game.roll(state, dice))[0]
        return max(1, waits)


DERIVATIONS: dict[str, Callable[["AnyGame"], Any]] = {
    "players": _players,
    "waits": _MeasuredWaits,
    "parse": _parse,
    "play": _play,
    "vocabulary": _vocabulary,
    "folder": _folder,
    "scene": lambda game: partial(_scene, game),
    "explain": lambda game: (
        lambda view, move, voice: capitalised(spoken(move, game.vocabulary(view, voice)))
    ),
    "ends_round": lambda game: (
        lambda before, after: 1 in game.waiting(after) - game.waiting(before) or game.over(after)
    ),
}
"""For each field whose default is `DERIVED`, how to work it out."""
