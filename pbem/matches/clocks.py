"""A turn's clock. It is always worked out anew from its start, so no pause can refill it."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import col, select

from pbem.db import mails
from pbem.db.tables import ClockChange, ClockChangeCause, Seat, Turn
from pbem.errors import RefusedError
from pbem.language import _
from pbem.matches.context import MatchContext, is_playing, needs_player
from pbem.matches.terms import REMINDER_SHARE
from pbem.players.pauses import FOREVER, PauseSchedule, Span
from pbem.players.time_off import vacations

GIFT = timedelta(days=1)
_WORTH_A_MAIL = timedelta(hours=1)


@dataclass(frozen=True)
class Timer:
    start: datetime
    given: timedelta
    extra: timedelta
    own_pauses: PauseSchedule
    pauses: PauseSchedule
    """With those of the whole site, and the waits for our mail."""

    @classmethod
    def of(cls, match: MatchContext, turn: Turn) -> "Timer":
        """Return the turn's timer. A clock that waits for our mail is taken as running from now."""
        start, player, row = (
            turn.started_at or match.now,
            match.player(match.seat_of(turn)),
            match.row,
        )
        until = row.vacation_until or FOREVER
        away = vacations(match.session, player, start) if player else []
        spans = tuple((v.starts_at, min(v.ends_at, until)) for v in away if v.starts_at < until)
        own = PauseSchedule(
            **(turn.quiet_hours or _quiet_hours(match, turn)), weekends=row.weekends, spans=spans
        )
        site_pauses = match.site_pauses(min(start, turn.opened_at))
        stands = tuple((pause.starts_at, pause.ends_at or FOREVER) for pause in site_pauses)
        stands += _mail_delays(turn, match.now)
        extra = turn.extra + sum(pause.extra for pause in site_pauses)
        given = timedelta(seconds=turn.allowance)
        return cls(start, given, timedelta(seconds=extra), own, replace(own, spans=spans + stands))

    def when_left(self, left: timedelta) -> datetime | None:
        return self.pauses.after(self.start, self.given + self.extra - left)

    @property
    def deadline(self) -> datetime | None:
        """None while all clocks are stopped."""
        return self.when_left(timedelta())

    def used(self, now: datetime) -> timedelta:
        return self.pauses.running(self.start, now)

    def left(self, now: datetime) -> timedelta:
        return self.given + self.extra - self.used(now)

    def paused(self, until: datetime) -> timedelta:
        return max(timedelta(), until - self.start) - self.own_pauses.running(self.start, until)

    def credited(self, now: datetime) -> timedelta:
        return self.extra + self.own_pauses.running(self.start, now) - self.used(now)


def deadline_of(match: MatchContext, turn: Turn) -> datetime | None:
    """Return the deadline, or what it will be if the clock runs from now on."""
    return turn.deadline or Timer.of(match, turn).deadline


def start_clock(match: MatchContext, turn: Turn) -> None:
    """Start the clock, or let it go on if it was waiting for our mail."""
    if not needs_player(turn):
        return
    if turn.waits_for_mail_since:
        _end_mail_delay(turn, match.now)
        timer = Timer.of(match, turn)
        turn.told_deadline = timer.deadline  # The mail that has just left names it.
        _move_deadline(match, turn, timer, ClockChangeCause.SITE)
    elif turn.started_at is None:
        timer = Timer.of(match, turn)
        turn.started_at, turn.quiet_hours = match.now, _quiet_hours(match, turn)
        turn.deadline = turn.told_deadline = timer.deadline
        turn.remind_at = timer.when_left(timer.given * REMINDER_SHARE)


def hold_clock(turn: Turn, since: datetime) -> None:
    """Let a running clock stand from that time on, until `start_clock` is called again."""
    if turn.started_at and needs_player(turn):
        turn.waits_for_mail_since = min(since, turn.waits_for_mail_since or since)
        turn.deadline = turn.remind_at = None


def stop_clock(match: MatchContext, turn: Turn) -> None:
    """Bank what is left, with the turn's one increment. Stopping again changes nothing."""
    if turn.stopped_at is None:
        _end_mail_delay(turn, match.now)
        left = allowance = timedelta(seconds=turn.allowance)
        if turn.started_at:
            left = min(allowance, Timer.of(match, turn).left(match.now))
        match.seat_of(turn).bank = match.clock.next_allowance(left).total_seconds()
        turn.stopped_at, turn.deadline, turn.remind_at = match.now, None, None


def retime(match: MatchContext, cause: ClockChangeCause) -> None:
    """Make the stored deadlines follow whatever has changed."""
    for turn in match.turns.values():
        if _is_counting(turn) and needs_player(turn):
            timer = Timer.of(match, turn)
            if timer.deadline != turn.deadline:
                _move_deadline(match, turn, timer, cause)


def add_time(
    match: MatchContext,
    turn: Turn,
    more: timedelta,
    cause: ClockChangeCause,
    giver: int | None = None,
) -> None:
    turn.extra += more.total_seconds()
    _move_deadline(match, turn, Timer.of(match, turn), cause, giver)


def may_give_a_day(match: MatchContext, giver: Seat, turn: Turn) -> bool:
    given = select(ClockChange.id).where(ClockChange.turn_id == turn.id)
    is_opponent = is_playing(giver) and giver.id != turn.seat_id and needs_player(turn)
    return (
        is_opponent
        and not match.session.exec(given.where(col(ClockChange.giver) == giver.number)).first()
    )


def give_a_day(match: MatchContext, giver: Seat, turn_id: int) -> bool:
    """Return whether the day was given. Each who still plays can give one for each turn."""
    turn = next((turn for turn in match.turns.values() if turn.id == turn_id), None)
    if turn is None or not needs_player(turn):
        raise RefusedError(_("That turn is already over, so no time was given."))
    if not may_give_a_day(match, giver, turn):
        return False
    add_time(match, turn, GIFT, ClockChangeCause.GIFT, giver.number)
    return True


def _is_counting(turn: Turn) -> bool:
    return turn.started_at is not None and turn.waits_for_mail_since is None


def _mail_delays(turn: Turn, now: datetime) -> tuple[Span, ...]:
    parse, since = datetime.fromisoformat, turn.waits_for_mail_since
    over = tuple((parse(start), parse(end)) for start, end in turn.mail_delays or ())
    return (*over, (since, now)) if since else over


def _end_mail_delay(turn: Turn, now: datetime) -> None:
    if since := turn.waits_for_mail_since:
        turn.mail_delays = [*(turn.mail_delays or ()), [since.isoformat(), now.isoformat()]]
        turn.waits_for_mail_since = None


def _quiet_hours(match: MatchContext, turn: Turn) -> dict[str, Any]:
    player = match.player(match.seat_of(turn))
    return (
        {name: getattr(player, name) for name in ("zone", "quiet_from", "quiet_until")}
        if player
        else {}
    )


def _move_deadline(
    match: MatchContext, turn: Turn, timer: Timer, cause: ClockChangeCause, giver: int | None = None
) -> None:
    now, deadline, told = match.now, timer.deadline, turn.told_deadline
    change = ClockChange(turn_id=turn.id, cause=cause, giver=giver, at=now, deadline=deadline)
    match.session.add(change)
    if not _is_counting(turn):
        return
    # Restarting a server moves every deadline by a minute, which is not worth a mail to everyone.
    is_outage = cause == ClockChangeCause.SITE and not any(
        pause.extra for pause in match.site_pauses(turn.opened_at)
    )
    least = min(_WORTH_A_MAIL, timer.given / 10) if is_outage else timedelta()
    announced = deadline is not None and (told is None or abs(deadline - told) > least)
    reminder = timer.when_left(timer.given * REMINDER_SHARE)
    if reminder and reminder <= now:
        # The usual time has passed, so the new deadline's own reminder comes halfway to it.
        reminder = timer.when_left(timer.left(now) / 2) if announced else turn.remind_at
    turn.deadline, turn.remind_at = deadline, reminder
    if announced:
        turn.told_deadline = deadline
        match.session.flush()
        match.notify(match.seat_of(turn), mails.Deadline(change=change.id), change.id, turn)
