"""Acting on a person's reply, and queueing its answer."""

from dataclasses import dataclass
from datetime import date, timedelta

from babel.dates import format_date
from sqlmodel import Session

from pbem.accounts import absence
from pbem.accounts.delivery import unsubscribe
from pbem.db import mails
from pbem.db.notices import KEPT_FOR, notify
from pbem.db.once import spend_once
from pbem.db.tables import Notice, Player
from pbem.errors import RefusedError
from pbem.gamekit.phrasing import folded
from pbem.language import N_, _, locale, pgettext
from pbem.matches.context import MatchContext
from pbem.matches.incidents import resign
from pbem.matches.invitations import ask_for_rematch
from pbem.replies import invitation_answers, passing_on, playing
from pbem.replies.everyday_words import Wish, in_any_language, without_clause, yes_or_no
from pbem.replies.questions import INVITATIONS, Ask, Question
from pbem.replies.reading import Origin, Reply
from pbem.replies.typed_days import days_away
from pbem.site import Site
from pbem.times import local_day

_GONE = N_(
    "We couldn’t use your reply, and have passed nothing on. The mail that you answered is too "
    "old, or was undone when this site went back to a backup. Please use your newest mail."
)
_NO_GAME = N_(
    "We couldn’t use your reply, as this game is not available just now. Its clocks stand. "
    "Please send your reply again once it is back."
)


@dataclass(frozen=True)
class Conversation:
    """One reply of one player's, inside the transaction that acts on it."""

    site: Site
    session: Session
    player: Player
    origin: Origin
    key: str
    """The reply's fingerprint, so that it is answered once."""
    thread: str
    """Its Message-ID."""

    def act_on(self, reply: Reply) -> None:
        wish = self._question_for_wish(reply)
        has_moves = any(p.parsed.moves or p.parsed.plans or p.parsed.guesses for p in reply.parts)
        rest = without_clause(reply.lines, reply.wish[1]) if reply.wish else []
        if self.origin.is_gone:
            self._queue_answer([_(_GONE)], wish)
        elif reply.lacks_game:
            self._queue_answer([_(_NO_GAME)])
        elif reply.yes_or_no is not None and not reply.parts:
            self._queue_answer([self._take_yes_or_no(reply.question, reply.yes_or_no)])
        elif wish and reply.parts and not has_moves:
            self._queue_answer([playing.unused_text(rest)] if rest else [], wish)
        elif reply.parts:
            self._play(reply, wish)
        elif wish and not rest and self._is_only_for_us(reply):
            self._queue_answer([], wish)
        else:
            self._pass_on(reply, wish)

    @property
    def _answered_mail(self) -> mails.Contents | None:
        notice = self.session.get(Notice, self.origin.notice_id) if self.origin.notice_id else None
        return mails.contents_of(notice) if notice else None

    def _is_only_for_us(self, reply: Reply) -> bool:
        """Return whether the wish is meant for us, and not for a host who asked "Who can come?"."""
        what, clause = reply.wish or (Wish.AWAY, "")
        if reply.question.get("what") in INVITATIONS:
            return what is Wish.UNSUBSCRIBE
        is_personal = self._answered_mail and self._answered_mail.is_from_a_person
        return not is_personal or tuple(folded(clause)) in in_any_language(what)

    def _play(self, reply: Reply, wish: Question) -> None:
        clause = reply.wish[1] if reply.wish else ""
        asked = max(reply.parts, key=lambda part: clause in " ".join(part.parsed.unused))
        for part in reply.parts:
            match, seat = MatchContext.at_seat(self.session, part.seat_id, self.site.now())
            if seat.player_id == self.player.id:
                own = wish if part is asked else {}
                playing.act_on(match, seat, part, reply, own, self.key, self.thread)

    def _question_for_wish(self, reply: Reply) -> Question:
        """Return the question that confirms the reply's wish, if it has one that can be met."""
        asks_to_resign = any("resign" in part.parsed.commands for part in reply.parts)
        what, clause = reply.wish or (None, "")
        text, today = " ".join(reply.lines), local_day(self.site.now(), self.player.zone)
        holding = next((line for line in reply.lines if clause in line), "")
        found = (days_away(one[max(0, one.find(clause)) :], today) for one in (holding, text))
        days = next(filter(None, found), None)
        if what is None and reply.question.get("what") == Wish.AWAY:  # We have asked for the days.
            days = days or days_away(pgettext("reply", "until") + " " + text[:20], today)
            what = Wish.AWAY if days and not any(p.parsed.moves for p in reply.parts) else None
        if what is Wish.AWAY:
            return {"what": what, "days": days and [day.isoformat() for day in days]}
        if what is Wish.UNSUBSCRIBE:
            return {"what": what}
        if len(reply.parts) != 1 or not (what or asks_to_resign):
            return {}
        seat_id = reply.parts[0].seat_id
        is_running = playing.is_running(self.session, seat_id)
        what = what or Wish.RESIGN
        return {"what": what, "seat": seat_id} if is_running == (what is Wish.RESIGN) else {}

    def _take_yes_or_no(self, question: Question, accepts: bool) -> str:
        """Take a yes or a no to what we asked, and return what came of it."""
        site, session = self.site, self.session
        try:
            with session.begin_nested():
                if question["what"] in INVITATIONS:
                    return invitation_answers.settle(site, session, self.player, question, accepts)
                if not spend_once(session, f"offer:{question['key']}", site.now() + 2 * KEPT_FOR):
                    return _("You have answered that already, so this changes nothing.")
                return (
                    self._carry_out(question) if accepts else _("All right. Nothing has changed.")
                )
        except RefusedError as error:
            return str(error)

    def _carry_out(self, question: Question) -> str:
        session, player, now = self.session, self.player, self.site.now()
        if question["what"] == Wish.UNSUBSCRIBE:
            unsubscribe(session, player, mails.Stream.ALL, now)
            return _("You get no more mail from us. You can turn it on again in your settings.")
        if question["what"] == Wish.AWAY:
            return self._book_vacation(question["days"])
        match, seat = MatchContext.at_seat(session, question["seat"], now)
        if seat.player_id != player.id:
            raise RefusedError(_("This seat has been given to someone else."))
        if question["what"] == Ask.TALK:
            return playing.say(match, seat, question["text"])
        if question["what"] == Wish.REMATCH:
            ask_for_rematch(self.site, match, seat)
            return _("You are in for a rematch. You get a mail when it is your turn.")
        resign(match, seat)
        return _("You have resigned.")

    def _book_vacation(self, days: list[str] | None) -> str:
        if days is None:
            raise RefusedError(_("Nothing is booked, as we don’t know the days."))
        player, now = self.player, self.site.now()
        first, last = map(date.fromisoformat, days)
        first = max(first, local_day(now, player.zone))
        if last < first:
            raise RefusedError(_("Nothing is booked, as those days have passed."))
        absence.book(self.session, player, first, (last - first + timedelta(days=1)).days, now)
        day = format_date(last, "full", locale())
        return _("Your vacation is booked, and its last day is %(day)s. Enjoy it!", day=day)

    def _pass_on(self, reply: Reply, wish: Question) -> None:
        """Give words that we cannot act on to whoever asked, and say so."""
        about = passing_on.subject_of(self._answered_mail, reply.question)
        notes = []
        if is_invitation := reply.question.get("what") in INVITATIONS:
            notes.append(_("We couldn’t tell whether that was a yes or a no, so it is neither."))
        if about:
            notes.append(passing_on.send(self.site, self.session, self.player, about, reply.lines))
        elif mails.steps_of(self._answered_mail):
            notes.append(_("Nothing was played. Please put each match’s name before its moves."))
            notes += [playing.unused_text(reply.lines)] if reply.lines else []
        question = (
            wish if wish.get("what") == Wish.UNSUBSCRIBE or not is_invitation else reply.question
        )
        if about.get("invitation") and not about.get("is_asker") and yes_or_no(reply.lines, ()):
            # Their yes may be to that, or to the host's own question.
            question = about["invitation"]
        self._queue_answer(notes, question)

    def _queue_answer(self, notes: list[str], question: Question | None = None) -> None:
        """Queue a short answer. A reply to it is taken like one to the mail that was answered."""
        origin, now = self.origin, self.site.now()
        answer = mails.Answer(
            is_short=True,
            thread=self.thread,
            since=origin.step,
            notes=notes,
            offer=question | {"key": self.key} if question else {},
            league=(question or {}).get("league") or mails.league_of(self._answered_mail),
            steps=mails.steps_of(self._answered_mail),
        )
        if playing.spend_idle_answer(self.session, self.player.id, now):
            notify(self.session, now, answer, [self.player.id], self.key, seat_id=origin.seat_id)
