"""The worker's queues in the database: making things fall due, and seeing how far behind it is."""

from datetime import datetime

from psycopg import Connection

_OPEN_TURN = "seat_id = %(seat)s AND ended_at IS NULL"


def remind_at(connection: Connection, seat_id: int, at: datetime) -> None:
    connection.execute(
        f"UPDATE turn SET remind_at = %(at)s WHERE {_OPEN_TURN}", {"seat": seat_id, "at": at}
    )


def time_out_at(connection: Connection, seat_id: int, at: datetime) -> None:
    """Move the whole turn into the past, as its deadline is worked out anew from its start."""
    connection.execute(
        f"""
        UPDATE turn SET opened_at = opened_at - (deadline - %(at)s),
            started_at = started_at - (deadline - %(at)s),
            deadline = %(at)s, told_deadline = %(at)s, remind_at = NULL
        WHERE {_OPEN_TURN}
        """,
        {"seat": seat_id, "at": at},
    )


def start_season_at(connection: Connection, league_id: str, at: datetime) -> None:
    connection.execute("UPDATE league SET starts_at = %s WHERE id = %s", [at, league_id])


def release_held_mail(connection: Connection, seat_ids: list[int]) -> None:
    """Make the mail due that waits ten minutes for a player who has just moved.

    In a real hour, that of ten minutes ago would be leaving now.
    """
    connection.execute(
        """
        UPDATE notice SET due_at = now(), created_at = now()
        WHERE NOT urgent AND due_at > now() AND attempts = 0 AND seat_id = ANY(%s)
        """,
        [seat_ids],
    )


def lags(connection: Connection) -> dict[str, float]:
    """Return for how many seconds the oldest mail, and the oldest deadline, have been due.

    A season that is still to start, or to start its matches, counts as a deadline.
    """
    mail, deadline = connection.execute("""
        SELECT
            extract(epoch FROM now() - (SELECT min(due_at) FROM notice WHERE NOT urgent)),
            extract(epoch FROM now() - least(
                min(deadline), min(remind_at), min(bot_due),
                (SELECT min(starts_at) FROM league), (SELECT min(due_at) FROM division)
            ))
        FROM turn
    """).fetchone()
    return {"mails": max(0, float(mail or 0)), "deadlines": max(0, float(deadline or 0))}


def mail_delays(connection: Connection, since: datetime) -> list[float]:
    """Return the seconds from queueing to sending, for each mail that has left since then."""
    sent = """
        SELECT extract(epoch FROM settled_at - created_at) FROM notice
        WHERE status = 'sent' AND settled_at >= %s
    """
    return [float(seconds) for (seconds,) in connection.execute(sent, [since])]


def faults(connection: Connection) -> list[str]:
    """Return what has gone wrong out of the players' sight, and so spared the worker some work."""
    counts = {
        "matches were set aside": "match WHERE fault IS NOT NULL",
        "leagues were set aside": "league WHERE set_aside_until IS NOT NULL",
        "mails failed": "notice WHERE error IS NOT NULL",
        "outages stopped the clocks": "site_pause",
    }
    return [
        f"{count} {what}"
        for what, rows in counts.items()
        if (count := connection.execute(f"SELECT count(*) FROM {rows}").fetchone()[0])
    ]
