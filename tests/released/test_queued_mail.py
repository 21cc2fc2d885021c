"""The notices of both releases fit today's kinds of mail.

`queue.pbem` is a backup by the first release, with mail in its queue. Never make it again.
"""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import sqlalchemy as sa
from sqlmodel import select

from pbem.db import mails
from pbem.db.tables import Membership, Notice
from pbem.leagues.context import edit_league
from pbem.leagues.members.news import report_answer
from pbem.settings import load_settings
from pbem.upkeep.restoring import restore
from pbem.worker import recover_after_restart
from tests.released.lived_in import THEN as LIVED_IN_AT
from tests.released.lived_in import upgraded_world
from tests.support.databases import on_both_databases
from tests.support.league import League
from tests.support.world import Match, address

THEN = datetime(2027, 1, 18, 9, tzinfo=UTC)


@pytest.fixture
def first(make_world, database_url, tmp_path):
    settings = {"PBEM_DATA": str(tmp_path / "data"), "PBEM_DATABASE_URL": database_url}
    restore(load_settings(settings), Path(__file__).with_name("queue.pbem"), lambda: THEN)
    world = make_world(seed=2)
    world.now = THEN
    return world


def all_contents(world):
    with world.site.db.reading() as session:
        return [mails.contents_of(notice) for notice in session.exec(select(Notice))]


@on_both_databases
def test_the_first_releases_queue_is_sent(first):
    sent = {(mail.recipient, mail.kind): mail for mail in first.send()}
    for name, kind, words in (
        ("Org", "organiser", "Few Too few players for a season We will try again each week."),
        ("Two", "organiser", "You are now an organiser Sign in with this address"),
        ("Ben", "final-table", "The final table of season 1"),
        ("Ada", "answer", "Nobody reads this mailbox"),
        ("Kit", "answer", "* Not played: “Lay the meadow at A1”. * A1 touches no tile."),
    ):
        assert words in sent[address(name), kind].words


@on_both_databases
def test_the_first_releases_finished_season_keeps_its_champion(first):
    (row,) = first.dump()["league"]
    league = League.stored(first, row.id)
    assert (league.summary["champions"], league.divisions) == (["Ben"], [["Ben", "Ada"]])
    assert "Ada out, results struck" in first.open(league.url).text


def test_an_organiser_whom_it_told_of_too_few_players_is_not_told_again(first):
    first.send()
    told = [mail.recipient for mail in first.wait(days=7) if "Too few players" in mail.subject]
    assert told == [address("Two")]


def test_answers_after_the_upgrade_join_the_days_one_mail(make_world, database_url, tmp_path):
    world = upgraded_world(make_world, database_url, tmp_path / "data")
    before = all_contents(world)
    news = next(m for m in before if isinstance(m, mails.Answers) and m.day == world.now.date())
    with edit_league(world.site, news.league) as league:
        report_answer(league, league.members(Membership.ACTIVE)[0])
    assert all_contents(world) == before


def in_trouble(connection):
    """As the release left a site whose mail bounced, and whose Baron was missing for a day."""
    metadata = sa.MetaData()
    metadata.reflect(connection)
    rows, then = metadata.tables, LIVED_IN_AT - timedelta(days=1)
    pause = {"starts_at": then, "game": "baron", "extra": 0, "applied": True, "for_mailbox": False}
    connection.execute(rows["site_pause"].insert().values(pause))
    fault = {"since": then, "words": "550", "is_refusal": True, "tries": 1, "retry_at": then}
    connection.execute(rows["mail_fault"].insert().values(kind="bouncing", **fault))
    notices = rows["notice"]
    queued = connection.scalars(sa.select(notices.c.id).where(notices.c.due_at.is_not(None))).all()
    for notice_id, topic in zip(queued, ("stuck", "bouncing", "match"), strict=False):
        trouble = {"kind": "trouble", "details": {"topic": topic, "subject": "", "why": "550"}}
        connection.execute(notices.update().where(notices.c.id == notice_id).values(trouble))
    connection.execute(notices.update().values(blame="ours", first_refused_at=then - timedelta(60)))
    connection.execute(
        rows["rate_limit_hit"].insert(),
        [{"key": "sign-in-to:ada@example.org", "at": LIVED_IN_AT}] * 5,
    )


@on_both_databases
def test_the_releases_troubles_carry_over(make_world, database_url, tmp_path, caplog):
    world = upgraded_world(make_world, database_url, tmp_path / "data", in_trouble)
    baron = Match(world, "asy526bb")
    deadline = baron.deadline("Jo")
    world.smtp.refuse_all("RCPT", "451 Later")
    world.wait()
    assert baron.deadline("Jo") == deadline + timedelta(days=1)
    assert world.open("/sign-in").press(address=address("Ada")).status == 429
    world.smtp.accept_all()
    assert "failures" not in {row.mail_trouble for row in world.dump()["player"]}
    assert (bool(world.wait(minutes=1)), world.health()) == (True, (200, "ok"))
    assert "could not be written" not in caplog.text


@on_both_databases
def test_each_running_match_is_checked_once_after_the_upgrade(make_world, database_url, tmp_path):
    world = upgraded_world(make_world, database_url, tmp_path / "data")

    def restart_and_count():
        recover_after_restart(world.site)
        return sum(row.check_at is not None for row in world.dump()["match"])

    assert restart_and_count() == sum(row.status == "running" for row in world.dump()["match"]) > 0
    world.sweep()
    world.sweep()
    assert (restart_and_count(), {row.fault for row in world.dump()["match"]}) == (0, {None})
