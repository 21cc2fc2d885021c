"""Working out what a person's reply asks for. It changes nothing."""

import re
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest

from sqlmodel import Session

from pbem.display.everyday_words import (
    Wish,
    chosen_number,
    verdict,
    wish_in,
    without_courtesies,
)
from pbem.display.match_names import short_name
from pbem.display.perspective import Perspective
from pbem.display.typed_moves import WRAP, ParsedReply
from pbem.language import speaking
from pbem.mail.incoming.origins import Origin
from pbem.mail.incoming.own_moves import read_moves
from pbem.mail.incoming.quotes import OwnText
from pbem.mail.offers import Ask, Offer, offer_in
from pbem.matches.context import MatchContext
from pbem.store.site import Site
from pbem.store.tables import Notice, Player, Seat

_MOST_NAMES = 12
_WEIGHTY = (Ask.TALK, Wish.RESIGN, Wish.UNSUBSCRIBE)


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
        names = list(heading.finditer(line))[:_MOST_NAMES]
        lines += [] if names else [line]
        for name, following in zip_longest(names, names[1:]):
            lines = found.setdefault(int(str(name.lastgroup)[1:]), [])
            before = "" if names[1:] else line[: name.start()]
            own = before + line[name.end() : following.start() if following else None]
            lines += [own.strip(" ,;")] if own.strip(" ,;") else []
    if len(seats) == 1 and (unplaced or not found):
        return {seats[0].id: texts}, []
    return {n: [replace(text, lines=own, pasted=[])] for n, own in found.items()}, unplaced
