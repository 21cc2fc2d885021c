"""A simulated player, who takes one whole turn in a browser."""

import time
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPException

from pbem.db.tables import Player
from pbem.db.tokens import Purpose
from pbem.web.cookies import cookie_for
from scripts.bench.tools import Phone, WrongAnswerError
from scripts.load.population import StoredMatch
from tests.support.world import World

POLLS = 9
"""What a waiting page asks in its first minute."""


@dataclass
class Visit:
    match: StoredMatch
    due: float
    """When the player comes, by `time.monotonic`."""
    goes_home: bool
    """Whether they then look at their list of matches."""
    waits: list[float] = field(default_factory=list)
    """The seconds that each request took. The first counts from `due`, even if it left late."""
    ended: float | None = None
    error: str | None = None


def take_turn(world: World, port: int, visit: Visit, browses: bool) -> None:
    """Take the turn. Whoever `browses` also drafts each move, and leaves the last page open."""
    match, holder = visit.match, Player(id=visit.match.player_id, nonce="")
    seat = "/s/" + world.site.signer.sign(Purpose.SEAT, holder, match.seat_id, 0)
    with closing(Phone(port, since=visit.due)) as phone:
        visit.waits = phone.waits
        try:
            phone.take_turn(seat, match.position.moves, drafts=browses)
            for _poll in range(POLLS if browses else 0):
                phone.ask(f"{seat}/progress")
            if visit.goes_home:
                cookies = world.app.session_interface.get_signing_serializer(world.app)
                phone.ask("/", Cookie=f"pbem={cookies.dumps({'player': cookie_for(holder)})}")
        except (OSError, HTTPException, WrongAnswerError) as error:
            visit.error = str(error) or type(error).__name__
    visit.ended = time.monotonic()
