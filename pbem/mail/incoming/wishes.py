"""What the player's lines ask for."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches

from pbem.display.perspective import Perspective
from pbem.games.moves import LONGEST_MOVE, Move
from pbem.games.phrasing import folded, known_words, understand
from pbem.language import pgettext

_SHORT = 6
_SEPARATOR = re.compile(r"[,;]|[.!](?=\s)|\b(?:and )?then\b|\b(?:und )?dann\b", re.I)
_BULLET = re.compile(r"^(?:[-*•]|\d{1,2}[.)])\s+")


@dataclass
class Wishes:
    moves: list[Move] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)
    stumble: str | None = None
    """Nearly a move. The reading of moves stopped there."""

    def __bool__(self) -> bool:
        return bool(self.moves or self.commands or self.stumble)


def read_wishes(lines: list[str], perspective: Perspective) -> Wishes:
    wishes, commands = Wishes(), _commands()
    for line in (_BULLET.sub("", line) for line in lines):
        pieces = [piece.strip() for piece in _SEPARATOR.split(line) if folded(piece)]
        if pieces and all(" ".join(folded(piece)) in commands for piece in pieces):
            wishes.commands += [commands[" ".join(folded(piece))] for piece in pieces]
        elif wishes.stumble is None:
            moves, wishes.stumble = _read_moves(line, pieces, perspective)
            wishes.moves += moves
    return wishes


def _commands() -> dict[str, str]:
    sayings = {
        "help": pgettext("reply", "help"),
        "board": pgettext("reply", "board"),
        "resign": pgettext("reply", "resign|i resign"),
    }
    return {
        " ".join(folded(saying)): command
        for command, own in sayings.items()
        for saying in (command, *own.split("|"))
    }


def _read_moves(
    line: str, pieces: list[str], perspective: Perspective
) -> tuple[list[Move], str | None]:
    """The line's moves, and what stops the reading. A line of mere talk has neither."""
    if whole := _move_in(line, perspective) if len(pieces) == 1 else None:
        return [whole], None
    read = [_move_in(piece, perspective) for piece in pieces[:120]]
    moves = [move for move in read if move]
    if len(moves) == len(read):
        return moves, None
    first_gap = read.index(None)
    near = [
        _is_near(piece, perspective) for piece, move in zip(pieces, read, strict=False) if not move
    ]
    if all(near):
        return moves[:first_gap], pieces[first_gap]
    # "Stop, let me think" is not a move, and neither may what follows it be played in its place.
    looks_meant = len(moves) > 1 or ((moves or near[0]) and len(line.split()) <= _SHORT + 2)
    return [], line if looks_meant else None


def _move_in(text: str, perspective: Perspective) -> Move | None:
    if len(text) > LONGEST_MOVE or "?" in text:
        return None
    return understand(text, perspective.vocabulary, perspective.game.parse)


def _is_near(text: str, perspective: Perspective) -> bool:
    words, vocabulary = folded(text), perspective.vocabulary
    if not 1 <= len(words) <= _SHORT or "@" in text or "://" in text:
        return False
    sayings = (
        saying for key, verb in vocabulary.items() for saying in (key, *verb.sayings.split("|"))
    )
    verbs = {word for saying in sayings for word in folded(saying)[:1]}
    people = {word for name in perspective.voice.names for word in folded(name)}
    names = known_words(vocabulary) - people

    def is_a_name(word: str) -> bool:
        return bool(re.fullmatch(r"[a-z]?\d{1,2}", word) or get_close_matches(word, names, 1, 0.8))

    if get_close_matches(words[0], verbs, 1, 0.74) and words[0] not in people:
        return len(words) == 1 or any(map(is_a_name, words[1:])) or len(words[-1]) == 1
    return all(map(is_a_name, words)) and not all(map(str.isdigit, words))
