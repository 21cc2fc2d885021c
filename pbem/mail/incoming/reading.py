"""Working out what a person's reply asks for. It changes nothing."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from sqlmodel import Session

from pbem.display.everyday_words import Wish, chosen_number, verdict, wish_in, without_courtesies
from pbem.display.guessing import guess_moves
from pbem.display.match_names import short_name
from pbem.display.perspective import Perspective
from pbem.display.typed_moves import WRAP, ParsedReply, parse_reply
from pbem.language import LANGUAGES, speaking
from pbem.mail.incoming.origins import Origin
from pbem.mail.incoming.quotes import OwnText
from pbem.mail.offers import Ask, Offer, offer_in
from pbem.matches.context import MatchContext
from pbem.store.site import Site
from pbem.store.tables import Notice, Player, Seat

_MOST_UNUSED = 12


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
        said = verdict(lines, names) if offer else None
        options = offer.get("options", ())
        number = 1 if said and len(options) == 1 else chosen_number(lines)
    reply = Reply(lines, offer, said, wish_in(lines))
    if said is not None and offer["what"] != Ask.MOVES:
        return reply
    seats = [session.get_one(Seat, seat_id) for seat_id in steps]
    parts = []
    for seat, own in _by_seat(seats, texts):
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
    return replace(reply, parts=parts)


def _by_seat(seats: list[Seat], texts: list[OwnText]) -> list[tuple[Seat, list[OwnText]]]:
    """Share the lines out among the matches whose short names stand before them."""
    if not seats:
        return []
    text = next((text for text in texts if text.lines), texts[0])
    patterns = {seat.id: short_name(seat.match_id).replace(" ", " ?") for seat in seats}
    any_name = "|".join(f"(?P<s{seat_id}>{name})" for seat_id, name in patterns.items())
    found: dict[int, list[str]] = {}
    lines: list[str] = []
    for line in text.lines:
        if named := re.search(rf"(?i)\b(?:{any_name})\b(?:[^()]*\))?\W*", line):
            lines = found.setdefault(int(str(named.lastgroup)[1:]), [])
            is_last = not line[named.end() :] and "(" not in line
            line = line[: named.start()].rstrip(" :(") if is_last else line[named.end() :]
        lines += [line] if line else []
    if len(seats) == 1 and not (found and len(found[seats[0].id]) >= len(text.lines) - 1):
        return [(seats[0], texts)]
    return [(s, [replace(text, lines=found[s.id], pasted=[])]) for s in seats if s.id in found]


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
        seen = look()
        said = [line.replace(WRAP, "") for line in without_courtesies(text.lines, seen.voice.names)]
        cannot_begin = not parsed.moves or parsed.moves[0] not in seen.legal
        is_asking = parsed.commands or parsed.plans or parsed.chat_messages
        if may_guess and cannot_begin and (parsed.unreadable or not is_asking):
            parsed.guesses = guess_moves([*text.pasted, *said], seen)
        unused = [line for line in said[:_MOST_UNUSED] if any(line in u for u in parsed.unused)]
        parsed.unused = [
            line for line in unused if not (parsed.guesses and guess_moves([line], seen))
        ]
    return parsed
