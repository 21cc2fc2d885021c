"""Sorting a reply's lines for one match into moves, guesses, friendly words and the rest."""

import re
from collections.abc import Callable

from pbem.display.everyday_words import (
    Wish,
    beside,
    clauses,
    has_any,
    wish_in,
    without_courtesies,
)
from pbem.display.guessing import guess_moves
from pbem.display.near_moves import NearMoves
from pbem.display.perspective import Perspective
from pbem.display.typed_moves import WRAP, ParsedReply, parse_reply
from pbem.gamekit.contract import Sketch
from pbem.gamekit.drafts import Draft
from pbem.language import LANGUAGES, speaking
from pbem.mail.incoming.quotes import OwnText

_MOST_UNUSED = 12
_CONTACT = re.compile(r"@|://|www\.|\d[\d ()/-]{6}")


def read_moves(
    texts: list[OwnText], look: Callable[[], Perspective], language: str, may_guess: bool = True
) -> ParsedReply:
    """Return the plain moves, or else the guesses. `look` gives the position, in any language."""

    def read(language: str) -> ParsedReply:
        with speaking(language):
            seen = look()
            readings = [parse_reply(one.lines, seen) for one in texts if one.lines]
            return next(filter(None, readings), readings[0] if readings else ParsedReply())

    parsed = read(language)
    if not (parsed.moves or (parsed and not parsed.unreadable)):
        # They may have changed their language since the mail that they answer.
        others = (read(other) for other in LANGUAGES if other != language)
        parsed = next((one for one in others if one.moves and not one.unreadable), parsed)
    text = next((text for text in texts if text.lines or text.pasted), texts[0])
    with speaking(language):
        _read_the_rest(parsed, text, look(), may_guess)
    return parsed


def _read_the_rest(parsed: ParsedReply, text: OwnText, seen: Perspective, may_guess: bool) -> None:
    """Add the guesses, and sort what is left into friendly words and others."""
    said = [line.replace(WRAP, "") for line in without_courtesies(text.lines, seen.voice.names)]
    wish, wished = wish_in(said) or (None, "")
    unused = [line for line in said[:_MOST_UNUSED] if any(line in u for u in parsed.unused)]
    is_in_doubt = wish is Wish.UNSUBSCRIBE or any(has_any(line, "retraction") for line in unused)
    is_asking = parsed.commands or parsed.plans or parsed.chat_messages
    can_begin = parsed.moves and parsed.moves[0] in seen.legal
    if is_in_doubt and parsed.moves and may_guess:
        draft = Draft(seen.game, Sketch(seen.view, seen.legal)).with_moves(parsed.moves)[0]
        parsed.moves, parsed.guesses = [], [draft.moves] if draft.moves and not wish else []
    elif may_guess and not can_begin and (parsed.unreadable or not is_asking):
        parsed.guesses = guess_moves([*text.pasted, *beside(said, wished)], seen)
    tells = NearMoves(seen).tells_of_the_game
    if parsed.guesses and not is_in_doubt:
        parts = [clause for line in unused for clause in clauses(line)][:_MOST_UNUSED]
        unused = [one for one in parts if not (tells(one) or guess_moves([one], seen))]
    parsed.unused = unused
    parsed.friendly = [
        line
        for line in beside(unused, wished)
        if not (tells(line) or _CONTACT.search(line) or is_in_doubt)
    ]
