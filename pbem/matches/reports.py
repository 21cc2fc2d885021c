"""A match as JSON: its summary, and its record."""

from typing import Any

from pbem.games.dice import seed_hash
from pbem.games.records import FORMAT, Record, Result
from pbem.matches.table import Table
from pbem.store.tables import Seat, Status
from pbem.store.times import iso


def summary(table: Table, with_addresses: bool = False) -> dict[str, Any]:
    match = table.match
    return {
        "id": match.id,
        "game": match.game,
        "status": Status.OVER if match.status == Status.CANCELLED else match.status,
        "step": match.step,
        "seed_hash": seed_hash(match.seed),
        "seats": [_seat_summary(table, seat, with_addresses) for seat in table.seats],
    }


def _seat_summary(table: Table, seat: Seat, with_address: bool) -> dict[str, Any]:
    turn, player = table.turns.get(seat.number), table.player(seat)
    address = {"address": player.address if player else None} if with_address else {}
    return {
        "seat": seat.number,
        "name": table.names[seat.number - 1],
        **address,
        "waiting": seat.number in table.awaited,
        "deadline": iso(turn.deadline if turn else None),
        "misses": seat.misses,
        "left": seat.left is not None,
        "score": seat.score,
        "place": seat.place,
    }


def record(table: Table) -> Record:
    """It holds every secret of the match, so players get it only once that is over."""
    match, result = table.match, Result.of(table.game, table.state)
    stops = [incident.kind for incident in table.incidents() if not incident.seat]
    return {
        "format": FORMAT,
        "game": match.game,
        "edition": match.edition,
        "players": len(table.seats),
        "match": match.id,
        "names": list(table.names),
        "started": iso(match.started_at),
        "ended": iso(match.ended_at),
        "seed_hash": seed_hash(match.seed),
        **({"seed": match.seed} if match.status == Status.OVER else {}),
        "left": [
            {"seat": incident.seat, "entry": incident.step, "how": incident.kind}
            for incident in table.departures().values()
        ],
        **({"stopped": stops[0]} if stops else {}),
        "scores": result.scores,
        "places": result.places,
        "log": [entry.body for entry in table.log()],
    }
