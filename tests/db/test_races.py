"""Two acts at once. Each is paused before it locks, and again once it has read all it needs."""

import pytest

from pbem.leagues.sweep import sweep_leagues
from pbem.mail.incoming.receiving import receive
from pbem.matches import outages
from tests.support.databases import on_postgresql
from tests.support.league import League
from tests.support.racing import FIRST_LOCK, FIRST_WRITE, race
from tests.support.world import address

pytestmark = on_postgresql
at_both_points = pytest.mark.parametrize(
    "pause_at", [FIRST_LOCK, FIRST_WRITE], ids=["before-locking", "before-writing"]
)


@pytest.fixture
def world(make_world):
    return make_world(PBEM_OPERATOR=address("Op"))


def pressing(page, label="", /, **typed):
    def press():
        answer = page.press(label, **typed)
        assert answer.status < 500
        return answer

    return press


def banning(world, name):
    return pressing(world.signed_in("Op").open("/operator"), f"ban {name}")


def is_in_anything(world, name):
    """Whether they sit in a match that is open or running, or are in a league."""
    rows, player = world.dump(), world.player(name)
    live = {match.id for match in rows["match"] if match.status in ("open", "running")}
    seats = (s for s in rows["seat"] if s.match_id in live and s.player_id == player.id)
    return any(s.answer != "declined" and not s.leave_order for s in seats) or any(
        m.player_id == player.id and m.state == "active" for m in rows["member"]
    )


@at_both_points
def test_voiding_links_during_a_ban_leaves_no_cookie_that_works(world, pause_at):
    ada = world.signed_in("Ada")
    race(world, pressing(ada.open("/settings"), "Switch off"), banning(world, "Ada"), pause_at)
    assert (world.player("Ada").banned, ada.open("/settings").heading) == (True, "Sign in")


def accepting(world):
    world.signed_in("Ben").open("/matches/new").press("Invite", friends=address("Ada"))
    return pressing(world.open(world.mail("Ada").link("Answer")), "Yes")


def joining(world):
    form = world.signed_in("Org").open("/leagues/new").press("preview", name="Club")
    return pressing(world.signed_in("Ada").open(form.press("Create").link("/join/")), "Join")


def substituting(world):
    league = League(world, 2)
    page = world.signed_in("Org").open(f"{league.url}/organise")
    page.press("Ask the sub", substitute=address("Dee"), reason="Ill")
    return pressing(league.own_page("Dee"), "Yes")


def hosting(world):
    return pressing(world.signed_in("Ada").open("/matches/new"), "Invite", bots=1)


def being_invited(world):
    world.signed_in("Ada")
    return pressing(world.signed_in("Ben").open("/matches/new"), "Invite", friends=address("Ada"))


def asking_for_a_rematch(world):
    return pressing(world.start("Ada", "bot").page("Ada").follow("Resign").press(), "rematch")


@at_both_points
@pytest.mark.parametrize(
    "prepare", [accepting, joining, substituting, hosting, being_invited, asking_for_a_rematch]
)
def test_a_ban_stands_and_leaves_the_player_in_nothing(world, prepare, pause_at):
    act, name = prepare(world), "Dee" if prepare is substituting else "Ada"
    race(world, act, banning(world, name), pause_at)
    assert (world.player(name).banned, is_in_anything(world, name)) == (True, False)


def test_accepting_waits_for_a_ban_that_has_begun(world):
    accept = accepting(world)
    _ban, answer = race(world, banning(world, "Ada"), accept, FIRST_WRITE)
    assert (answer.status, world.player("Ada").banned) == (410, True)


def saving_the_profile(world):
    return pressing(world.signed_in("Ada").open("/settings"), "Save", name="Adele")


def muting(world):
    return pressing(world.start("Ada", "Ben", "Cy").page("Ada"), "Mute")


def choosing_a_digest(world):
    return pressing(world.signed_in("Ada").open("/settings"), "Save", delivery="digest")


def talking(world):
    return pressing(world.start("Ada", "Ben", "Cy").page("Ada"), "Say it", text="I am Ada")


def talking_by_reply(world):
    world.start("Ada", "bot")
    reply = world.mail("Ada").reply("say I am Ada")
    return lambda: receive(world.site, reply)


@at_both_points
@pytest.mark.parametrize(
    "prepare", [saving_the_profile, muting, choosing_a_digest, talking, talking_by_reply]
)
def test_nothing_is_written_back_to_a_deleted_account(world, prepare, pause_at):
    act, player_id = prepare(world), world.player("Ada").id
    race(world, act, pressing(world.signed_in("Ada").open("/settings/delete"), "Yes"), pause_at)
    rows = world.dump()
    (player,) = (player for player in rows["player"] if player.id == player_id)
    assert (player.name, player.muted, player.delivery) == ("Former player", [], "none")
    assert rows["chat_message"] == []


def test_muting_in_two_matches_at_once_mutes_both(world):
    pages = [world.start("Ada", other).page("Ada") for other in ("Ben", "Cy")]
    race(world, *(pressing(page, "Mute") for page in pages), FIRST_WRITE)
    assert len(world.player("Ada").muted) == 2


def test_unsubscribing_during_a_change_to_a_digest_leaves_no_digest_due(world):
    world.start("Ada", "bot")
    page = world.open(world.mail("Ada").message["List-Unsubscribe"].strip("<>"))
    race(world, pressing(page), choosing_a_digest(world), FIRST_WRITE)
    player = world.player("Ada")
    assert (player.delivery == "digest") == (player.digest_at is not None)


def test_the_operators_retry_does_not_undo_a_complaint(world, smtp):
    smtp.refusals[address("Ada")] = "550 5.1.1 No such user"
    world.start("Ada", "bot")
    world.send()
    retry = pressing(world.signed_in("Op").open("/operator"), "as working")
    race(world, retry, lambda: world.change_player("Ada", mail_trouble="complaint"), FIRST_WRITE)
    assert world.player("Ada").mail_trouble == "complaint"


@pytest.mark.parametrize("pause_at", [FIRST_WRITE, "INSERT INTO rating"])
def test_a_ban_of_someone_in_two_leagues_meets_the_sweep(world, pause_at, caplog):
    leagues = [League(world, 3), League(world, 3)]
    for league in leagues:
        league.decide(league.matches("Ben", "Cy")[0])
    race(world, banning(world, "Ada"), lambda: sweep_leagues(world.site), pause_at)
    assert (world.player("Ada").banned, is_in_anything(world, "Ada")) == (True, False)
    assert [league.points["Ben"] for league in leagues] == [1, 1]
    assert caplog.text == ""


def change_clocks(world, change):
    with world.site.db.writing() as session:
        change(session, world.now)


@pytest.mark.parametrize("pause_at", [FIRST_LOCK, "UPDATE site_pause"])
def test_a_restart_of_the_clocks_is_not_lost_while_their_stop_is_applied(world, pause_at):
    match = world.start("Ada", "bot")
    world.send()
    deadline = match.deadline("Ada")
    change_clocks(world, outages.stop_clocks)
    race(
        world,
        lambda: outages.apply_site_pauses(world.site),
        lambda: change_clocks(world, outages.restart_clocks),
        pause_at,
    )
    world.sweep()
    assert match.deadline("Ada") == deadline


def test_a_clock_that_starts_during_the_restart_gets_its_deadline(world):
    match = world.start("Ada", "bot")
    change_clocks(world, outages.stop_clocks)

    def restart():
        change_clocks(world, outages.restart_clocks)
        outages.apply_site_pauses(world.site)

    race(world, world.send, restart, "UPDATE turn")
    assert match.deadline("Ada")


@at_both_points
def test_a_sign_in_link_pressed_in_two_browsers_lets_one_in(world, pause_at):
    world.open("/sign-in").press(address=address("Ada"))
    link = world.mail("Ada").links("in")[0]
    answers = race(world, pressing(world.open(link)), pressing(world.open(link)), pause_at)
    assert sorted(answer.status for answer in answers) == [200, 410]
