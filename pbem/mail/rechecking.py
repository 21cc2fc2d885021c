"""Checking the matches that are set aside, or whose game was upgraded, and letting them go on."""

from sqlmodel import col, select

from pbem.db import mails
from pbem.db.tables import Match, Notice, Seat
from pbem.display.review import review
from pbem.display.story import Story
from pbem.language import speaking
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.writers import writer
from pbem.matches import faults
from pbem.matches.bots import play_bots
from pbem.matches.context import MatchContext, read_match
from pbem.matches.snapshots import freeze
from pbem.replies.kept import play_kept_replies
from pbem.site import Site

_MOST_IN_ONE_SWEEP = 50  # An upgrade makes all due at once, and deadlines must not wait for that.


def recheck_matches(site: Site) -> None:
    due = select(Match.id).where(col(Match.check_at) <= site.now()).order_by(col(Match.check_at))
    with site.db.reading() as session:
        match_ids = session.exec(due.limit(_MOST_IN_ONE_SWEEP)).all()
    for match_id in match_ids:
        with faults.setting_aside_on_error(site, match_id):
            _recheck(site, match_id)


def _recheck(site: Site, match_id: str) -> None:
    with read_match(site, match_id) as tried:
        tried.ignores_fault = True
        step, snapshot = tried.step, _try_everything(site, tried)
    with site.db.writing() as session:
        match = MatchContext.load(session, match_id, site.now())
        match.row.check_at = None
        if match.step == step:  # It also marks the match as checked with this code.
            match.row.snapshot = snapshot
        if match.row.fault:
            faults.resume(match)
        play_kept_replies(site, session, match_id)
    play_bots(site, match_id)


def _try_everything(site: Site, match: MatchContext) -> bytes | None:
    """Raise if a page or a waiting mail cannot be made. Return the position as a snapshot."""
    if match.row.started_at is None:
        match.first_state()
        return None
    faults.try_out(match, None)
    for seat in match.seats:
        if player := match.player(seat):
            with speaking(player.language):
                faults.try_out(match, seat.number)
                news = Story(match, seat.number, seat.seen_step)
                _shown = news.glance, news.illustrated, match.running or review(match, seat.number)
                for notice in _mails_to_try(match, seat) if match.row.fault else ():
                    context = LetterContext(site, match.session, notice, "", match.now)
                    writer(context.mail, context.at(match, seat))
    return freeze(match.game, match.state, match.step)


def _mails_to_try(match: MatchContext, seat: Seat) -> list[Notice]:
    """Return the seat's mails that wait, and one for its turn, which is never stored."""
    queued = select(Notice).where(Notice.seat_id == seat.id, col(Notice.due_at).is_not(None))
    notices = list(match.session.exec(queued.where(Notice.player_id == seat.player_id)))
    if turn := match.pending_turn(seat):
        for_the_turn = Notice(
            key="",
            kind=mails.Turn.kind,
            details={},
            player_id=seat.player_id or 0,
            seat_id=seat.id,
            turn_id=turn.id,
            message_key="",
            created_at=match.now,
            due_at=None,
        )
        notices.append(for_the_turn)
    return notices
