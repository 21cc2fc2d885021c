"""The JSON API. `static/openapi.json` describes it."""

from contextlib import suppress
from typing import Any, NoReturn

from flask import Blueprint, Response, abort, current_app, jsonify, request

from pbem.accounts.api_tokens import player_of_token
from pbem.db.engine import PASSING_FAULTS
from pbem.db.tables import Player, Via
from pbem.db.tokens import BadLinkError, Purpose
from pbem.display.json_data import match_data
from pbem.gamekit.moves import RuleError
from pbem.matches.context import BrokenMatchError, MatchContext
from pbem.matches.faults import blaming, set_aside
from pbem.matches.listing import seats_by_urgency
from pbem.matches.moving import OutdatedError, play_moves
from pbem.web.current import db, site, working_on, writing

blueprint = Blueprint("api", __name__, url_prefix="/api/v1")


@blueprint.errorhandler(BadLinkError)
def bad_key(_error: BadLinkError) -> tuple[Response, int, dict[str, str]]:
    why = "send `Authorization: Bearer TOKEN`, with a key from your settings"
    return jsonify(error=why), 401, {"WWW-Authenticate": "Bearer"}


@blueprint.get("/openapi.json")
def description() -> Response:
    return current_app.send_static_file("openapi.json")


@blueprint.get("/turns")
def turns() -> dict[str, Any]:
    caller = _caller()
    waiting = []
    for match, seat in seats_by_urgency(db(), caller.id, site().now()):
        try:
            with blaming(match.id):
                waiting += [match_data(match, caller)] if match.pending_turn(seat) else []
        except BrokenMatchError as error:
            set_aside(site(), match.id, error)
    return {"turns": waiting}


@blueprint.get("/matches/<match_id>")
def show(match_id: str) -> dict[str, Any]:
    caller = _caller()
    return match_data(_match(match_id), caller)


@blueprint.post("/matches/<match_id>/moves")
def move(match_id: str) -> dict[str, Any]:
    """Play a move. It needs no receipt, since a repeat names a step that has passed."""
    body = _body()
    _key()  # A forged one gets no further, and so takes no lock.
    with writing(match_id):
        caller, match = _caller(), _match(match_id)
        _play(match, caller, body)
        answer = match_data(match, caller)
        bots_were_due = any(turn.bot_due for turn in match.turns.values())
    if bots_were_due:
        # The move is committed, so report success even if the database fails now.
        with suppress(*PASSING_FAULTS):
            answer = match_data(_match(match_id), caller)
    return answer


def _play(match: MatchContext, caller: Player, body: dict[str, Any]) -> None:
    seat = match.seat_of_player(caller.id)
    if not (type(body.get("step")) is int and isinstance(body.get("move"), str)):
        _fail(400, 'send JSON such as {"step": 17, "move": "take 1"}')
    if seat is None:
        _fail(403, "you have no seat in this match")
    if body["step"] != match.step:
        _fail(409, f"the match is at step {match.step}")
    try:
        play_moves(match, seat.number, body["step"], [match.game.parse(body["move"])], Via.API)
    except OutdatedError:
        _fail(409, "your seat has nothing to answer")
    except RuleError as error:
        _fail(422, str(error))


def _body() -> dict[str, Any]:
    try:
        body = request.get_json(force=True, silent=True)
    except RecursionError:
        body = None
    return body if isinstance(body, dict) else {}


def _match(match_id: str) -> MatchContext:
    return working_on(MatchContext.load(db(), match_id, site().now()))


def _caller() -> Player:
    return player_of_token(site(), db(), _key())


def _key() -> str:
    """Return the request's key, if we have signed it. It may have been revoked since."""
    scheme, _space, token = request.headers.get("Authorization", "").partition(" ")
    key = token.strip() if scheme.lower() == "bearer" else ""
    site().signer.numbers(Purpose.API, key)
    return key


def _fail(status: int, why: str) -> NoReturn:
    response = jsonify(error=why)
    response.status_code = status
    abort(response)
