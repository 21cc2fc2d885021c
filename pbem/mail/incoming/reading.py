"""Working out what a person's reply asks for. It changes nothing."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest

from sqlmodel import Session

from pbem.display.everyday_words import (
    Wish,
    beside,
    chosen_number,
    clauses,
    has_any,
    verdict,
    wish_in,
    without_courtesies,
)
from pbem.display.guessing import guess_moves
from pbem.display.match_names import short_name
from pbem.display.near_moves import NearMoves
from pbem.display.perspective import Perspective
from pbem.display.typed_moves import WRAP, ParsedReply, parse_reply
from pbem.gamekit.contract import Sketch
from pbem.gamekit.drafts import Draft
from pbem.language import LANGUAGES, speaking
from pbem.mail.incoming.origins import Origin
from pbem.mail.incoming.quotes import OwnText
from pbem.mail.offers import Ask, Offer, offer_in
from pbem.matches.context import MatchContext
from pbem.store.site import Site
from pbem.store.tables import Notice, Player, Seat

_MOST_UNUSED = 12
_WEIGHTY = (Ask.TALK, Wish.RESIGN, Wish.UNSUBSCRIBE)
_CONTACT = re.compile(r"@|://|www\.|\d[\d ()/-]{6}")


@dataclass(frozen=True)
class ForSeat:
    """The part of a reply that is for one match. Only a reply to a digest has several."""

    seat_id: int
    step: int
    parsed: ParsedReply


@dataclass(frozen=True)
class Reply:
    lines: list[str] = field(default_factory=list)
    """The player's own, without greeting and farewell."""
    offer: Offer = field(default_factory=dict)
    verdict: bool | None = None
    """Their plain yes or no to that."""
    wish: tuple[Wish, str] | None = None
    parts: list[ForSeat] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)
    """What a reply to a digest says before it names a match."""


def read_reply(site: Site, session: Session, origin: Origin, texts: list[OwnText]) -> Reply:
    player = session.get_one(Player, origin.player_id)
    notice = session.get(Notice, origin.notice_id) if origin.notice_id else None
    steps = dict(notice.details.get("steps", ())) if notice else {}
    if origin.seat_id and origin.step is not None:
        steps = {origin.seat_id: origin.step}
    typed = next((text.lines for text in texts if text.lines), [])
    names = [player.name, player.address.partition("@")[0]]
    lines = [line.replace(WRAP, "") for line in without_courtesies(typed, names)]
    with speaking(player.language):
        offer = offer_in(notice)
        said = verdict(lines, names, offer["what"] in _WEIGHTY) if offer else None
        options = offer.get("options", ())
        number = 1 if said and len(options) == 1 else chosen_number(lines)
    reply = Reply(lines, offer, said, wish_in(lines))
    if said is not None and offer["what"] != Ask.MOVES:
        return reply
    seats = [session.get_one(Seat, seat_id) for seat_id in steps]
    parts = []
    by_seat, unplaced = _by_seat(seats, texts)
    for seat in (seat for seat in seats if seat.id in by_seat):
        own = by_seat[seat.id]
        match = MatchContext.load(session, seat.match_id, site.now())
        if number and number <= len(options):
            parsed = ParsedReply(list(map(match.game.parse, options[number - 1])))
        elif said is not None or (number and options):
            parsed = ParsedReply()
        else:
            seen = partial(Perspective.of, match, seat.number)
            parsed = read_moves(own, seen, player.language, may_guess=steps[seat.id] == match.step)
        was_cut = any(text.was_cut for text in texts)
        parts.append(ForSeat(seat.id, steps[seat.id], replace(parsed, was_cut=was_cut)))
    return replace(reply, parts=parts, unplaced=without_courtesies(unplaced, names))


def _by_seat(seats: list[Seat], texts: list[OwnText]) -> tuple[dict[int, list[OwnText]], list[str]]:
    """Share the lines out among the matches that they name. Return those before any name too."""
    text = next((text for text in texts if text.lines), texts[0])
    patterns = {seat.id: short_name(seat.match_id).replace(" ", " ?") for seat in seats}
    any_name = "|".join(f"(?P<s{seat_id}>{name})" for seat_id, name in patterns.items())
    heading = re.compile(rf"(?i)(?:^[^()]*\()?\b(?:{any_name})\b(?:[^()]*\))?[ :–-]*")
    found: dict[int, list[str]] = {}
    lines = unplaced = list[str]()
    for line in text.lines if seats else ():
        names = list(heading.finditer(line))[:_MOST_UNUSED]
        lines += [] if names else [line]
        for name, following in zip_longest(names, names[1:]):
            lines = found.setdefault(int(str(name.lastgroup)[1:]), [])
            before = "" if names[1:] else line[: name.start()]
            own = before + line[name.end() : following.start() if following else None]
            lines += [own.strip(" ,;")] if own.strip(" ,;") else []
    if len(seats) == 1 and (unplaced or not found):
        return {seats[0].id: texts}, []
    return {n: [replace(text, lines=own, pasted=[])] for n, own in found.items()}, unplaced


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
