"""Setting aside a match that fails, so that it costs nobody time and holds up nothing else.

Whatever works on one match, be it a page, a mail, a reply or the sweep, calls `set_aside` if that
raises. The match then has a pause of its own, and gives nobody its state, until `mail.rechecking`
finds that it works again.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from traceback import extract_tb, walk_tb

from sqlmodel import and_, col, or_, select, update

from pbem.db.engine import PASSING_FAULTS
from pbem.db.notices import make_due
from pbem.db.tables import ClockChangeCause, Match, MatchStatus, Notice, SitePause
from pbem.drawing.svg import to_svg
from pbem.errors import RefusedError
from pbem.gamekit.registry import MissingGameError
from pbem.gamekit.voice import Voice
from pbem.games import all_games
from pbem.matches.clocks import retime
from pbem.matches.context import BrokenMatchError, MatchContext
from pbem.matches.snapshots import is_from_other_code
from pbem.players.operator_alerts import alert_operator
from pbem.site import Site

log = logging.getLogger(__name__)
_LONGEST_WAIT = timedelta(hours=1)


@contextmanager
def blaming(match_id: str | None) -> Iterator[None]:
    """Raise any fault as a `BrokenMatchError`, for a caller that works on several matches."""
    try:
        yield
    except (BrokenMatchError, RefusedError, *PASSING_FAULTS):
        raise
    except (Exception, SystemExit) as error:
        if match_id is None:
            raise
        raise BrokenMatchError(match_id) from error


@contextmanager
def setting_aside_on_error(site: Site, match_id: str) -> Iterator[None]:
    try:
        yield
    except PASSING_FAULTS:
        raise  # The database is in trouble, and not this match.
    except (Exception, SystemExit) as error:
        set_aside(site, match_id, error)


def set_aside(site: Site, match_id: str, error: BaseException, by_a_move: bool = False) -> None:
    """Stop the match's clocks, and tell the operator. One that is set aside already stays so."""
    cause = error.__cause__ if isinstance(error, BrokenMatchError) else error
    if cause is None:
        return
    with site.db.writing() as session:
        match = MatchContext.load(session, match_id, site.now())
        row, is_new = match.row, match.row.fault is None
        pause = _start_pause(match) if is_new else _last_pause(match)
        row.fault = why = fault_text(row.game, cause)
        if pause and not match.running:  # A ruling has ended it, and its season need not wait.
            pause.ends_at = pause.ends_at or match.now
        # The longer it has lasted, the longer we wait.
        lasted = match.now - pause.starts_at if pause else _LONGEST_WAIT
        row.check_at = match.now + min(max(lasted, site.settings.tick), _LONGEST_WAIT)
        # No check can try every run of moves, and a game's code changes only with a restart.
        if by_a_move and _came_from_game(match, cause):
            row.check_at = None
    if is_new:
        log.error("match %s is set aside", match_id, exc_info=cause)
        alert_operator(site, "game", row.game, why)


def resume(match: MatchContext) -> None:
    """Let the match go on: its clocks, and the mail that has waited for it."""
    match.row.fault = None
    if (pause := _last_pause(match)) and pause.ends_at is None:
        pause.ends_at = match.now
        retime(match, ClockChangeCause.SITE)
    own = col(Notice.seat_id).in_([seat.id for seat in match.seats])
    make_due(match.session, and_(own, col(Notice.held)), match.now)


def try_out(match: MatchContext, number: int | None) -> None:
    """Raise unless the seat, or a spectator, can see the position and make any of its moves."""
    game, state = match.game, match.state
    if match.running and set(game.waiting(state)) != match.turns.keys():
        raise ValueError("its log now leads to another position")
    view, voice = game.view(state, number), Voice(number, match.names)
    game.describe(view, voice)
    for draw in filter(None, (game.scene, game.wide_scene)):
        to_svg(draw(view, voice), "")
    if number and number in match.turns:
        game.prompt(view, voice)
        for move in game.legal(state, number):
            game.explain(view, move, voice)
            after, _events = game.play(state, number, move)
            if game.over(after) or (game.waiting(after) and not game.sealed(state)):
                game.scores(after)  # Only where the server would ask for them.


def plan_checks_after_restart(site: Site) -> None:
    """Have each match checked that is set aside, or whose game's code has changed."""
    has_changed = and_(Match.status == MatchStatus.RUNNING, is_from_other_code())
    in_doubt = or_(col(Match.fault).is_not(None), and_(has_changed, col(Match.check_at).is_(None)))
    with site.db.writing() as session:
        session.exec(update(Match).where(in_doubt).values(check_at=site.now()))
    for key, why in all_games().faults.items():
        alert_operator(site, "game", key, why)


def kind_and_place(error: BaseException) -> str:
    """Describe an error for the operator without its message, which could tell a secret."""
    file = Path(extract_tb(error.__traceback__)[-1].filename)
    return f"{type(error).__name__} in {'/'.join(file.parts[-2:])}"


def _came_from_game(match: MatchContext, error: BaseException) -> bool:
    game = all_games().get(match.row.game)
    modules = (
        f"{frame.f_globals.get('__name__')}." for frame, _line in walk_tb(error.__traceback__)
    )
    return game is not None and any(name.startswith(f"{game.folder}.") for name in modules)


def fault_text(key: str, error: BaseException) -> str:
    """Describe an error in the work with a game for the operator, and name its package."""
    games = all_games()
    if key not in games:
        return games.faults.get(key, "its package is not installed")
    is_gone = isinstance(error, MissingGameError)
    why = "a variant that is in use is gone" if is_gone else kind_and_place(error)
    return f"{games.packages[key]}: {why}"


def _start_pause(match: MatchContext) -> SitePause | None:
    """Stop the clocks, from the restart if it came with that."""
    if not match.running:
        return None
    since, turns = min(match.row.check_at or match.now, match.now), match.turns.values()
    if any(turn.deadline and turn.deadline <= since for turn in turns):
        since = min(turn.opened_at for turn in turns)  # We cannot tell since when it has failed.
    pause = _last_pause(match)
    # A fault that comes straight back has never gone.
    if not (pause and pause.ends_at and match.now - pause.ends_at < _LONGEST_WAIT):
        pause = SitePause(starts_at=since, ends_at=None, match_id=match.id, applied=True)
    pause.ends_at = None
    match.session.add(pause)
    retime(match, ClockChangeCause.SITE)
    return pause


def _last_pause(match: MatchContext) -> SitePause | None:
    own = select(SitePause).where(SitePause.match_id == match.id)
    return match.session.exec(own.order_by(col(SitePause.id).desc()).limit(1)).first()
