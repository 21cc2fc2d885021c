"""Health, the operator's page, bans, and a player's own data."""

from datetime import timedelta

import pytest
from sqlmodel import select

from pbem.db.archive import tables_of
from pbem.db.tables import Notice, SpentToken
from pbem.upkeep.pruning import prune
from tests.support.databases import on_both_databases, on_postgresql
from tests.support.league import League
from tests.support.world import address

pytestmark = pytest.mark.usefixtures("without_pictures")


@pytest.fixture
def world(make_world):
    return make_world(PBEM_OPERATOR=address("Op"))


def test_health_fails_while_the_sweep_is_stalled(world):
    assert world.health() == (200, "ok")
    world.outage(minutes=2)
    assert world.health() == (503, "the sweep has stalled: no worker is running it")
    world.sweep()
    assert world.health() == (200, "ok")


def test_while_mail_is_stalled_health_fails_and_the_pages_say_so(world, smtp):
    match = world.start("Ada", "bot")
    smtp.stop()
    world.send()
    world.wait(minutes=2)
    status, text = world.health()
    assert status == 503
    assert text.startswith("the outbox has stalled: the mail server cannot be used")
    assert world.open("/livez").status == 200
    assert "Our mail is delayed" in match.page("Ada").text
    smtp.start()
    assert len(world.wait(minutes=2)) == 1
    assert (world.health()[0], "delayed" in match.page("Ada").text) == (200, False)


@on_postgresql
def test_a_lost_database_gives_a_503_and_service_returns(world, cluster):
    match = world.start("Ada", "bot")
    page, step = match.page("Ada"), match.step
    world.now += timedelta(minutes=1)
    cluster.crash()
    try:
        # Even the page for a mistake looks whether mail is failing.
        assert world.open("/no-such-page").heading == "Back in a moment"
        assert (page.play(page.moves[0]).status, world.health()[0]) == (503, 503)
        assert world.open("/livez").status == 503
    finally:
        cluster.start()
    assert match.step == step
    assert page.play(page.moves[0]).status == 200


def test_the_operator_retries_failed_mail(world, smtp):
    operator = world.sign_in("Op")
    assert world.sign_in("Ada").open("/operator").status == 404
    smtp.refusals[address("Ada")] = "550 5.1.1 No such user"
    world.start("Ada", "bot")
    assert "1 × It’s your turn" in operator.open("/operator").text
    world.send()
    smtp.refusals.clear()
    operator.open("/operator").press("as working")
    assert [mail.kind for mail in world.send()] == ["turn"]


def test_a_ban(world):
    operator, browser = world.sign_in("Op"), world.sign_in("Ada")
    league, match = League(world, 3), world.start("Ada", "Ben")
    link = match.seat_url("Ada")
    operator.open("/operator?find=ADA%40").press("ban Ada")
    browser.open("/sign-in").press(address=address("Ada"))
    assert address("Ada") not in {mail.recipient for mail in world.send()}
    assert (world.open(link).status, match.summary["status"]) == (410, "over")
    assert (league.matches("Ada"), "My matches" in browser.open("/").text) == ([], False)
    operator.open("/operator").press("Lift")
    assert "My matches" in world.sign_in("Ada").open("/").text


@on_both_databases
def test_the_download_has_running_matches_only_as_the_player_sees_them(world):
    browser = world.sign_in("Ada")
    running, over = world.start("Ada", "Ben", game="baron"), world.start("Ada", "Ben")
    over.page("Ben").follow("Resign").press()
    download = browser.open("/settings").follow("Download").response
    matches = {match["id"]: match for match in download.json["matches"]}
    assert matches[over.id]["record"] == over.record
    assert matches[running.id]["view"]["pile_size"] > 0
    with running.read() as context:
        assert not any(
            secret in download.text for secret in (context.row.seed, '"pile"', address("Ben"))
        )


@on_both_databases
def test_a_deleted_account_leaves_its_matches_whole_and_no_trace_of_the_person(world):
    browser = world.sign_in("Zelda")
    form = world.sign_in("Ben").open("/matches/new")
    form.press("Invite", friends=f"Zelda <{address('Zelda')}>", bots="1")
    world.open(world.mail("Zelda").link("Answer")).press("Yes")
    match = world.start("Zelda", "Ben", "Cy")
    match.page("Zelda").press("Say it", text="I am Zelda")
    browser.open("/settings").follow("Delete").press("Yes")
    assert match.seat("Former player")["left"]
    assert match.move("Ben").status == 200
    with world.site.db.reading() as session:
        for table in tables_of(session.connection()):
            assert "zelda" not in str(session.connection().execute(table.select()).all()).lower()


def test_a_sole_organiser_is_warned_and_a_deleted_opponent_is_offered_no_rematch(world):
    browser, match = world.sign_in("Ada"), world.start("Ada", "Ben")
    browser.open("/leagues/new").press("preview", name="Friday Club").press("Create")
    question = browser.open("/settings/delete")
    assert "Nobody else organises Friday Club" in question.text
    question.press("Yes")
    assert match.summary["status"] == "over"
    assert "rematch" not in match.page("Ben").text


@on_both_databases
def test_sent_notices_and_spent_tokens_are_pruned(world):
    world.sign_in("Ada")
    world.start("Ada", "bot", clock="90d")
    world.skip(days=31)
    prune(world.site)
    with world.site.db.reading() as session:
        assert session.exec(select(Notice.kind)).all() == ["turn"]
        assert session.exec(select(SpentToken)).all() == []


@on_both_databases
def test_a_nul_in_an_address_is_no_fault(world):
    assert world.open("/watch/a%00b").status == 404


def test_the_operator_reads_the_state_first_and_mends_an_address(make_world, smtp):
    world = make_world(PBEM_OPERATOR=address("Op"))
    operator = world.signed_in("Op")
    assert operator.open("/operator").soup.h2.text == "All is well"
    smtp.refusals[address("Ada")] = "550 5.1.1 Unknown"
    world.start("Ada", "Ben")
    world.send()
    page = operator.open("/operator")
    for wrong, why in (("ada@", "not an email"), (address("Ben"), "Another account")):
        refused = page.press("Use this address", address=wrong)
        assert (why in refused.error, refused.value("address")) == (True, wrong)
    mended = page.press("Use this address", address=address("Adele"))
    assert world.open(world.mail("Adele", "turn").seat_link).moves
    assert mended.soup.h2.text == "All is well"
    assert "cannot be changed" in page.press("Use this address", mend=world.player("Op").id).error
