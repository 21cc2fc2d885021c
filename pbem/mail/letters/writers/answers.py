"""The one answer to a reply, and a reply that is passed on."""

from dataclasses import replace
from datetime import date
from difflib import get_close_matches
from typing import Any

from babel.dates import format_date

from pbem.db import mails
from pbem.db.tables import Organiser
from pbem.db.tokens import Purpose
from pbem.display.perspective import Perspective
from pbem.display.scoreboard import verdict
from pbem.gamekit.contract import Sketch
from pbem.gamekit.drafts import Draft
from pbem.language import locale
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.league_parts import LeagueParts
from pbem.mail.letters.letter import Letter, Link
from pbem.mail.letters.match_parts import MatchParts, picture
from pbem.mail.letters.templates import fill, writer
from pbem.matches.context import MatchContext
from pbem.replies.everyday_words import Wish
from pbem.replies.questions import INVITATIONS, Ask, Question


@writer.register
def message(mail: mails.Message, context: LetterContext) -> Letter | None:
    return None if mail.sender in context.player.muted else fill(context)


@writer.register
def answer(mail: mails.Answer, context: LetterContext) -> Letter | None:
    if mail.is_short:
        return _short_answer(mail, context)
    if not context.holds_seat:
        return None
    match, seat, asks = context.match, context.seat, mail.offer.get("what")
    if asks == Ask.TALK and not (mail.commands or mail.attempt or match.running):
        return _short_answer(mail, context)
    parts, turn = MatchParts(context), match.pending_turn(seat)
    seen, suggests = parts.perspective, asks == Ask.MOVES
    values = {
        "match": parts,
        "turn": turn,
        "suggests": suggests,
        "nearest_move": None if suggests else _nearest_move(mail, context, seen),
        "question": None if suggests else _question(context, mail.offer),
    }
    if suggests and mail.since == match.step and seen.legal:
        return fill(context, "answer-suggestion", **values, **_drafts(parts, mail.offer["options"]))
    if turn:
        opens = turn.id != mail.answered_turn and turn.started_at is None
        letter = fill(context, "answer-turn", **values)
        return replace(letter, asks_for_turns=[turn.id], kind=mails.Turn.kind if opens else None)
    own = match.turns.get(seat.number)
    choice = own and own.sealed_move and seen.explain(match.game.parse(own.sealed_move))
    return fill(context, **values, secret_choice=choice, verdict=verdict(match, seat.number))


def _short_answer(mail: mails.Answer, context: LetterContext) -> Letter:
    return fill(context, "answer-short", question=_question(context, mail.offer))


def _nearest_move(mail: mails.Answer, context: LetterContext, seen: Perspective) -> str | None:
    """Return the legal move that is most like the one that could not be played."""
    meant = mail.attempt and mail.attempt.meant
    if not (meant and seen.legal and context.seat.number in context.match.awaited):
        return None
    legal = {text.lower(): move for move in seen.legal for text in (str(move), seen.spoken(move))}
    (nearest,) = get_close_matches(meant.lower(), legal, 1, 0)
    return seen.spoken(legal[nearest])


def _drafts(parts: MatchParts, options: list[list[str]]) -> dict[str, Any]:
    """Return a link for each reading of the reply, and the board. One reading is shown on it."""
    seen = parts.perspective
    empty = Draft(seen.game, Sketch(seen.view, seen.legal))
    drafts = [empty.with_moves(map(seen.game.parse, moves))[0] for moves in options]
    links = [Link(" · ".join(d.labels(seen.voice)), parts.draft_url(d.moves)) for d in drafts]
    if len(drafts) > 1:
        numbered = [replace(link, label=f"{n}. {link.label}") for n, link in enumerate(links, 1)]
        return {"readings": numbered, "board": parts.board()}
    drafted = replace(seen, view=drafts[0].now.view, legal=())
    return {"readings": links, "board": picture(drafted, links[0].url)}


def _question(context: LetterContext, asked: Question) -> Question:
    """Return the question, with what its words and its buttons need."""
    question, what = dict(asked), asked.get("what")
    if "seat" in asked:
        context = context.at(*MatchContext.at_seat(context.session, asked["seat"], context.now))
        question["match"] = MatchParts(context)
    if what == Wish.AWAY and asked["days"]:
        days = map(date.fromisoformat, asked["days"])
        question["days"] = [format_date(day, "full", locale()) for day in days]
    if what in INVITATIONS:
        question["url"] = _invitation_url(context, asked["what"])
    return question


def _invitation_url(context: LetterContext, what: str) -> str | None:
    """Return the page on which the invitation is answered, unless it has been withdrawn."""
    if what == Ask.MATCH:
        return context.seat_url(Purpose.INVITATION) if context.holds_seat else None
    if what == Ask.LEAGUE:
        return LeagueParts(context).member_url if context.member else None
    is_asked = context.session.get(Organiser, (context.league.id, context.player.id))
    return LeagueParts(context).co_organise_url if is_asked else None
