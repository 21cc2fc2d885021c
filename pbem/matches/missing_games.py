"""Matches whose game has been removed, or fails to load. They wait, with their clocks stopped."""

from sqlmodel import Session, col, select, update

from pbem.db.tables import Match, MatchStatus, Notice, SitePause
from pbem.games import all_games
from pbem.matches.context import is_playable
from pbem.players.operator import alert_operator
from pbem.site import Site

_WAITING = select(SitePause).where(
    col(SitePause.ends_at).is_(None), col(SitePause.game).is_not(None)
)


def follow_games(site: Site) -> None:
    """Stop the clocks of games that are gone, and restart those that are back."""
    running = select(Match.game).where(Match.status == MatchStatus.RUNNING, ~is_playable())
    with site.db.writing() as session:
        missing = set(session.exec(running.distinct()))
        for pause in session.exec(_WAITING).all():
            if pause.game in missing:
                missing.remove(pause.game)
            else:
                pause.ends_at, pause.applied = site.now(), False
                # Its mail is among this. What is held for quiet hours is just held again.
                held = update(Notice).where(col(Notice.held), col(Notice.due_at) > site.now())
                session.exec(held.values(due_at=site.now()))
        session.add_all(SitePause(starts_at=site.now(), ends_at=None, game=key) for key in missing)
        troubles = game_troubles(session)
    for key, why in troubles.items():
        alert_operator(site, "game", key, why)


def game_troubles(session: Session) -> dict[str, str]:
    """Return what is wrong, by the game's key."""
    waiting = filter(None, (pause.game for pause in session.exec(_WAITING)))
    return {
        key: "a variant that is in use is gone" if key in all_games() else "not installed"
        for key in waiting
    } | all_games().faults
