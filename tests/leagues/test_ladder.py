from datetime import timedelta

from tests.support.databases import on_both_databases
from tests.support.league import CAST, League, league_mail
from tests.support.world import address


def ladder_of(world, players, game="conquest", **terms):
    return League(world, players, game, format="ladder", clock="365d", **terms)


def rungs(ladder):
    return " ".join(line["name"] for line in ladder.summary["standings"])


def options(ladder, name):
    buttons = ladder.own_page(name).soup.select("button[value=challenge]")
    return [button.text.removeprefix("Challenge ").strip() for button in buttons]


def win(ladder, *order):
    ladder.decide(ladder.matches(*order)[0], order)
    ladder.world.skip(hours=1)


@on_both_databases
def test_a_ladder_of_twelve(world):
    ladder = ladder_of(world, 11)
    ladder.organise().press("preview", roster=f"Lou <{address('Lou')}>").press("Send the inv")
    assert any("invites you to a Conquest ladder" in m.subject for m in league_mail(world))
    ladder.own_page("Lou").press("Yes, I’ll play")
    assert rungs(ladder) == " ".join(CAST[:12])
    assert (options(ladder, "Lou"), options(ladder, "Ada")) == (["Ivy", "Jo", "Kit"], [])
    league_mail(world)
    stale = ladder.own_page("Lou")
    ladder.challenge("Lou", "Ivy")
    assert "can’t make that challenge" in stale.press("Challenge Jo").error
    told = {mail.recipient: mail.words for mail in league_mail(world)}
    assert "Lou has challenged you" in told[address("Ivy")]
    ladder.challenge("Kit", "Ivy")
    world.signed_in("Hal").open("/away").press("Book", days=3)
    assert (options(ladder, "Jo"), options(ladder, "Hal")) == (["Gus"], [])

    ladder.challenge("Ivy", "Flo")
    for winner, loser in (("Ivy", "Flo"), ("Lou", "Ivy"), ("Ivy", "Kit")):
        win(ladder, winner, loser)
    assert rungs(ladder) == "Ada Ben Cy Dee Eve Lou Gus Hal Flo Jo Ivy Kit"
    assert options(ladder, "Kit") == ["Flo", "Jo"]
    world.skip(days=7)
    assert "Ivy" in options(ladder, "Kit")

    ladder.own_page("Ben").press("Yes, leave").press("Come back")
    assert rungs(ladder) == "Ada Cy Dee Eve Lou Gus Hal Flo Jo Ivy Kit Ben"
    for name in CAST[:12]:
        ladder.own_page(name).press("Yes, find them")
    for _week in range(2):
        world.skip(days=7)
        assert all(ladder.matches(name) for name in CAST[:12])
        for match in ladder.matches():
            ladder.decide(match, CAST[::-1])
    ladder.organise().press("Yes, close")
    ladder.play_out()
    world.skip()
    assert sorted(rungs(ladder).split()) == sorted(CAST[:12])
    assert ladder.summary["champions"] == rungs(ladder).split()[:1] != ["Ada"]


def test_at_a_larger_table_neighbours_share_out_their_rungs(world):
    ladder = ladder_of(world, 5, "baron", seats_per_match=3)
    assert "Cy (with Dee)" in options(ladder, "Eve")
    world.signed_in("Eve").open(ladder.url).press("Challenge Cy")
    win(ladder, "Eve", "Cy", "Dee")
    assert rungs(ladder) == "Ada Ben Eve Cy Dee"


def test_the_idle_are_warned_and_then_sink_slowly(world):
    ladder = ladder_of(world, 4)
    ladder.challenge("Dee", "Cy")

    def after(days):
        for _day in range(days):
            world.skip(days=1)
        return [m.recipient for m in league_mail(world) if "sink" in m.subject], rungs(ladder)

    assert after(20) == ([], "Ada Ben Cy Dee")
    assert after(1) == ([address("Ben")], "Ada Ben Cy Dee")
    assert after(6) == ([], "Ada Ben Cy Dee")
    assert after(1)[1] == "Ada Cy Ben Dee"
    assert ladder.own_page("Ben").heading == "You have sunk to rung 3"
    ladder.challenge("Ben", "Ada")
    assert after(8) == ([], "Ada Cy Ben Dee")


def test_whoever_had_sunk_comes_back_with_a_clean_slate(world):
    ladder = ladder_of(world, 4)
    ladder.challenge("Dee", "Cy")
    for _week in range(4):
        world.skip(days=7)
    assert ladder.own_page("Ben").heading == "You have sunk to rung 3"
    assert (
        ladder.own_page("Ben").press("Yes, leave").press("Come back").heading == "You are on rung 4"
    )


def test_nobody_climbs_on_a_ladder_where_nobody_plays(world):
    ladder = ladder_of(world, 4)
    for _week in range(7):
        world.skip(days=7)
    assert rungs(ladder) == "Ada Ben Cy Dee"


def test_no_challenge_has_to_wait_for_room(world):
    ladder = ladder_of(world, 4, at_once=1)
    ladder.challenge("Cy", "Ada")
    assert (options(ladder, "Dee"), options(ladder, "Ben")) == (["Ben"], [])


def test_what_was_given_away_stays_so_and_whoever_returns_starts_at_the_bottom(world):
    ladder = ladder_of(world, 4)
    ladder.challenge("Ben", "Ada")
    ladder.member_page("Ada").press("Yes, remove", reason="Moved away")
    world.skip(days=10)
    page = ladder.member_page("Ada")
    assert "Put them back" not in page.text
    assert "substitute" not in page.text
    assert "is back in the running ladder" in page.press("Take them back").text
    world.skip(days=1)
    ladder.member_page("Ada").press("Ask the sub", address=address("Sub"), reason="Busy")
    ladder.own_page("Sub").press("Yes")
    assert (rungs(ladder), ladder.matches()) == ("Ben Cy Dee Sub", [])


def test_a_latecomer_reads_the_terms_of_the_running_season(world):
    ladder = ladder_of(world, 3, days=30, seasons=1)
    page = ladder.own_page("Ada")
    assert "welcome back at any time" in page.text
    text = page.press("Yes, leave").text
    assert "last day is" in text
    assert "No other follows." in text


def told(world):
    mails = league_mail(world)
    assert len(mails) == len({(mail.recipient, mail.kind) for mail in mails})
    return {
        mail.recipient.partition("@")[0]: (mail.subject.rpartition(": ")[0], mail.words)
        for mail in mails
        if mail.kind != "ruling"
    }


def test_whoever_moves_is_told_from_where_and_why(world):
    ladder = ladder_of(world, 4)
    ladder.challenge("Cy", "Ada")
    (first,) = ladder.matches()
    league_mail(world)
    win(ladder, "Cy", "Ada")
    heard = told(world)
    assert {name: subject for name, (subject, _words) in heard.items()} == {
        "cy": "You are on rung 1, up from 3",
        "ada": "You are on rung 3, down from 1",
    }
    assert "follows from your match with Ada" in heard["cy"][1]
    assert "Points" not in heard["cy"][1] + world.open(ladder.url).text
    ladder.challenge("Ben", "Cy")
    win(ladder, "Ben", "Cy")
    league_mail(world)

    ladder.rule(first, "Set the", "Wrong button", winner="Ada")
    subject, words = told(world)["ben"]
    assert (rungs(ladder), subject) == ("Ada Ben Cy Dee", "You are on rung 2, down from 1")
    assert "Org set a result: 1. Ada, 2. Cy. * The reason: Wrong button" in words

    ladder.own_page("Ben").press("Yes, leave")
    heard = told(world)
    assert {name: subject for name, (subject, _words) in heard.items()} == {
        **dict.fromkeys(("ada", "org"), "Ben has left"),
        "cy": "You are on rung 2, up from 3",
        "dee": "You are on rung 3, up from 4",
    }
    assert "Ben is no longer on the ladder" in heard["dee"][1]


def test_the_page_says_why_and_until_when_someone_cannot_be_challenged(world):
    ladder = ladder_of(world, 6)
    ladder.challenge("Dee", "Cy")
    win(ladder, "Cy", "Dee")
    world.signed_in("Ada").open("/away").press("Book", days=3)
    for name in ("Cy", "Eve"):
        ladder.challenge(name, "Ben")
    for page in (ladder.own_page("Dee"), world.signed_in("Dee").open(ladder.url)):
        assert "Ada is on vacation, and can be challenged from Thursday at 10:00" in page.text
        assert "Ben has no room for a challenge until one of their matches has ended" in page.text
        assert "just played Cy, so a new challenge must wait until Monday 11 January" in page.text
    assert "until that match has ended" in ladder.own_page("Eve").text
    assert "You are on top" in ladder.own_page("Ada").text


def test_of_two_results_at_once_the_one_that_moved_someone_is_named(world):
    ladder = ladder_of(world, 4)
    for name in ("Cy", "Dee"):
        ladder.challenge(name, "Ada")
    league_mail(world)
    for order in (("Cy", "Ada"), ("Ada", "Dee")):
        ladder.decide(ladder.matches(*order)[0], order)
        world.now += timedelta(seconds=20)
    world.skip()
    assert "down from 1 That follows from your match with Cy." in told(world)["ada"][1]
