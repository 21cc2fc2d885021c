"""A match's past, board by board. Each shows what its viewer could see at that time."""

from dataclasses import dataclass
from itertools import chain

from pbem.display.perspective import Perspective
from pbem.gamekit.log import play_through
from pbem.gamekit.voice import Voice
from pbem.matches.context import MatchContext


@dataclass(frozen=True)
class Frame:
    step: int
    perspective: Perspective


def frames(match: MatchContext, number: int | None) -> list[Frame]:
    """Return each position at which somebody had to move, and the last one.

    A position is skipped if it looks to this viewer like the one before.
    """
    game, voice = match.game, Voice(number, match.names)
    log = [entry.body for entry in match.log()]
    found: list[Frame] = []
    was_sealed = False
    start = match.first_state()
    for step, (state, events) in enumerate(chain([(start, [])], play_through(game, start, log))):
        # Sealed moves entered the log together, so nobody ever saw a position between them.
        between_seals = was_sealed and game.sealed(state) and not events
        was_sealed = game.sealed(state)
        if between_seals or not (game.waiting(state) or 0 < step == len(log)):
            continue
        perspective = Perspective(game, voice, game.view(state, number))
        if not found or perspective.view != found[-1].perspective.view:
            found.append(Frame(step, perspective))
    return found
