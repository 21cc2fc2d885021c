"""Acting on a person's reply, and queueing its answer."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from textwrap import shorten
from typing import Any

from sqlmodel import Session

from pbem.db import mails
from pbem.db.limits import DAY, HOUR, Limit
from pbem.db.mails import INVITATIONS, Ask, Question
from pbem.db.notices import notify
from pbem.db.tables import KeptReply, League, Match, Notice, Player
from pbem.display.match_names import short_name
from pbem.errors import RefusedError
from pbem.language import N_, _, listed
from pbem.matches.context import MatchContext
from pbem.matches.faults import blaming
from pbem.replies import confirming, playing, questions, signatures
from pbem.replies.meaning import Part
from pbem.replies.passing_on import pass_on
from pbem.replies.reading import Origin, Reply, match_id_of
from pbem.replies.wishes import ABOUT_MAIL, Wishes
from pbem.replies.words import words_of
from pbem.site import Site

# A robot that we cannot tell from a person would otherwise trade mails with us for ever.
_IDLE_ANSWERS = Limit("idle-answer", {HOUR: 15, DAY: 40})
_KEPT_REPLIES = Limit("kept-reply", {DAY: 200})
_LONGEST_QUOTE = 300
_GONE = N_(
    "We couldn’t use your reply, and have passed nothing on. The mail that you answered is too "
    "old, or was undone when this site went back to a backup. Please use your newest mail."
)
_KEPT = N_(
    "We have kept your reply. The game in %(matches)s doesn’t work just now, so the clocks there "
    "stand. Once it is mended, we play what you wrote, and tell you."
)
_CLOSED = N_("That question is no longer open, so your answer changes nothing.")
_NEITHER = N_("We couldn’t tell whether that was a yes or a no, so it is neither.")
_WHICH_MATCH = N_(
    "Please put each match’s name before its moves, or use the buttons. "
    "If two matches have the same name, only the buttons tell them apart."
)
_LAST = N_(
    "You have had many answers from us, so this is the last for a while. "
    "Clear moves are still played, and all links work."
)


@dataclass(frozen=True)
class Conversation:
    """One reply of one player's, inside the transaction that acts on it."""

    site: Site
    session: Session
    player: Player
    origin: Origin
    reply: Reply
    key: str
    """The reply's fingerprint, so that it is answered once."""
    thread: str
    """Its Message-ID."""
    written_at: datetime
    now: datetime

    def act(self) -> None:
        kept = []
        for part in self.reply.parts:
            signatures.remember(self.session, self.player, part.lines, part.unread_lines, self.now)
            match_id = match_id_of(self.session, part.seat_id, self.reply.question)
            with blaming(match_id):
                if self.origin.is_gone:
                    self._answer_briefly(part, [_(_GONE)], None)
                elif part.is_kept:
                    kept += self._keep(part, match_id)
                elif part.seat_id:
                    self._act_in_match(part, part.seat_id)
                else:
                    self._act_outside_a_match(part)
        if kept:  # This answer has no seat, or it would have to wait for the match too.
            note = _(_KEPT, matches=listed(kept))
            steps = [(p.seat_id, p.step) for p in self.reply.parts if p.is_kept and p.seat_id]
            own = replace(self, key=f"{self.key}:kept")
            own._answer(Part([]), [note], None, is_short=True, steps=steps)

    def _keep(self, part: Part, match_id: str | None) -> list[str]:
        """Store the part for later. Return the name of its match or league, if there was room."""
        if not _KEPT_REPLIES.take(self.session, self.player.id, self.now):
            return []
        kept = KeptReply(
            match_id=match_id,
            player_id=self.player.id,
            notice_id=self.origin.notice_id,
            seat_id=part.seat_id,
            step=part.step,
            lines=part.lines,
            is_in_doubt=self.reply.is_in_doubt,
            key=self.key,
            thread=self.thread,
            written_at=self.written_at,
            received_at=self.now,
        )
        self.session.add(kept)
        if match_id is None:
            return [self.session.get_one(League, mails.league_of(self._answered_mail)).name]
        row = self.session.get_one(Match, match_id)
        row.check_at = row.check_at or self.now  # It may have gone on since we read the reply.
        return [short_name(match_id)]

    @cached_property
    def _answered_mail(self) -> mails.Contents | None:
        notice = self.session.get(Notice, self.origin.notice_id) if self.origin.notice_id else None
        return mails.contents_of(notice) if notice else None

    def _act_in_match(self, part: Part, seat_id: int) -> None:
        match, seat = MatchContext.at_seat(self.session, seat_id, self.now)
        if seat.player_id != self.player.id:
            return
        turn, before = match.turns.get(seat.number), questions.position_of(match, seat)
        attempt, notes = playing.act_on(match, seat, part, self.written_at)
        step, choice = questions.position_of(match, seat)
        went_on, settled = step != before[0] or bool(choice) != bool(before[1]), self._settle(part)
        here = Question(what=Ask.MOVES, seat=seat_id, step=step, choice=choice)
        wish = self._wish(part, settled)
        if wish and wish.what in (Ask.RESIGN, Ask.REMATCH):
            fits = match.running == (wish.what == Ask.RESIGN)
            wish = here.model_copy(update={"what": wish.what}) if fits else None
        hint, why_not = playing.hint_for(match, seat, part)
        if hint:
            part = replace(part, step=step, suggestions=[hint])
        notes = [*settled, *notes, *why_not, *part.wishes.meanings, *self._what_was_not_read(part)]
        if (
            part.left_over
            and not (attempt or wish or part.wishes.meanings)
            and sum(bool(s.player_id) for s in match.seats) > 1
        ):
            notes.append(_("If that was for the others, begin its line with “say:”."))
        was_suggested = self.reply.question and self.reply.question.what == Ask.MOVES
        if (wish or (settled and not was_suggested)) and not attempt:
            self._answer_briefly(part, [] if part.suggestions else notes, wish)
            if not part.suggestions:
                return
        if part.suggestions:
            options = [list(map(str, moves)) for moves in part.suggestions]
            wish = here.model_copy(update={"options": options, "step": part.step})
        if went_on and was_suggested:
            _IDLE_ANSWERS.refund(self.session, self.player.id)  # It was not idle after all.
        more = {"attempt": attempt, "answered_turn": turn and turn.id, "is_hint": bool(hint)}
        has_asked = part.wishes.commands or part.wishes.meanings or hint
        is_understood = bool(settled or part.talk or part.plan is not None or has_asked)
        self._answer(part, notes, wish, not went_on, is_understood=is_understood, **more)

    def _act_outside_a_match(self, part: Part) -> None:
        asked, answered = self.reply.question, self._answered_mail
        invitation = asked if asked and asked.what in INVITATIONS else None
        notes = self._settle(part)
        wish, commands = self._wish(part, notes), part.wishes.commands
        wish = None if wish and wish.what in (Ask.RESIGN, Ask.REMATCH) else wish
        # "I'm away" may answer a host's question, and not be meant for us alone.
        is_personal = invitation or (answered and answered.is_from_a_person)
        is_for_them = is_personal and part.wishes.asked not in (None, *ABOUT_MAIL)
        asks_us = commands or part.wishes.meanings
        is_for_us = (notes or wish or asks_us) and not (part.left_over or is_for_them)
        if invitation and not (notes and self.reply.is_open) and not (wish and is_for_us):
            wish = invitation
            if not is_for_us:
                notes.append(_(_NEITHER))
        if not is_for_us:
            typed = "\n".join(part.lines)
            receipt = pass_on(self.site, self.session, self.player, answered, invitation, typed)
            notes += [_(_WHICH_MATCH)] if mails.steps_of(answered) else []
            notes += [receipt] if receipt else self._what_was_not_read(part)
        if isinstance(answered, mails.Message) and answered.invitation and not answered.is_asker:
            # Their yes may be to that, or to the host's own question.
            said, _rest = questions.yes_or_no(words_of(part.lines), answered.invitation)
            wish = answered.invitation if said else wish
        self._answer_briefly(part, [*part.wishes.meanings, *notes], wish)

    def _settle(self, part: Part) -> list[str]:
        """Take a yes or a no to what we asked, and return what came of it."""
        site, session, question = self.site, self.session, self.reply.question
        if question is None or not (part.answer is not None or part.moves):
            return []
        if not self.reply.is_open:
            return [] if part.moves else [_(_CLOSED)]
        if question.what == Ask.MOVES:
            is_refused = part.answer is False and not (part.moves or part.suggestions)
            if part.moves or is_refused:
                questions.close(session, question, self.now)
            return [_("All right. Nothing has changed.")] if is_refused else []
        joins = part.begins_with_yes and confirming.starts_nothing(site, session, question)
        is_plain = not (part.left_over or part.moves or part.suggestions or part.wishes != Wishes())
        if part.answer is None or not (is_plain or joins):
            return []
        try:
            with session.begin_nested():
                if not questions.close(session, question, self.now):
                    return [_(_CLOSED)]
                return [confirming.settle(site, session, self.player, question, part.answer)]
        except RefusedError as error:
            if question.what == Ask.AWAY:
                part.wishes.asked = Ask.AWAY  # We ask for other days.
            return [str(error)]

    def _wish(self, part: Part, settled: list[str]) -> Question | None:
        """Return the question that confirms a wish: a new one, or one that is still open."""
        if part.wishes.asked:
            return Question(what=part.wishes.asked, days=part.wishes.days)
        asked = self.reply.question if self.reply.is_open and not settled else None
        is_a_wish = asked and asked.what not in (Ask.MOVES, *INVITATIONS)
        return asked if is_a_wish and (part.left_over or part.answer) else None

    def _what_was_not_read(self, part: Part) -> list[str]:
        if self.reply.was_cut:
            return [_("Your mail was very long, so we read only its start.")]
        if not part.lines:
            return [_("We found no words outside the quoted mail. Please write above or below it.")]
        text = shorten(part.left_over, _LONGEST_QUOTE, placeholder=" …")
        return [_("We didn’t understand all of this: “%(text)s”", text=text)] if text else []

    def _answer_briefly(self, part: Part, notes: list[str], question: Question | None) -> None:
        """Answer without a board. A reply to it counts like one to the mail that was answered."""
        answered = self._answered_mail
        league = (question and question.league) or mails.league_of(answered)
        steps = [] if part.seat_id else mails.steps_of(answered)
        self._answer(part, notes, question, is_short=True, league=league, steps=steps)

    def _answer(
        self, part: Part, notes: list[str], asks: Question | None, is_idle: bool = True, **more: Any
    ) -> None:
        session, player_id, now = self.session, self.player.id, self.now
        if is_idle:
            if not _IDLE_ANSWERS.allows(session, player_id, now):
                return
            if not _IDLE_ANSWERS.allows(session, player_id, now, uses=2):
                notes = [*notes, _(_LAST)]
            _IDLE_ANSWERS.count(session, player_id, now)
        key = f"{self.key}:{part.seat_id}:{asks and asks.what}"
        more |= {"notes": notes, "question": asks and asks.model_copy(update={"key": key})}
        answer = mails.Answer(
            thread=self.thread, since=part.step, commands=part.wishes.commands, **more
        )
        notify(session, now, answer, [player_id], key, seat_id=part.seat_id)
