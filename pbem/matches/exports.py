"""A match as JSON: its summary, and its record."""

from typing import Any

from pbem.db.tables import InvitationAnswer, MatchStatus, Seat
from pbem.gamekit.dice import seed_hash
from pbem.matches.attendance import absent_seats
from pbem.matches.context import MatchContext
from pbem.matches.records import FORMAT, Record, Result
from pbem.matches.ruled import Ruled
from pbem.times import iso


def summary(match: MatchContext, with_addresses: bool = False) -> dict[str, Any]:
    row = match.row
    return {
        "id": row.id,
        "game": row.game,
        **({"variant": row.variant} if row.variant else {}),
        "status": MatchStatus.OVER if row.status == MatchStatus.CANCELLED else row.status,
        "step": row.step,
        "seed_hash": seed_hash(row.seed),
        "seats": [_seat_summary(match, seat, with_addresses) for seat in match.seats],
        **_league_overrides(match),
    }


def record(match: MatchContext) -> Record:
    """Return the match's record. It holds every secret, so players get it only after the end."""
    row, result = match.row, Result.of(match.game, match.state)
    stops = [incident.kind for incident in match.incidents() if not incident.seat]
    return {
        "format": FORMAT,
        "game": row.game,
        "edition": row.edition,
        **({"variant": row.variant} if row.variant else {}),
        "players": len(match.seats),
        "match": row.id,
        "names": list(match.names),
        "started": iso(row.started_at),
        "ended": iso(row.ended_at),
        "seed_hash": seed_hash(row.seed),
        **({"seed": row.seed} if row.status == MatchStatus.OVER else {}),
        "left": [
            {"seat": incident.seat, "entry": incident.step, "how": incident.kind}
            for incident in match.departures().values()
        ],
        **({"stopped": stops[0]} if stops else {}),
        **_league_overrides(match),
        "scores": result.scores,
        "places": result.places,
        "log": [entry.body for entry in match.log()],
    }


def ruling_data(ruled: Ruled) -> dict[str, Any]:
    return {
        "kind": ruled.kind,
        "reason": ruled.reason,
        "places": ruled.places,
        "successor": ruled.successor_id,
    }


def _seat_summary(match: MatchContext, seat: Seat, with_address: bool) -> dict[str, Any]:
    turn, player = match.turns.get(seat.number), match.player(seat)
    is_free = seat.answer == InvitationAnswer.FREE
    address = {"address": player.address if player else None} if with_address else {}
    return {
        "seat": seat.number,
        "name": "Free seat" if is_free else match.names[seat.number - 1],
        **address,
        "waiting": seat.number in match.awaited,
        "deadline": iso(turn.deadline if turn else None),
        "misses": seat.misses,
        "left": seat.leave_order is not None,
        "score": seat.score,
        "place": match.place(seat),
    }


def _league_overrides(match: MatchContext) -> dict[str, Any]:
    """Return the absences and the ruling by which the places may differ from the scores."""
    absent = [] if match.running else absent_seats(match)
    return {
        **({"absent": absent} if absent else {}),
        **({"ruling": ruling_data(match.ruling)} if match.ruling else {}),
    }
