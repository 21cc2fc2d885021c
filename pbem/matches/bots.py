"""Playing the turns that are due to a bot."""

import logging
from contextlib import suppress

from sqlmodel import Session

from pbem.gamekit.dice import bot_dice
from pbem.matches.context import BOTS_DUE, edit_match, read_match
from pbem.matches.moving import OutdatedError, play_moves
from pbem.store.site import Site
from pbem.store.tables import TurnOutcome, Via

log = logging.getLogger(__name__)


def play_due_bots(site: Site, committed: Session) -> None:
    """Play every bot turn that the committed session made due."""
    for match_id in sorted(committed.info.pop(BOTS_DUE, ())):
        try:
            play_bots(site, match_id)
        except Exception:
            # The change is committed, so its request must still succeed. The sweep retries the bot.
            log.exception("a bot could not move in match %s", match_id)


def play_bots(site: Site, match_id: str) -> None:
    while _play_one_move(site, match_id):
        pass


def _play_one_move(site: Site, match_id: str) -> bool:
    """Play one move that is due to a bot. Return whether one was due."""
    with read_match(site, match_id) as match:
        due = sorted(number for number, turn in match.turns.items() if turn.bot_due)
        if not due:
            return False
        number = due[0]
        step = match.step
        game = match.game
        state = match.state
        via = Via.TIMEOUT if match.turns[number].outcome == TurnOutcome.MISSED else Via.BOT
        dice = bot_dice(match.row.seed, number, step)
    # Outside any transaction, so that nobody waits while the bot thinks.
    move = game.bot(game.view(state, number), game.legal(state, number), dice)
    with suppress(OutdatedError), edit_match(site, match_id) as match:
        play_moves(match, number, step, [move], via)
    return True
