"""What a player's typed lines ask for, in a reply or in a form."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import islice

from pbem.display.perspective import Perspective
from pbem.gamekit.moves import Move
from pbem.gamekit.phrasing import folded, known_words, telling_words, understand
from pbem.language import pgettext
from pbem.matches.moving import MOST_MOVES

_MOST_WORDS = 12
WRAP = "\ue000"
"""The mark for where a long line was broken, either by a program or by the player."""
_SHORT = 6
_SEPARATOR = re.compile(r"[,;]|[.!](?=\s)|\b(?:and )?then\b|\b(?:und )?dann\b", re.I)
_BULLET = re.compile(r"^(?:[-*•]|\d{1,2}[.)])\s+")


@dataclass(frozen=True)
class OwnText:
    """What a person typed in a mail, without what they quoted."""

    lines: list[str]
    was_cut: bool
    pasted: list[str]
    """The labels of our buttons that it holds, which may be quoted or meant."""


@dataclass
class ParsedReply:
    """What a reply says for one match. It is false if it asks for nothing."""

    moves: list[Move] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)
    unreadable: str | None = None
    """The text that was nearly a move, at which the reading of moves stopped."""
    plan: list[Move] | None = None
    unreadable_in_plan: str | None = None
    chat_messages: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    """The lines, or ends of lines, that gave nothing of the above."""
    friendly: list[str] = field(default_factory=list)
    """Those of them that are safe to pass on, as they tell nothing of the game or of an address."""
    guesses: list[tuple[Move, ...]] = field(default_factory=list)
    """What they may have meant, if they gave no plain move."""
    was_cut: bool = False
    """Whether the player wrote more than we read."""

    @property
    def plans(self) -> bool:
        """Whether it tries to set or clear a plan."""
        return self.plan is not None or self.unreadable_in_plan is not None

    def __bool__(self) -> bool:
        return bool(
            self.moves or self.commands or self.unreadable or self.chat_messages or self.plans
        )


class NearMoves:
    """The words of one seat's moves, in the reader's language."""

    def __init__(self, perspective: Perspective) -> None:
        vocabulary = perspective.vocabulary
        sayings = (
            saying for key, verb in vocabulary.items() for saying in (key, *verb.sayings.split("|"))
        )
        said = [folded(saying) for saying in sayings]
        self._verbs = {saying[0] for saying in said}
        self._last_verbs = {saying[-1] for saying in said}
        self._people = {word for name in perspective.voice.names for word in folded(name)}
        self._names = known_words(vocabulary) - self._people

    def looks_like_move(self, text: str) -> bool:
        """Return whether the text looks like an attempt at a move."""
        words, names = folded(text), self._names
        if not 1 <= len(words) <= _MOST_WORDS or "@" in text or "://" in text:
            return False
        # German puts its verb last: "Markt bauen", "Abt nutzen: 2 Marker ablegen".
        for *before, last in filter(None, map(folded, text.split(":"))):
            if last in self._last_verbs and any(word in names and len(word) > 1 for word in before):
                return True
        if get_close_matches(words[0], self._verbs, 1, 0.74) and words[0] not in self._people:
            return len(words) == 1 or any(map(self._is_name, words[1:5])) or len(words[-1]) == 1
        if len(words) == 1:
            return words[0] in names and not words[0].isdigit()
        return all(map(self._is_name, words)) and not all(map(str.isdigit, words))

    def mentions_the_game(self, text: str) -> bool:
        """Return whether the text names a card, a tile or a place, or has a move's verb."""
        words = (word for word in folded(text)[:60] if len(word) > 2 or not word.isalpha())
        return any(self._is_name(word) or word in self._verbs for word in words)

    def _is_name(self, word: str) -> bool:
        return bool(
            word in self._names
            or re.fullmatch(r"[a-z]?\d{1,2}", word)
            or get_close_matches(word, self._names, 1, 0.8)
        )


@dataclass(frozen=True)
class _Reader:
    """What is worked out once for all the lines of a reply."""

    perspective: Perspective
    commands: dict[str, str]
    near: NearMoves


def parse_reply(lines: list[str], perspective: Perspective) -> ParsedReply:
    return _parse_lines(lines, _Reader(perspective, _commands(), NearMoves(perspective)))


def parse_moves(text: str, perspective: Perspective) -> list[Move]:
    """Return the moves in a form's field. Raise an error if any part of it is not a move."""
    every = (piece for line in text.splitlines() if line for piece in _pieces(line))
    pieces = list(islice(every, MOST_MOVES + 1)) or text.split()[:1]
    return [_move_in(piece, perspective) or perspective.game.parse(piece) for piece in pieces]


def _parse_lines(lines: list[str], reader: _Reader) -> ParsedReply:
    parsed, commands = ParsedReply(), reader.commands
    for typed in lines:
        line = _BULLET.sub("", typed).replace(WRAP, "")
        if WRAP in typed and not _read_moves(line, _pieces(line), reader)[0]:
            # After talk, a wrapped part may be a move or more talk, so neither play it nor send it.
            above, _wrap, below = typed.rpartition(WRAP)
            if (doubtful := _parse_lines([below], reader)).moves or doubtful.plan:
                line = above.replace(WRAP, "")
                parsed.unreadable = parsed.unreadable or below
        if chat_message := _chat_message(line):
            parsed.chat_messages.append(chat_message)
            continue
        whole, (line, planned) = line, _split_off_plan(line)
        pieces = _pieces(line)
        if pieces and all(" ".join(folded(piece)) in commands for piece in pieces):
            parsed.commands += [commands[" ".join(folded(piece))] for piece in pieces]
        elif parsed.unreadable is None:
            moves, parsed.unreadable = _read_moves(line, pieces, reader)
            parsed.moves += moves
            if not (moves or parsed.unreadable or planned) and (pieces or len(line.split()) > 3):
                parsed.unused.append(line)
        elif not planned:
            parsed.unused.append(line)
        if planned:
            _read_plan(parsed, planned, reader)
            if not parsed.plans:  # "Next week is busy"
                parsed.unused.append(whole.removeprefix(line).strip())
    return parsed


def _pieces(line: str) -> list[str]:
    """Split a line into what may be single moves, without the polite words around them."""
    # Translators: what people write before a move, and around one, without changing it.
    lead_ins = pgettext("reply", "my moves?( is| are)?:?|i['’]ll|i will|i|let['’]?s")
    manners = pgettext("reply", "please|thanks|thank you|hi|hello|ok|okay")
    padding = rf"(?i)^(?:(?:{lead_ins}|{manners})(?:\W+|$))+|\s(?:{manners})\W*$"
    # Translators: a clause in which people say that they are away. It is never part of a move.
    absence = pgettext(
        "reply",
        r"(?:i am|i['’]m|i will be|i['’]ll be|we are)\b.*\b(?:away|holiday|vacation|office)",
    )
    clauses = (clause.strip() for clause in _SEPARATOR.split(line))
    pieces = (re.sub(padding, "", c) for c in clauses if not re.match(absence, c, re.I))
    return [piece for piece in pieces if folded(piece)]


def _text_after(line: str, *sayings: str) -> str | None:
    """Return the rest of the line if it begins with one of these words, or else None."""
    found = re.match(rf"(?i)(?:{'|'.join(sayings)})(?:[:,]\s*|\s+)(.+)", line.strip())
    return found[1] if found else None


def _chat_message(line: str) -> str | None:
    # Translators: how a line may begin with your word for "say", and yet not be for the table.
    idiom = pgettext("reply", r"say(?:, .*\?| nothing\b)")
    if re.match(rf"(?i){idiom}", line.strip()):
        return None
    return _text_after(line, "say", pgettext("reply", "say"))


def _split_off_plan(line: str) -> tuple[str, str | None]:
    for start in (0, *(separator.end() for separator in re.finditer("[,;]", line))):
        if planned := _text_after(line[start:], "next", pgettext("reply", "next")):
            return line[:start], planned
    return line, None


def _read_plan(parsed: ParsedReply, text: str, reader: _Reader) -> None:
    if folded(text) in (["nothing"], folded(pgettext("reply", "nothing"))):
        parsed.plan = []
        return
    pieces = [
        _text_after(piece, "next", pgettext("reply", "next")) or piece for piece in _pieces(text)
    ]
    moves, unreadable = _read_moves(text, pieces, reader)
    parsed.unreadable_in_plan = parsed.unreadable_in_plan or unreadable
    if moves:
        parsed.plan = [*(parsed.plan or []), *moves]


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


def _read_moves(line: str, pieces: list[str], reader: _Reader) -> tuple[list[Move], str | None]:
    """Return the line's moves, and the unreadable text that stops the reading, if any.

    A line of ordinary talk has neither.
    """
    perspective = reader.perspective
    # Several buttons' labels hold a comma, so the whole line is tried first.
    if labelled := perspective.labelled.get(telling_words(line)):
        return [labelled], None
    read = [_move_in(piece, perspective) for piece in pieces[:120]]
    moves = [move for move in read if move]
    if len(moves) == len(read):
        return moves, None
    first_gap = read.index(None)
    gaps = (piece for piece, move in zip(pieces, read, strict=False) if not move)
    begins_near = reader.near.looks_like_move(next(gaps))
    if begins_near and all(map(reader.near.looks_like_move, gaps)):
        return moves[:first_gap], pieces[first_gap]
    # "Stop, let me think" is not a move. If it may have been meant as one, later moves must wait.
    looks_meant = (
        len(moves) > 1
        or (moves and len(line.split()) <= _SHORT + 2)
        or (begins_near and not first_gap)
    )
    return [], line if looks_meant else None


def _move_in(text: str, perspective: Perspective) -> Move | None:
    if "?" in text:
        return None
    if labelled := perspective.labelled.get(telling_words(text)):
        return labelled
    return understand(text, perspective.vocabulary, perspective.game.parse)
