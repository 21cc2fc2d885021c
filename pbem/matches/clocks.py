"""A turn's clock: starting, holding and stopping it, and moving its deadline.

It is always worked out anew from its start, so no pause can refill it. The deadline in the turn's
row is a copy for the sweep to search by, which `retime` renews.
"""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import select

from pbem.db import mails
from pbem.db.tables import ClockChange, ClockChangeCause, Seat, Turn
from pbem.errors import RefusedError
from pbem.language import _
from pbem.matches.context import MatchContext, is_playing, needs_player
from pbem.matches.terms import REMINDER_SHARE
from pbem.players.pauses import FOREVER, PauseSchedule, Span
from pbem.players.time_off import vacations

_WORTH_A_MAIL = timedelta(hours=1)


@dataclass(frozen=True)
class Timer:
    """The arithmetic of one turn's clock."""

    start: datetime
    given: timedelta
    extra: timedelta
    """What an opponent, an organiser or the operator has added."""
    own_pauses: PauseSchedule
    """The player's quiet hours, weekends and vacations."""
    pauses: PauseSchedule
    """Those, with the pauses of the whole site and the waits for our mail."""

    @classmethod
    def of(cls, match: MatchContext, turn: Turn) -> "Timer":
        """Return the turn's timer. A clock that waits for our mail is taken as running from now."""
        start = turn.started_at or match.now
        own = _own_pauses(match, turn, start)
        site_pauses = match.site_pauses(min(start, turn.opened_at))
        outages = tuple((pause.starts_at, pause.ends_at or FOREVER) for pause in site_pauses)
        return cls(
            start,
            given=timedelta(seconds=turn.allowance),
            extra=timedelta(seconds=turn.extra + sum(pause.extra for pause in site_pauses)),
            own_pauses=own,
            pauses=replace(own, spans=own.spans + outages + _mail_delays(turn, match.now)),
        )

    def when_left(self, left: timedelta) -> datetime | None:
        """Return when that much time will be left, or None while all clocks are stopped."""
        return self.pauses.after(self.start, self.given + self.extra - left)

    @property
    def deadline(self) -> datetime | None:
        """None while all clocks are stopped."""
        return self.when_left(timedelta())

    @property
    def remind_at(self) -> datetime | None:
        return self.when_left(self.given * REMINDER_SHARE)

    def used(self, now: datetime) -> timedelta:
        return self.pauses.running(self.start, now)

    def left(self, now: datetime) -> timedelta:
        return self.given + self.extra - self.used(now)

    def paused(self, until: datetime) -> timedelta:
        """Return how long the player's own pauses stop the clock, up to that time."""
        return max(timedelta(), until - self.start) - self.own_pauses.running(self.start, until)

    def credited(self, now: datetime) -> timedelta:
        """Return the time that was added, or was not counted because the fault was ours."""
        return self.extra + self.own_pauses.running(self.start, now) - self.used(now)


def deadline_of(match: MatchContext, turn: Turn) -> datetime | None:
    """Return the deadline, or what it will be if the clock runs from now on."""
    return turn.deadline or Timer.of(match, turn).deadline


def is_counting(turn: Turn) -> bool:
    """Return whether the clock has started, and does not wait for our mail."""
    return turn.started_at is not None and turn.waits_for_mail_since is None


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
        turn.remind_at = timer.remind_at


def hold_clock(turn: Turn, since: datetime) -> None:
    """Let a running clock stand from that time on, until `start_clock` is called again."""
    if turn.started_at and needs_player(turn):
        turn.waits_for_mail_since = min(since, turn.waits_for_mail_since or since)
        turn.deadline = turn.remind_at = None


def stop_clock(match: MatchContext, turn: Turn) -> None:
    """Stop the clock, and bank what is left plus the increment. Stopping again does nothing."""
    if turn.stopped_at is None:
        _end_mail_delay(turn, match.now)
        left = allowance = timedelta(seconds=turn.allowance)
        if turn.started_at:
            left = min(allowance, Timer.of(match, turn).left(match.now))
        match.seat_of(turn).bank = match.clock.next_allowance(left).total_seconds()
        turn.stopped_at, turn.deadline, turn.remind_at = match.now, None, None


def retime(match: MatchContext, cause: ClockChangeCause) -> None:
    """Work out the running clocks again, and store each deadline that has changed."""
    for turn in match.turns.values():
        if is_counting(turn) and needs_player(turn):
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
    """Return whether the seat can add a day to the turn. Each opponent can do so once."""
    if not is_playing(giver) or giver.id == turn.seat_id or not needs_player(turn):
        return False
    if not turn.extra:
        return True
    gift = select(ClockChange.id).where(
        ClockChange.turn_id == turn.id, ClockChange.giver == giver.number
    )
    return match.session.exec(gift).first() is None


def give_a_day(match: MatchContext, giver: Seat, turn_id: int) -> bool:
    """Add a day to an opponent's turn. Return False if this seat may not."""
    turn = next((turn for turn in match.turns.values() if turn.id == turn_id), None)
    if turn is None or not needs_player(turn):
        raise RefusedError(_("That turn is already over, so no time was given."))
    if not may_give_a_day(match, giver, turn):
        return False
    add_time(match, turn, timedelta(days=1), ClockChangeCause.GIFT, giver.number)
    return True


def _move_deadline(
    match: MatchContext, turn: Turn, timer: Timer, cause: ClockChangeCause, giver: int | None = None
) -> None:
    """Record the change. If the clock runs, store its new times, and tell the player."""
    now, deadline = match.now, timer.deadline
    change = ClockChange(turn_id=turn.id, cause=cause, giver=giver, at=now, deadline=deadline)
    match.session.add(change)
    if not is_counting(turn):
        return
    is_news = _is_worth_a_mail(match, turn, timer, cause)
    reminder = timer.remind_at
    if reminder and reminder <= now:
        # The usual time has passed, so the new deadline's own reminder comes halfway to it.
        reminder = timer.when_left(timer.left(now) / 2) if is_news else turn.remind_at
    turn.deadline, turn.remind_at = deadline, reminder
    if is_news:
        turn.told_deadline = deadline
        match.session.flush()  # The mail names the change by its id.
        match.notify(match.seat_of(turn), mails.Deadline(change=change.id), change.id, turn)


def _is_worth_a_mail(
    match: MatchContext, turn: Turn, timer: Timer, cause: ClockChangeCause
) -> bool:
    """Return whether the deadline differs enough from the one that the player was told."""
    deadline = timer.deadline
    if deadline is None:
        return False
    if turn.told_deadline is None:
        return True
    # Restarting a server moves every deadline by a minute, which is not worth a mail to everyone.
    is_outage = cause == ClockChangeCause.SITE and not any(
        pause.extra for pause in match.site_pauses(turn.opened_at)
    )
    least = min(_WORTH_A_MAIL, timer.given / 10) if is_outage else timedelta()
    return abs(deadline - turn.told_deadline) > least


def _own_pauses(match: MatchContext, turn: Turn, start: datetime) -> PauseSchedule:
    player = match.player(match.seat_of(turn))
    until = match.row.vacation_until or FOREVER
    away = vacations(match.session, player, start) if player else []
    spans = tuple((v.starts_at, min(v.ends_at, until)) for v in away if v.starts_at < until)
    quiet_hours = turn.quiet_hours or _quiet_hours(match, turn)
    return PauseSchedule(**quiet_hours, weekends=match.row.weekends, spans=spans)


def _quiet_hours(match: MatchContext, turn: Turn) -> dict[str, Any]:
    player = match.player(match.seat_of(turn))
    if player is None:
        return {}
    return {"zone": player.zone, "quiet_from": player.quiet_from, "quiet_until": player.quiet_until}


def _mail_delays(turn: Turn, now: datetime) -> tuple[Span, ...]:
    """Return the times in which the clock waited for our mail, with a wait that still lasts."""
    parse = datetime.fromisoformat
    delays = [(parse(start), parse(end)) for start, end in turn.mail_delays or ()]
    if turn.waits_for_mail_since:
        delays.append((turn.waits_for_mail_since, now))
    return tuple(delays)


def _end_mail_delay(turn: Turn, now: datetime) -> None:
    if since := turn.waits_for_mail_since:
        turn.mail_delays = [*(turn.mail_delays or ()), [since.isoformat(), now.isoformat()]]
        turn.waits_for_mail_since = None
