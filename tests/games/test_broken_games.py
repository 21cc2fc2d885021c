"""A game that is missing or raises costs only its own matches, and nobody any time."""

import os
import subprocess
import sys
from datetime import timedelta

import pytest

from pbem.display.match_names import short_name
from pbem.games import all_games
from pbem.mail.rechecking import recheck_matches
from pbem.matches.context import edit_match
from pbem.upkeep.pruning import prune
from pbem.worker import recover_after_restart
from tests.support.commands import pbem
from tests.support.conversations import card, sealed
from tests.support.databases import on_both_databases
from tests.support.league import League
from tests.support.packages import NIM
from tests.support.world import START, address

pytestmark = pytest.mark.usefixtures("without_pictures")
DAY = timedelta(days=1)
WAITS = "This match has to wait"


def changed(**fields):
    listed = ", ".join(f"{name}={value}" for name, value in fields.items())
    return f"{NIM}\nfrom dataclasses import replace\nGAME = replace(GAME, {listed})\n"


RAISES = "lambda *arguments: 1 / 0"
SOURCES = {
    "removed": None,
    "not loading": "raise SystemExit('no')",
    "misshapen": changed(shelf_order=None),
    "rules": changed(legal=RAISES, waits={2: 9}),
    "one move": changed(
        after="lambda heap, seat, move: Heap(heap.stones - 2 // (int(move.args[0]) - 1), 3 - seat)",
        waits={2: 9},
    ),
    "words": changed(describe=RAISES),
    "exit": changed(describe="lambda view, voice: __import__('sys').exit()"),
    "scores": changed(scores=RAISES),
    "story": changed(narrate=RAISES),
    "picture": changed(scene="lambda view, voice: None"),
    "no replay": changed(moves=["take [12]"]),
    "another position": NIM.replace("3 - seat)", "1)"),
}


@pytest.fixture
def world(make_world, packages):
    packages.install("nim_game", NIM)
    return make_world(PBEM_OPERATOR=address("Op"))


@pytest.fixture
def upgrade(world, packages):
    def install(source, restart=True):
        packages.install("nim_game", source) if source else packages.remove("nim_game")
        if restart:
            recover_after_restart(world.site)
            world.sweep()

    return install


def nim(world, **terms):
    """A match in which Ada has the second turn."""
    while (match := world.start("Ada", "Ben", game="nim", **terms)).awaited != ["Ben"]:
        match.page("Ada").follow("Resign").press()
    match.page("Ben").play("take 3")
    return match


@pytest.mark.parametrize("trouble", SOURCES)
def test_its_match_waits_and_then_goes_on_with_the_time_that_was_left(world, upgrade, trouble):
    match, other = nim(world), world.start("Ada", "Cy", clock="60d")
    url = match.seat_url("Ada")
    world.send()
    world.wait(days=1)

    upgrade(SOURCES[trouble])
    (told,) = world.send() + world.wait(days=30)
    assert (told.recipient, "“nim” does not work" in told.subject) == (address("Op"), True)
    package = "not installed" if trouble == "removed" else "nim_game 1: "
    operator = world.signed_in("Op").open("/operator")
    assert (package in told.words, package in operator.text) == (True, True)
    assert (world.open(url).status, world.open(url).heading) == (503, WAITS)
    assert WAITS in world.signed_in("Ben").open("/").text
    assert match.id in world.signed_in("Ada").open("/settings/data").response.text
    assert (other.move("Ada").status, world.health()[0]) == (200, 200)

    upgrade(NIM)
    assert (match.deadline("Ada"), match.seat("Ada")["misses"]) == (world.now + 2 * DAY, 0)
    assert [(mail.recipient, mail.kind) for mail in world.send()] == [(address("Ada"), "deadline")]
    assert "does not work" not in operator.browser.open("/operator").text
    assert match.move("Ada").status == 200


@pytest.mark.parametrize("trouble", ["words", "no replay", "removed"])
@pytest.mark.parametrize("found_by", ["page", "reminder", "timeout", "api"])
def test_whatever_meets_the_fault_first_stops_the_clocks(
    world, upgrade, monkeypatch, trouble, found_by
):
    match = nim(world)
    url, _sent = match.seat_url("Ada"), world.send()
    upgrade(SOURCES["rules" if (found_by, trouble) == ("api", "words") else trouble], restart=False)
    if found_by == "page":
        assert world.open(url).heading == WAITS
    elif found_by == "api":
        monkeypatch.setattr("pbem.cli.players.command_site", lambda: world.site)
        key = {"Authorization": f"Bearer {pbem('player', 'token', address('Ada')).out.strip()}"}
        client = world.browser().client
        assert client.get("/api/v1/turns", headers=key).json == {"turns": []}
        answer = client.get(f"/api/v1/matches/{match.id}", headers=key)
        assert (answer.status_code, WAITS in answer.json["error"]) == (503, True)
    else:
        world.wait(days=2.5 if found_by == "reminder" else 3)
    assert match.deadline("Ada") is None
    world.wait(days=9)
    upgrade(NIM)
    left = DAY / 2 if found_by == "reminder" else 3 * DAY
    assert (match.deadline("Ada"), match.seat("Ada")["misses"]) == (world.now + left, 0)


@on_both_databases
def test_its_mail_leaves_as_soon_as_it_is_back(world, upgrade):
    match = nim(world)
    upgrade(None)
    assert address("Ada") not in [mail.recipient for mail in world.send() if mail.kind == "turn"]
    upgrade(NIM)
    assert match.id in [mail.message["X-PBEM-Match"] for mail in world.send()]


def test_a_fault_that_only_a_mail_meets_does_not_come_and_go(world, monkeypatch):
    match = world.start("Ada", "Ben")
    world.send()
    with monkeypatch.context() as patch:
        patch.setattr("pbem.mail.letters.match_parts.to_png", lambda _scene: 1 / 0)
        sent = world.wait(days=2.5) + [mail for _hour in range(4) for mail in world.wait(hours=2)]
    assert [mail.kind for mail in sent] == ["trouble"]
    world.signed_in("Op").open("/operator").press("Try it now")
    world.skip()
    assert match.deadline("Ada") == world.now + DAY / 2


def test_a_move_that_fails_where_no_check_looks_waits_for_a_restart(world, upgrade):
    match = nim(world)
    world.send()
    upgrade(
        changed(legal="lambda heap, seat: [move('take', 3 // (heap.stones > 9))]", waits={2: 9})
    )
    assert match.page("Ada").play("take 3").heading == WAITS
    world.wait(days=5)
    assert (match.deadline("Ada"), match.seat("Ada")["misses"]) == (None, 0)
    upgrade(NIM)
    assert match.deadline("Ada") == world.now + 3 * DAY


def test_a_reply_whose_answer_must_wait_gets_a_word_at_once(world, upgrade):
    match = nim(world)
    mail = world.mail("Ada", "turn")
    upgrade(SOURCES["story"], restart=False)
    answers = [one for one in world.reply(mail, "take 1, board") if one.kind == "answer"]
    assert (match.step, [one.subject.split(":")[0] for one in answers]) == (
        2,
        ["We have your reply"],
    )
    assert world.wait(hours=3) == []
    assert "We have kept" in world.reply(answers[0], "take 2")[-1].subject


def test_a_digest_leaves_without_the_broken_board(world, upgrade):
    world.choose_mail("Ada", "digest")
    broken, healthy = nim(world, clock="2d"), world.start("Ada", "Cy")
    upgrade(SOURCES["words"], restart=False)
    world.skip(days=1)
    digest = world.mail("Ada", "digest")
    assert digest.subject.startswith("1 match is waiting")
    assert f"Its clocks stand. * Nim with Ben ({short_name(broken.id)})" in digest.words
    assert (healthy.deadline("Ada"), broken.deadline("Ada")) == (world.now + 3 * DAY, None)


@pytest.mark.parametrize("trouble", ["removed", "one move", "no replay"])
@pytest.mark.parametrize("restart", [True, False])
@on_both_databases
def test_a_reply_is_kept_and_played_later(world, upgrade, trouble, restart):
    match = nim(world)
    mail = world.mail("Ada", "turn")
    upgrade(SOURCES[trouble], restart)
    answer = world.reply(mail, "take 1")[-1]
    assert answer.subject.startswith("We have kept your reply")
    assert (world.wait(days=40), match.step) == ([], 1)
    upgrade(NIM)
    assert match.record["log"][1:] == [{"seat": 2, "move": "take 1"}]
    assert sorted(mail.kind for mail in world.send()) == ["answer", "turn"]
    assert world.dump()["kept_reply"] == []


def test_a_reply_to_our_word_that_we_have_kept_one_is_kept_too(world, upgrade):
    match = nim(world)
    mail = world.mail("Ada", "turn")
    upgrade(None)
    kept = world.reply(mail, "What is going on?")[-1]
    assert "We have kept" in world.reply(kept, "take 2")[-1].subject
    world.signed_in("Ada").open("/settings").press("Switch off")
    upgrade(NIM)
    assert match.record["log"][-1]["move"] == "take 2"


@pytest.mark.parametrize("breaks_first", [False, True])
@pytest.mark.parametrize(("more", "is_played"), [("", True), (" unless it rains", False)])
def test_a_digests_reply_is_played_in_each_match_that_works(
    world, upgrade, more, is_played, breaks_first
):
    world.choose_mail("Ada", "digest")
    broken, healthy = nim(world), world.start("Ada", "Cy")
    upgrade(None if breaks_first else NIM)
    world.skip(days=1)
    digest, move = world.mail("Ada", "digest"), card(healthy, "Ada", 0)[0]
    upgrade("raise ValueError")
    world.send()
    text = f"{short_name(broken.id)}: take 2\n{short_name(healthy.id)}: {move}{more}"
    assert [mail.kind for mail in world.reply(digest, text)] == ["answer"] * 2
    assert sealed(healthy, "Ada") == (move if is_played else None)
    upgrade(NIM)
    assert broken.step == 1 + is_played


def test_a_vacation_by_reply_does_not_wait_for_the_game(world, upgrade):
    nim(world)
    mail, healthy = world.mail("Ada", "turn"), world.start("Ada", "Cy")
    world.send()
    upgrade(None)
    world.reply(world.reply(mail, "away until 10 January")[-1], "yes")
    assert healthy.deadline("Ada") > START + 6 * DAY


def test_a_yes_to_an_invitation_is_kept_too(world, upgrade):
    form = world.signed_in("Ada").open("/matches/new")
    form.press("Invite", game="nim", friends=address("Ben"))
    invitation = world.mail("Ben", "invitation")
    upgrade(None)
    assert "We have kept" in world.reply(invitation, "yes")[-1].subject
    world.wait(days=40)
    prune(world.site)
    upgrade(NIM)
    assert "You are in!" in world.mail("Ben", "answer").words


def test_so_is_a_yes_to_a_league(world, upgrade):
    league = League(world, 2, "nim", format="ladder")
    league.organise("/members").press("preview", roster=address("Zed")).press("Send the inv")
    invitation = world.mail("Zed", "league-invitation")
    upgrade(None)
    assert "The game in Tuesday Club" in world.reply(invitation, "yes")[-1].words
    upgrade("raise ValueError")
    upgrade(NIM)
    assert "You are in" in world.mail("Zed", "answer").words


def test_a_seasons_last_day_waits_for_its_match_until_the_organiser_rules(world, upgrade):
    league = League(world, 2, "nim", days=10)
    world.send()
    upgrade(changed(start=RAISES))
    world.wait(days=12)
    assert league.organise().status == 200
    assert world.signed_in("Ada").open(league.url).status == 200
    assert {match.summary["status"] for match in league.matches()} == {"running"}
    for match in league.matches():
        league.rule(match, "Set", winner="Ada")
    world.wait(hours=1)
    world.wait(hours=1)
    with league.read() as context:
        assert context.running_season is None


def test_a_variant_that_is_gone_stops_only_the_matches_that_use_it(world, upgrade):
    source = changed(variants="{'quick': Variant('quick', '', {})}")
    upgrade(source.replace("import Game", "import Game, Variant"))
    plain, in_variant = nim(world), nim(world, variant="quick")
    world.send()
    upgrade(NIM)
    assert (plain.deadline("Ada"), in_variant.deadline("Ada")) == (START + 3 * DAY, None)


@pytest.mark.parametrize("game", ["rival-kings", "baron", "conquest"])
def test_no_position_of_a_game_that_works_is_taken_for_a_fault(world, game):
    match = world.start("Ada", "Ben", game=game)
    for _move in range(60):
        with edit_match(world.site, match.id) as context:
            context.row.fault, context.row.check_at = "In doubt", world.now
        recheck_matches(world.site)
        with match.read() as context:
            assert context.row.fault is None
        if match.awaited:
            match.move_well()


def test_a_malformed_entry_points_file_stops_nothing(world, packages, tmp_path):
    packages.install("scrap", "", key="scrap")
    (packages.folder / "scrap-1.dist-info" / "entry_points.txt").write_text("[a]\nno equals sign\n")
    assert all_games().faults == {"scrap": "scrap: its entry_points.txt is malformed"}
    recover_after_restart(world.site)
    assert "scrap: its entry_points.txt is malformed" in world.mail("Op").words
    environment = {**os.environ, **world.environment, "PYTHONPATH": str(packages.folder)}
    for command in (["backup", tmp_path / "copy"], ["serve", "--help"], ["game", "list"]):
        run = [sys.executable, "-m", "pbem", *command]
        done = subprocess.run(run, env=environment, capture_output=True, text=True, check=True)
    assert ("Nim" in done.stdout, "scrap" in done.stderr) == (True, True)
