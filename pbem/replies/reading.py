"""Reading a reply in the light of the mail that it answers. It changes nothing."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from itertools import takewhile

from sqlmodel import Session

from pbem.db import mails
from pbem.db.mails import INVITATIONS, Ask, Question
from pbem.db.tables import League, Match, Notice, Player, Seat
from pbem.display.match_names import short_name
from pbem.display.perspective import Perspective
from pbem.gamekit.contract import Term
from pbem.games import all_games
from pbem.language import speaking
from pbem.leagues.context import LeagueContext
from pbem.matches.context import MatchContext
from pbem.matches.faults import blaming
from pbem.replies import questions, signatures
from pbem.replies.digests import lines_by_seat
from pbem.replies.meaning import Part, Reader
from pbem.replies.quotes import QUOTE
from pbem.replies.wishes import ABOUT_MAIL, Wishes
from pbem.replies.words import without_courtesies, words_of
from pbem.site import Site
from pbem.times import local_day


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
class Reply:
    parts: list[Part] = field(default_factory=list)
    question: Question | None = None
    """What the mail that it answers has asked."""
    is_open: bool = False
    was_cut: bool = False
    """Whether the player wrote more than we read."""

    @property
    def only_seat_id(self) -> int | None:
        """The seat, if acting on the reply can change nothing but its match."""
        is_about_moves = self.question is None or self.question.what == Ask.MOVES
        return self.parts[0].seat_id if len(self.parts) == 1 and is_about_moves else None

    @property
    def is_in_doubt(self) -> bool:
        """Whether it has words that we did not read or understand, which may be about any match."""
        return self.was_cut or any(part.left_over for part in self.parts)


def read_reply(
    site: Site,
    session: Session,
    origin: Origin,
    lines: list[str],
    was_cut: bool,
    broken: Collection[str | None] = (),
) -> Reply:
    """Raise `BrokenMatchError` if a match fails, unless its id is among the `broken` ones.

    None among them stands for the part outside any match, whose league's game is missing.
    """
    player, now = session.get_one(Player, origin.player_id), site.now()
    notice = session.get(Notice, origin.notice_id) if origin.notice_id else None
    steps = dict(mails.steps_of(mails.contents_of(notice))) if notice else {}
    if origin.seat_id and origin.step is not None:
        steps = {origin.seat_id: origin.step}
    question = questions.question_in(notice)
    is_open = bool(notice and question and questions.is_open(session, notice, question, now))
    typed_name, names = _names_in(site, session, player, question)
    own_names = f"{player.name} {player.address.partition('@')[0]} {typed_name or ''}"
    asked = question if is_open or not question else question.model_copy(update={"options": []})
    today, parts = local_day(now, player.zone), []
    titles = {n: short_name(session.get_one(Seat, n).match_id) for n in steps}
    own = {origin.seat_id: [line for line in lines if not line.startswith(QUOTE)]}
    shared_out = (steps and lines_by_seat(lines, titles)) or own
    for seat_id, its_lines in shared_out.items():
        glossary = _glossary(session, [seat_id] if seat_id else steps, notice)
        reader = Reader(today, own_names, names, site.base_url(session), asked)
        reader = replace(reader, glossary=glossary, is_for_a_person=not (seat_id or steps))
        step = steps.get(seat_id or 0)
        match_id = match_id_of(session, seat_id, question)
        with speaking(player.language), blaming(match_id):
            if seat_id and match_id not in broken:
                reader = _at_the_table(reader, *MatchContext.at_seat(session, seat_id, now), step)
            part = _without_signature(reader, session, player, its_lines)
        if match_id in broken and _needs_its_match(part, asked):
            parts.append(Part(its_lines, seat_id, step, is_kept=True))
        elif match_id in broken:
            parts.append(part)
        elif seat_id or len(shared_out) == 1 or part.left_over or part.wishes != Wishes():
            parts.append(replace(part, lines=its_lines, seat_id=seat_id, step=step))
    reply = Reply(parts, question, is_open, was_cut)
    if reply.is_in_doubt:
        only_suggest(parts)
    return reply


def only_suggest(parts: list[Part]) -> None:
    for part in parts:
        if part.moves:
            part.moves, part.suggestions = (), [part.moves]


def match_id_of(session: Session, seat_id: int | None, question: Question | None) -> str | None:
    """Return the match that a part of a reply is for: its seat's, or that of its invitation."""
    if seat_id is None and question and question.what == Ask.MATCH:
        seat_id = question.seat
    return session.get_one(Seat, seat_id).match_id if seat_id else None


def _glossary(session: Session, seat_ids: Iterable[int], notice: Notice | None) -> list[Term]:
    """Return the terms of the games at these seats, or else of the game that the mail is about."""
    seat_ids = list(seat_ids) or ([notice.seat_id] if notice and notice.seat_id else [])
    keys = [session.get_one(Match, session.get_one(Seat, n).match_id).game for n in seat_ids]
    if notice and (league_id := mails.league_of(mails.contents_of(notice))):
        keys.append(session.get_one(League, league_id).terms["game"])
    return [term for key, game in all_games().items() if key in keys for term in game.glossary]


def _at_the_table(reader: Reader, match: MatchContext, seat: Seat, step: int | None) -> Reader:
    seen = Perspective.of(match, seat.number)
    seen = seen if step == match.step else replace(seen, legal=())
    is_sealed = bool(seen.legal) and match.game.sealed(match.state)
    return replace(reader, names=match.names, seen=seen, is_sealed=is_sealed)


def _needs_its_match(part: Part, question: Question | None) -> bool:
    """Return False if the words are wholly about the player's mail or a vacation."""
    about = part.wishes.asked or (question.what if question and part.answer is not None else None)
    return bool(part.left_over) or about not in (*ABOUT_MAIL, Ask.AWAY)


def _without_signature(reader: Reader, session: Session, player: Player, lines: list[str]) -> Part:
    """Read the lines. If some are left over, try again without those last ones that we know."""
    part = reader.read(lines)
    if not part.left_over:
        return part
    # A yes is much the same each time, so it need not differ, unless it gives up the match.
    may_repeat = reader.question and reader.question.what != Ask.RESIGN and part.answer is not None
    known = signatures.seen_before(session, player, lines, in_any_reply=bool(may_repeat))

    def is_signature(line: str) -> bool:
        words = words_of(["x", line])
        return line in known or len(without_courtesies(words, reader.names, reader.own_names)) == 1

    signature = list(takewhile(is_signature, reversed(lines[1:])))
    # One line straight below the player's own words is likelier a condition than a signature.
    if known.isdisjoint(signature[:-1]):
        return part
    shorter = reader.read(lines[: -len(signature)])
    return replace(shorter, unread_lines=[*shorter.unread_lines, *known & {*signature}])


def _names_in(
    site: Site, session: Session, player: Player, question: Question | None
) -> tuple[str | None, tuple[str, ...]]:
    """Return the name that was typed for an invitation's guest, and those of its hosts."""
    if question is None or question.what not in INVITATIONS:
        return None, ()
    if question.seat and question.what == Ask.MATCH:
        match, seat = MatchContext.at_seat(session, question.seat, site.now())
        return seat.typed_name, tuple(match.names)
    league = LeagueContext(site, session, str(question.league))
    member = league.member(player.id)
    return member.typed_name if member else None, tuple(one.name for one in league.organisers())
