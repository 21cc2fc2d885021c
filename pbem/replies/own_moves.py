"""Sorting a reply's lines for one match into moves, guesses, friendly words and the rest."""

import re
from collections.abc import Callable, Iterator
from itertools import islice, pairwise

from pbem.display.perspective import Perspective
from pbem.gamekit.contract import Sketch
from pbem.gamekit.drafts import Draft
from pbem.gamekit.moves import Move
from pbem.language import LANGUAGES, speaking
from pbem.replies.everyday_words import (
    Wish,
    casts_doubt,
    clauses,
    has_any,
    wish_in,
    without_clause,
    without_courtesies,
)
from pbem.replies.guessing import guess_moves
from pbem.replies.typed_moves import WRAP, NearMoves, OwnText, ParsedReply, parse_reply

_MOST_UNUSED = 12
_CONTACT = re.compile(r"@|://|www\.|\d[\d ()/-]{6}")


def read_moves(
    texts: list[OwnText],
    look: Callable[[], Perspective],
    language: str,
    may_guess: bool = True,
    is_one_of_many: bool = False,
) -> ParsedReply:
    """Return the plain moves, or else the guesses. `look` gives the position, in any language.

    If the reply is for several matches, a line that we cannot read may be another one's heading.
    """

    def read(language: str) -> ParsedReply:
        with speaking(language):
            seen = look()
            readings = [parse_reply(one.lines, seen) for one in texts if one.lines]
            return next(filter(None, readings), readings[0] if readings else ParsedReply())

    parsed = read(language)
    is_understood = parsed.moves or (parsed and not parsed.unreadable)
    if not is_understood:
        # They may have changed their language since the mail that they answer.
        others = (read(other) for other in LANGUAGES if other != language)
        parsed = next((one for one in others if one.moves and not one.unreadable), parsed)
    text = next((text for text in texts if text.lines or text.pasted), texts[0])
    with speaking(language):
        _read_the_rest(parsed, text, look(), may_guess, is_one_of_many)
    return parsed


def _read_the_rest(
    parsed: ParsedReply, text: OwnText, seen: Perspective, may_guess: bool, is_one_of_many: bool
) -> None:
    """Add the guesses, and sort what is left into friendly words and others."""
    said = [line.replace(WRAP, "") for line in without_courtesies(text.lines, seen.voice.names)]
    wish, wished = wish_in(said) or (None, "")
    unused = [line for line in said[:_MOST_UNUSED] if any(line in u for u in parsed.unused)]
    ends = (u for u in parsed.unused if any(line.endswith(f" {u}") for line in said[:_MOST_UNUSED]))
    unused += [end for end in islice(ends, _MOST_UNUSED) if end not in unused]
    is_about_game = NearMoves(seen).mentions_the_game
    is_in_doubt = wish is Wish.UNSUBSCRIBE or _retracts(unused)
    if parsed.moves and not is_in_doubt:
        is_in_doubt = any(
            _questions_a_move(line, is_about_game) or (is_one_of_many and is_above)
            for line, is_above in _next_to_moves(text, said, unused)
            if not (wished and wished in line)
        )
    has_other_requests = parsed.commands or parsed.plans or parsed.chat_messages
    can_begin = parsed.moves and parsed.moves[0] in seen.legal
    if is_in_doubt and parsed.moves and may_guess:
        draft = Draft(seen.game, Sketch(seen.view, seen.legal)).with_moves(parsed.moves)[0]
        parsed.moves, parsed.guesses = [], [draft.moves] if draft.moves and not wish else []
    elif may_guess and not can_begin and (parsed.unreadable or not has_other_requests):
        parsed.guesses = guess_moves([*text.pasted, *without_clause(said, wished)], seen)
    if parsed.guesses and not is_in_doubt:
        unread = [line for line in said if parsed.unreadable and parsed.unreadable in line]
        unused = _unused_by_guesses([*unread[:1], *unused], parsed.guesses, seen)
    parsed.unused = unused
    parsed.friendly = [
        line
        for line in without_clause(unused, wished)
        if not (is_about_game(line) or _CONTACT.search(line) or is_in_doubt)
    ]


def _retracts(lines: list[str]) -> bool:
    return any(has_any(line, "retraction") for line in lines)


def _questions_a_move(line: str, is_about_game: Callable[[str], bool]) -> bool:
    return casts_doubt(line) or ("?" in line and is_about_game(line))


def _next_to_moves(text: OwnText, said: list[str], unused: list[str]) -> Iterator[tuple[str, bool]]:
    """Yield each unused line that touches a used one, and whether it stands above that."""
    used = set(said[:_MOST_UNUSED]) - set(unused)
    for upper, lower in pairwise(line.replace(WRAP, "") for line in text.lines[: 2 * _MOST_UNUSED]):
        if lower in used:
            yield from ((line, True) for line in unused if upper.endswith(line))
        elif lower in unused and any(map(upper.endswith, used)):
            yield lower, False


def _unused_by_guesses(
    lines: list[str], guesses: list[tuple[Move, ...]], seen: Perspective
) -> list[str]:
    """Return the clauses that have no part in the guesses."""
    parts = [clause for line in lines for clause in clauses(line)][:_MOST_UNUSED]
    enough = (n for n in range(1, min(len(parts), 4)) if guess_moves(parts[:n], seen) == guesses)
    needed, is_about_game = next(enough, len(parts)), NearMoves(seen).mentions_the_game
    return [
        one
        for n, one in enumerate(parts)
        if n >= needed or "?" in one or not (is_about_game(one) or guess_moves([one], seen))
    ]
