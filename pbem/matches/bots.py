"""Playing the turns that are due to a bot.

A bot reads in one transaction, thinks in none, and moves in another, like any other player.
"""

import logging
from contextlib import suppress

from sqlmodel import Session

from pbem.db.tables import TurnOutcome, Via
from pbem.gamekit.dice import bot_dice
from pbem.gamekit.levels import Level, bot_move
from pbem.matches.context import BOTS_DUE, WATCHERS, edit_match, read_match
from pbem.matches.moving import OutdatedError, play_moves
from pbem.site import Site

log = logging.getLogger(__name__)


def play_due_bots(site: Site, committed: Session) -> None:
    """Play every bot turn that the committed session made due."""
    for match_id in sorted(committed.info.pop(BOTS_DUE, ())):
        try:
            play_bots(site, match_id, committed.info.get(WATCHERS, {}).get(match_id))
        except (Exception, SystemExit):
            # The change is committed, so its request must still succeed. The sweep retries the bot.
            log.exception("a bot could not move in match %s", match_id)


def play_bots(site: Site, match_id: str, watcher: int | None = None) -> None:
    """Play the turns that are due, but for those of a strong bot. A watcher's page waits for it."""
    while _play_one_move(site, match_id, (Level.EASY, Level.NORMAL), watcher):
        pass


def play_strong_bots(site: Site, match_id: str) -> None:
    """Play a strong bot's move, and the quick bots' after it. This is too slow for a request."""
    if _play_one_move(site, match_id, (Level.STRONG,)):
        play_bots(site, match_id)
        site.wake_worker()


def _play_one_move(
    site: Site, match_id: str, levels: tuple[Level, ...], watcher: int | None = None
) -> bool:
    """Play one move that is due to a bot of these levels. Return whether one was due."""
    with read_match(site, match_id) as match:
        due = [match.seat(number) for number, turn in sorted(match.turns.items()) if turn.bot_due]
        seat = next((seat for seat in due if match.level(seat) in levels), None)
        if seat is None:
            return False
        number, level, step = seat.number, match.level(seat), match.step
        game, state = match.game, match.state
        via = Via.TIMEOUT if match.turns[number].outcome == TurnOutcome.MISSED else Via.BOT
        dice = bot_dice(match.row.seed, number, step)
    # Outside any transaction, so that nobody waits while the bot thinks.
    move = bot_move(game, level, game.view(state, number), number, game.legal(state, number), dice)
    # If the match has moved on meanwhile, the next look at it finds what is due now.
    with suppress(OutdatedError), edit_match(site, match_id) as match:
        match.watcher = watcher
        play_moves(match, number, step, [move], via)
    return True
