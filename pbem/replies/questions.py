"""What a mail asks, whether it is still open, and the words that answer it."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import Session, select

from pbem.db import mails
from pbem.db.mails import INVITATIONS, Ask, Question
from pbem.db.notices import KEPT_FOR
from pbem.db.once import spend_once
from pbem.db.tables import Notice, Seat, SpentToken
from pbem.matches.context import MatchContext
from pbem.replies.words import Word, after, in_any_language, leading

OPEN_FOR = timedelta(days=3)
_OWN_YES = {
    **dict.fromkeys((Ask.MOVES, Ask.AWAY, Ask.DIGEST), "yes, that"),
    **dict.fromkeys((*INVITATIONS, Ask.REMATCH), "yes, i'm in"),
    **dict.fromkeys((Ask.RESIGN, Ask.UNSUBSCRIBE), "yes"),
}


def question_in(notice: Notice | None) -> Question | None:
    if notice is None:
        return None
    match mails.contents_of(notice):
        case mails.Invitation():
            return Question(what=Ask.MATCH, seat=notice.seat_id)
        case mails.LeagueInvitation(league=league, is_for_a_place=for_a_place):
            at = notice.created_at
            return Question(what=Ask.LEAGUE, at=at, league=league, is_for_a_place=for_a_place)
        case mails.StartedWithout(league=league):
            return Question(what=Ask.LEAGUE, at=notice.created_at, league=league)
        case mails.OrganiserAsked(league=league):
            return Question(what=Ask.ORGANISE, league=league)
        case mails.Answer(question=question) if question and question.what in _OWN_YES:
            return question
    return None


def is_open(session: Session, notice: Notice, question: Question, now: datetime) -> bool:
    """Return whether a yes still counts. An invitation's own mail stays open as long as it does."""
    if not question.key:
        return True
    answered = session.get(SpentToken, _key(question))
    if answered or now - (notice.settled_at or now) > OPEN_FOR:
        return False
    if question.seat and question.step is not None:
        match, seat = MatchContext.at_seat(session, question.seat, now)
        if (question.step, question.choice) != position_of(match, seat):
            return False
    newer = select(Notice).where(
        Notice.player_id == notice.player_id, Notice.kind == notice.kind, Notice.id > notice.id
    )
    asked = filter(None, map(question_in, session.exec(newer)))
    return _subject(question) not in map(_subject, asked)


def position_of(match: MatchContext, seat: Seat) -> tuple[int, str | None]:
    turn = match.turns.get(seat.number)
    return match.step, turn.sealed_move if turn else None


def close(session: Session, question: Question, now: datetime) -> bool:
    """Record that a question has had its answer. Return False if it had one before."""
    return question.what in INVITATIONS or spend_once(session, _key(question), now + KEPT_FOR)


def yes_or_no(words: Sequence[Word], question: Question) -> tuple[bool | None, list[Word]]:
    """Return the answer with which the words begin, if any, and the words after it."""
    yes, no = in_any_language("yes", _OWN_YES[question.what]), in_any_language("no")
    is_invitation = question.what in (*INVITATIONS, Ask.REMATCH)
    padding = in_any_language("polite", "pleasure" if is_invitation else "polite")
    said = leading(words, yes | no | padding)
    rest, is_yes, is_no = after(words, said), bool(yes & {*said}), bool(no & {*said})
    # In "no knight", the "no" is not an answer.
    if is_yes == is_no or (is_no and rest and rest[0].is_beside(words[-len(rest) - 1])):
        return None, list(words)
    return is_yes, rest


def _subject(question: Question) -> object:
    return question.what, question.seat, question.league


def _key(question: Question) -> str:
    return f"offer:{question.key}"
