"""The notices of both releases fit today's kinds of mail.

`queue.pbem` is a backup by the first release, with mail in its queue. Never make it again.
"""

from datetime import UTC, datetime
from pathlib import Path

import pytest
from sqlmodel import select

from pbem.db import mails
from pbem.db.tables import Membership, Notice
from pbem.leagues.context import edit_league
from pbem.leagues.members.news import report_answer
from pbem.settings import load_settings
from pbem.upkeep.restoring import restore
from tests.released.lived_in import upgraded_world
from tests.support.databases import on_both_databases
from tests.support.world import address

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
