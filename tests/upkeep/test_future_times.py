import re
from datetime import datetime, timedelta

from sqlalchemy import DateTime

from pbem.db.archive import rows_in
from pbem.db.tables import Delivery, Row
from pbem.upkeep.backups import back_up_daily, daily_backups
from pbem.upkeep.future_times import AT_MOST_AHEAD, HISTORY, HOLDING_UP
from tests.support.databases import on_both_databases
from tests.support.league import League

CHOSEN_BY_PEOPLE = ("vacation.starts_at", "vacation.ends_at", "player.away_until")
NEVER_WAITED_FOR = (
    "unread_line.expires_at",
    "form_receipt.expires_at",
    "spent_token.expires_at",
    "clock_change.deadline",
)
WORKED_OUT_ANEW = (
    *("turn.deadline", "turn.remind_at", "turn.told_deadline", "notice.due_at"),
    *("player.digest_at", "league.starts_at", "season.ends_at", "match.vacation_until"),
)


def test_each_date_column_is_either_brought_back_or_left_alone_for_a_reason():
    dates = [
        str(column)
        for table in Row.metadata.tables.values()
        for column in table.c
        if isinstance(getattr(column.type, "impl", column.type), DateTime)
    ]
    mended = [str(column.expression) for column in (*HOLDING_UP, *HISTORY, *AT_MOST_AHEAD)]
    assert sorted(dates) == sorted(
        (*mended, *CHOSEN_BY_PEOPLE, *NEVER_WAITED_FOR, *WORKED_OUT_ANEW)
    ), "What if a wrong clock wrote it? List it in future_times.py, or above if it may stay."


def latest_times(world):
    """The latest time in each column, also inside its texts and JSON."""
    latest = {}
    for table, rows in world.dump().items():
        for name, value in (pair for row in rows for pair in row._asdict().items()):
            for day in re.findall(r"\b20\d\d-\d\d-\d\d(?=[ T]\d)", str(value)):
                latest[f"{table}.{name}"] = max(day, latest.get(f"{table}.{name}", ""))
    return {column: datetime.fromisoformat(f"{day}T00:00Z") for column, day in latest.items()}


@on_both_databases
def test_a_jump_of_a_year_and_back_leaves_nothing_a_year_away(make_world):
    world = make_world(PBEM_MAILS_AN_HOUR="40")
    league, match = League(world, 2, days=30), world.start("Cy", "Dee", game="baron")
    ladder = League(world, ["Eve", "Flo", "Gus"], format="ladder")
    world.choose_mail("Ada", Delivery.DIGEST)
    world.wait(hours=1)
    (mover,) = match.awaited
    deadline, ends_at = match.deadline(mover), end_of(league)

    world.outage(days=365)
    world.sweep()
    ladder.invite("Hal")
    newer = League(world, ["Ivy", "Jo"], days=30)
    world.send()
    assert end_of(league) == ends_at + timedelta(days=365)
    world.outage(days=-365)
    world.sweep()

    assert (match.deadline(mover), end_of(league)) == (deadline, ends_at)
    assert end_of(newer) - world.now < timedelta(days=31)
    assert world.player("Ada").digest_at - world.now < timedelta(days=1)
    soon = world.now + timedelta(days=40)
    ahead = {column for column, at in latest_times(world).items() if at > soon}
    # None of these is ever waited for.
    assert ahead <= {
        "clock_change.deadline",
        "form_receipt.expires_at",
        "notice.key",
        "notice.details",
    }
    world.wait(hours=2)
    world.start("Kit", "bot")
    assert [mail.kind for mail in world.send()] == ["turn"]


def test_a_step_back_of_an_hour_moves_no_chosen_day(world):
    league = League(world, 2, days=30)
    ends_at = end_of(league)
    world.outage(hours=-1)
    world.sweep()
    assert end_of(league) == ends_at


def test_a_clock_that_is_wrongly_set_back_rewrites_no_history(world):
    league = League(world, 2, days=30)
    world.wait(hours=1)
    before = end_of(league), world.dump()["log_entry"]
    for days in (-3650, 3650):
        world.outage(days=days)
        world.sweep()
    assert (end_of(league), world.dump()["log_entry"]) == before


def end_of(league):
    with league.read() as context:
        return context.running_season.ends_at


def test_the_day_that_the_clock_jumped_to_still_has_its_digest_and_its_backup(world):
    world.start("Ada", "Ben", clock="30d")
    world.choose_mail("Ada", Delivery.DIGEST)
    world.wait(hours=1)
    for days in (3, -3):
        world.outage(days=days)
        world.sweep()
        world.send()
        back_up_daily(world.site)
    assert [[mail.kind for mail in world.wait(days=1)] for _day in range(3)] == [["digest"]] * 3
    world.start("Cy", "Dee")
    back_up_daily(world.site)
    assert rows_in(daily_backups(world.site.settings)[-1])["match"] == 2
