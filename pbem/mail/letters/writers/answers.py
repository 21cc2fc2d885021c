"""The one answer to a reply, and a reply that is passed on."""

from dataclasses import replace
from typing import Any

from babel.dates import format_date

from pbem.db import mails
from pbem.db.mails import INVITATIONS, Ask, Question
from pbem.db.tables import Organiser, Via
from pbem.db.tokens import Purpose
from pbem.display.scoreboard import verdict
from pbem.gamekit.contract import Sketch
from pbem.gamekit.drafts import Draft
from pbem.gamekit.log import apply_entry, move_entry
from pbem.gamekit.voice import Voice
from pbem.language import locale
from pbem.leagues.context import LeagueContext
from pbem.leagues.members.enrolling import enrolment_token, may_enrol
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.league_parts import LeagueParts
from pbem.mail.letters.letter import Letter, Link
from pbem.mail.letters.match_parts import MatchParts, picture
from pbem.mail.letters.templates import fill, writer
from pbem.matches.context import MatchContext


@writer.register
def message(mail: mails.Message, context: LetterContext) -> Letter | None:
    if mail.sender in context.player.muted:
        return None
    return fill(context, enrolment_url=_enrolment_url(mail, context))


@writer.register
def answer(mail: mails.Answer, context: LetterContext) -> Letter | None:
    question = mail.question
    if mail.is_short:
        return fill(context, "answer-short", **_question_values(context, question))
    if not context.holds_seat:
        return None
    match, seat, parts = context.match, context.seat, MatchParts(context)
    seen, turn = parts.perspective, match.pending_turn(seat)
    values = {"match": parts, "turn": turn, "played": _played(mail, context)}
    values |= _question_values(context, question)
    if question and question.options and mail.since == match.step and seen.legal:
        return fill(context, "answer-suggestion", **values, **_drafts(parts, question))
    if turn:
        opens = turn.id != mail.answered_turn and turn.started_at is None
        letter = fill(context, "answer-turn", **values)
        return replace(letter, asks_for_turns=[turn.id], kind=mails.Turn.kind if opens else None)
    own = match.turns.get(seat.number)
    choice = own and own.sealed_move and seen.explain(match.game.parse(own.sealed_move))
    return fill(
        context,
        **values,
        secret_choice=choice,
        verdict=verdict(match, seat.number),
        has_news=_has_news(mail, match),
    )


def _enrolment_url(mail: mails.Message, context: LetterContext) -> str | None:
    """Return the page on which its reader can take the message as a yes to their league."""
    if not (mail.league and mail.is_asker):
        return None
    league = LeagueContext(context.site, context.session, mail.league)
    member = league.member(mail.sender)
    if not (member and may_enrol(league, member) and league.is_run_by(context.player)):
        return None
    return context.url(Purpose.ENROL, enrolment_token(context.site, context.player, member))


def _played(mail: mails.Answer, context: LetterContext) -> list[str]:
    """Return the moves that were played, each as its button had it."""
    if not (mail.attempt and mail.attempt.played and mail.since is not None):
        return []
    match, number, labels = context.match, context.seat.number, []
    game, state, later = match.game, match.state_at(mail.since), iter(match.log(mail.since))
    for move in map(game.parse, mail.attempt.played):
        # A sealed move is not in the log until the reveal, and its position is the first.
        before = state
        for entry in () if game.sealed(state) else later:
            before, state = state, apply_entry(game, state, entry.body)[0]
            if entry.body == move_entry(number, move):
                break
        labels.append(game.explain(game.view(before, number), move, Voice(number, match.names)))
    return labels


def _has_news(mail: mails.Answer, match: MatchContext) -> bool:
    """Return whether dice or a reveal have followed, or the reply came too late to know."""
    if mail.since is None or mail.since == match.step or not match.running:
        return False
    if not (mail.attempt and mail.attempt.played) or match.game.sealed(match.state_at(mail.since)):
        return True
    return any(entry.via == Via.CHANCE for entry in match.log(mail.since))


def _drafts(parts: MatchParts, question: Question) -> dict[str, Any]:
    """Return a link for each reading of the reply, and the board. One reading is shown on it."""
    seen, options, links = parts.perspective, question.options, []
    for number, texts in enumerate(options, 1):
        empty = Draft(seen.game, Sketch(seen.view, seen.legal))
        draft, rest = empty.with_moves(map(seen.game.parse, texts))
        label = " · ".join(draft.labels(seen.voice))
        # A draft stops at dice or a hidden card, so only a reply can confirm what follows those.
        later = " · ".join(seen.outline(move) for move in rest)
        label = f"{number}. {label}" if question.is_numbered else label
        links.append(Link(label, parts.draft_url(draft.moves), later and f"+ {later}"))
    if len(options) > 1:
        return {"readings": links, "board": parts.board()}
    drafted = replace(seen, view=draft.now.view, legal=())
    return {"readings": links, "board": picture(drafted, links[0].url)}


def _question_values(context: LetterContext, question: Question | None) -> dict[str, Any]:
    """Return the question, with what its words and its buttons need."""
    values: dict[str, Any] = {"question": question}
    if question and question.seat:
        context = context.at(*MatchContext.at_seat(context.session, question.seat, context.now))
        values["its_match"] = MatchParts(context)
    if question and question.days:
        values["days"] = [format_date(day, "full", locale()) for day in question.days]
    if question and question.what in INVITATIONS:
        values["invitation_url"] = _invitation_url(context, question.what)
    return values


def _invitation_url(context: LetterContext, what: str) -> str | None:
    """Return the page on which the invitation is answered, unless it has been withdrawn."""
    if what == Ask.MATCH:
        return context.seat_url(Purpose.INVITATION) if context.holds_seat else None
    if what == Ask.LEAGUE:
        return LeagueParts(context).member_url if context.member else None
    is_asked = context.session.get(Organiser, (context.league.id, context.player.id))
    return LeagueParts(context).co_organise_url if is_asked else None
