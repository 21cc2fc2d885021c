"""The sweep: reminders, timeouts, and bots' turns that nobody has played.

It is safe to run twice, and side by side: each job reads its row again inside its transaction.
"""

from collections.abc import Callable
from typing import Any

from sqlmodel import col, exists, select

from pbem.db import mails
from pbem.db.tables import ClockChangeCause, IncidentKind, Match, Seat, Turn, TurnOutcome
from pbem.gamekit.levels import Level
from pbem.matches import outages, turn_mail
from pbem.matches.bots import play_bots, play_strong_bots
from pbem.matches.clocks import retime
from pbem.matches.context import MatchContext, edit_match
from pbem.matches.faults import setting_aside_on_error, try_out
from pbem.matches.flow import hand_to_bot
from pbem.matches.incidents import leave, record_incident
from pbem.site import Site


def sweep(site: Site) -> None:
    """Do all that is due. Outages are credited first, so that nobody times out by one."""
    outages.heartbeat(site)
    outages.pause_while_mailbox_fails(site)
    outages.apply_site_pauses(site)
    _for_each_due(site, Turn.deadline, _time_out)
    _for_each_due(site, Turn.remind_at, _remind)
    _for_each_due(site, Turn.bot_due, play_bots)


def sweep_strong_bots(site: Site, stopping: Callable[[], bool] = lambda: False) -> None:
    """Play the strong bots' turns, a move in each match at a time, until none is due."""
    is_strong_bot = exists().where(
        col(Seat.id) == Turn.seat_id,
        col(Seat.player_id).is_(None),
        col(Seat.bot_level) == Level.STRONG,
    )

    def play(site: Site, match_id: str) -> None:
        if not stopping():
            play_strong_bots(site, match_id)

    while not stopping() and _for_each_due(site, Turn.bot_due, play, is_strong_bot):
        pass


def _for_each_due(
    site: Site, due_at: Any, job: Callable[[Site, str], None], *conditions: Any
) -> bool:
    """Run the job on each match with a turn whose column `due_at` has passed.

    Return whether there was any. A match whose job fails is set aside, and the others go on.
    """
    due = select(Turn.match_id).join(Match).where(due_at <= site.now(), col(Match.fault).is_(None))
    with site.db.reading() as session:
        match_ids = dict.fromkeys(session.exec(due.where(*conditions).order_by(due_at)))
    for match_id in match_ids:
        with setting_aside_on_error(site, match_id):
            job(site, match_id)
    return bool(match_ids)


def _time_out(site: Site, match_id: str) -> None:
    """Treat each turn that is past its deadline as missed, unless our own mail is to blame."""
    with edit_match(site, match_id) as match:
        # The time may have jumped since this sweep began, and that is credited first.
        if not outages.heartbeat_is_fresh(site, match.session):
            return
        retime(match, ClockChangeCause.SITE)
        late = [
            turn
            for turn in match.turns.values()
            if turn.deadline and turn_mail.can_time_out(site, match.session, turn.deadline)
        ]
        late.sort(key=lambda turn: (turn.deadline, turn.id))
        for turn, replied_at in [(one, turn_mail.unanswered_reply_at(match, one)) for one in late]:
            if not match.running:
                # An earlier forfeit has ended the match. Its winner was just as late.
                if not replied_at:
                    match.seat_of(turn).misses += 1
                    turn.outcome = TurnOutcome.MISSED
            elif replied_at:
                turn_mail.pause_clock_and_resend(match, turn, replied_at)
            else:
                # Nobody misses a turn that they could not have played.
                try_out(match, match.seat_of(turn).number)
                _miss_turn(match, turn)
    play_bots(site, match_id)


def _miss_turn(match: MatchContext, turn: Turn) -> None:
    """Count the miss. The bot plays this turn or, after too many in a row, the whole seat."""
    seat = match.seat_of(turn)
    seat.misses += 1
    seat.misses_in_a_row += 1
    seat.seen_step = match.step
    spare = match.row.misses_allowed - seat.misses_in_a_row
    match.notify(seat, mails.Timeout(step=match.step, spare=spare), turn=turn)
    if spare < 0:
        leave(match, seat, IncidentKind.FORFEITED)
    else:
        record_incident(match, seat, IncidentKind.MISSED)
        hand_to_bot(match, turn, TurnOutcome.MISSED)


def _remind(site: Site, match_id: str) -> None:
    with edit_match(site, match_id) as match:
        retime(match, ClockChangeCause.SITE)
        for turn in match.turns.values():
            if turn.remind_at and turn.remind_at <= match.now:
                turn.remind_at = None
                mail = mails.Reminder(deadline=turn.told_deadline)
                match.notify(match.seat_of(turn), mail, turn.deadline, turn)
