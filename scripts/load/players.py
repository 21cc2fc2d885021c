"""A simulated player, who takes one whole turn in a browser."""

import time
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlencode

from pbem.db.tables import Player
from pbem.db.tokens import Purpose
from scripts.load.population import StoredMatch
from tests.support.world import World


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


class WrongAnswerError(Exception):
    pass


def take_turn(world: World, port: int, visit: Visit) -> None:
    """Open the seat's page, and post each move of the turn and load the page that follows it."""
    match = visit.match
    seat = "/s/" + world.site.signer.sign(
        Purpose.SEAT, Player(id=match.player_id, nonce=""), match.seat_id, 0
    )
    since = visit.due

    def ask(expected, method, path, body=None, headers=()):
        nonlocal since
        connection.request(method, path, body, dict(headers))
        answer = connection.getresponse()
        answer.read()
        visit.waits.append((now := time.monotonic()) - since)
        since = now
        if answer.status != expected:
            raise WrongAnswerError(f"a {method} in {match.position.game} got {answer.status}")
        return answer.headers.get("Location", "")

    try:
        with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
            ask(200, "GET", seat)
            for step, move in match.position.moves:
                form = urlencode({"step": step, "move": move, "form_id": f"{match.id}-{step}"})
                kind = {"Content-Type": "application/x-www-form-urlencoded"}
                following = ask(303, "POST", seat, form, kind)
                if "moved=" not in following:
                    raise WrongAnswerError(f"a move in {match.position.game} was not played")
                ask(200, "GET", following.partition("#")[0])
            if visit.goes_home:
                cookies = world.app.session_interface.get_signing_serializer(world.app)
                cookie = cookies.dumps({"player": (match.player_id, 0, "")})
                ask(200, "GET", "/", headers={"Cookie": f"pbem={cookie}"})
    except (OSError, HTTPException, WrongAnswerError) as error:
        visit.error = str(error) or type(error).__name__
    visit.ended = time.monotonic()
