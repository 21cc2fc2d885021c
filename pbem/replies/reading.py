"""Working out what a person's reply asks for. It changes nothing."""

import re
from dataclasses import dataclass, field, replace
from functools import partial

from sqlmodel import Session

from pbem.db import mails
from pbem.db.tables import Notice, Player, Seat
from pbem.display.match_names import short_name
from pbem.display.perspective import Perspective
from pbem.gamekit.moves import Move
from pbem.language import speaking
from pbem.leagues.context import LeagueContext
from pbem.matches.context import MatchContext
from pbem.replies.everyday_words import (
    Wish,
    casts_doubt,
    chosen_number,
    clauses,
    has_any,
    wish_in,
    without_courtesies,
    yes_or_no,
)
from pbem.replies.own_moves import read_moves
from pbem.replies.questions import INVITATIONS, Ask, Question, question_in
from pbem.replies.typed_moves import WRAP, OwnText, ParsedReply
from pbem.site import Site

_MOST_NAMES = 12
_WEIGHTY = (Ask.TALK, Wish.RESIGN, Wish.UNSUBSCRIBE)


@dataclass(frozen=True)
class Origin:
    """Which of our mails an incoming one answers, and whose that was."""

    player_id: int
    seat_id: int | None = None
    step: int | None = None
    link_generation: int = field(kw_only=True, repr=False)
    """Not in the repr, which is part of the stored fingerprints of mail."""
    notice_id: int | None = field(default=None, kw_only=True, repr=False)
    is_gone: bool = field(default=False, kw_only=True, repr=False)
    """Whether the mail has been pruned, or undone by a restore. Then nothing may act on it."""


@dataclass(frozen=True)
class ForSeat:
    """The part of a reply that is for one match. Only a reply to a digest has several."""

    seat_id: int
    step: int
    parsed: ParsedReply


@dataclass(frozen=True)
class Reply:
    """All that a person's reply says."""

    lines: list[str] = field(default_factory=list)
    """The player's own, without greeting and farewell."""
    question: Question = field(default_factory=dict)
    """What the mail that they answer has asked."""
    yes_or_no: bool | None = None
    """Their answer to that question, if it is plain."""
    wish: tuple[Wish, str] | None = None
    parts: list[ForSeat] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)
    """What a reply to a digest says before it names a match."""
    lacks_game: bool = False
    """Whether it could not be read, as its game is not installed just now."""


def read_reply(site: Site, session: Session, origin: Origin, texts: list[OwnText]) -> Reply:
    player = session.get_one(Player, origin.player_id)
    notice = session.get(Notice, origin.notice_id) if origin.notice_id else None
    steps = dict(mails.steps_of(mails.contents_of(notice))) if notice else {}
    if origin.seat_id and origin.step is not None:
        steps = {origin.seat_id: origin.step}
    typed = next((text.lines for text in texts if text.lines), [])
    question = question_in(notice)
    names = [
        player.name,
        player.address.partition("@")[0],
        *_names_in(site, session, player, question),
    ]
    lines = [line.replace(WRAP, "") for line in without_courtesies(typed, names)]
    with speaking(player.language):
        said = yes_or_no(lines, names, _needs_a_clear_yes(question)) if question else None
        options = question.get("options", ())
        chosen = _chosen_moves(options, lines, names)
        opening = clauses(lines[0])[:1] if lines else []
        chosen_first = _chosen_moves(options, opening, names)
        has_number = options and chosen_number(lines)
    reply = Reply(lines, question, said, wish_in(lines))
    if said is not None and question["what"] != Ask.MOVES:
        return reply
    seats = [session.get_one(Seat, seat_id) for seat_id in steps]
    parts = []
    by_seat, unplaced = _by_seat(seats, texts)
    for seat in (seat for seat in seats if seat.id in by_seat):
        own = by_seat[seat.id]
        match = MatchContext.load(session, seat.match_id, site.now())
        seen = partial(Perspective.of, match, seat.number)
        read = partial(
            read_moves,
            look=seen,
            language=player.language,
            may_guess=steps[seat.id] == match.step,
            is_one_of_many=len(seats) > 1,
        )
        moves = list(map(match.game.parse, chosen or chosen_first))
        if chosen or said is not None or has_number:
            parsed = ParsedReply(moves if chosen else [])
        elif chosen_first:
            rest = [*filter(None, [lines[0].partition(opening[0])[2].strip(" ,;")]), *lines[1:]]
            parsed = _after_a_yes(moves, rest, read([OwnText(rest, False, [])]))
        else:
            parsed = read(own)
        was_cut = any(text.was_cut for text in texts)
        parts.append(ForSeat(seat.id, steps[seat.id], replace(parsed, was_cut=was_cut)))
    return replace(reply, parts=parts, unplaced=without_courtesies(unplaced, names))


def _needs_a_clear_yes(question: Question) -> bool:
    """Return whether an "ok" is too little.

    That holds for weighty matters, and for an invitation that an answer repeats, as the "ok"
    may be meant for the rest of that answer.
    """
    is_repeated_invitation = question["what"] in INVITATIONS and "key" in question
    return question["what"] in _WEIGHTY or is_repeated_invitation


def _names_in(site: Site, session: Session, player: Player, question: Question) -> list[str]:
    """Return the names by which an invitation's host and guest may address each other."""
    if question.get("what") == Ask.MATCH:
        match, seat = MatchContext.at_seat(session, question["seat"], site.now())
        return [*match.names, seat.typed_name or ""]
    if question.get("what") not in INVITATIONS:
        return []
    league = LeagueContext(site, session, question["league"])
    member = league.member(player.id)
    return [*(one.name for one in league.organisers()), (member and member.typed_name) or ""]


def _chosen_moves(options: list[list[str]], lines: list[str], names: list[str]) -> list[str]:
    """Return the suggested moves that these lines choose, if they do nothing else."""
    number = 1 if len(options) == 1 and yes_or_no(lines, names) else chosen_number(lines)
    return options[number - 1] if number and number <= len(options) else []


def _after_a_yes(moves: list[Move], lines: list[str], rest: ParsedReply) -> ParsedReply:
    """Play the chosen moves if the other lines only repeat them, or are friendly."""
    is_plain = not any(casts_doubt(line) or has_any(line, "denial") for line in rest.unused)
    repeats = rest.guesses in ([], [tuple(moves)]) and rest.moves in ([], moves)
    if repeats and is_plain and not rest.unreadable and rest.friendly == rest.unused:
        return replace(rest, moves=moves, guesses=[])
    # Other moves may be meant to follow the chosen ones, or to replace them.
    return ParsedReply(unused=lines) if rest.moves else rest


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
        if not names:
            lines.append(line)
        for name, own in zip(names, _parts_by_name(line, names), strict=False):
            lines = found.setdefault(int(str(name.lastgroup)[1:]), [])
            if words := own.strip(" ,;"):
                lines.append(words)
    if len(seats) == 1 and (unplaced or not found):
        return {seats[0].id: texts}, []
    return {n: [replace(text, lines=own, pasted=[])] for n, own in found.items()}, unplaced


def _parts_by_name(line: str, names: list[re.Match[str]]) -> list[str]:
    """Return each name's part of the line. Either all follow their moves, or all lead them."""
    ends = [0, *(name.end() for name in names)]
    starts = [*(name.start() for name in names), len(line)]
    gaps = [line[end:start] for end, start in zip(ends, starts, strict=True)]
    if not (gaps[1:] and gaps[0].strip()):
        return gaps[1:]
    return [*gaps[:-2], gaps[-2] + gaps[-1]]
