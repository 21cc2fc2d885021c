"""Nobody misses a start, an end or an answer."""

from datetime import timedelta

import pytest

from tests.support.databases import on_both_databases
from tests.support.league import League, league_mail
from tests.support.world import address


@pytest.fixture
def league(world):
    """Org, who does not play, has invited four, each to a division."""
    rows = [
        f"{name};{address(name)};{1 + n // 2}" for n, name in enumerate(["Ada", "Ben", "Cy", "Dee"])
    ]
    form = world.signed_in("Org").open("/leagues/new")
    page = form.press(
        "preview", name="Club", roster="\n".join(["Name;Mail;Division", *rows]), plays=[]
    )
    return League.stored(world, page.press("Create").url.split("/")[-2])


def say_yes(league, *names):
    for name in names:
        league.own_page(name).press("Yes, I’ll play")
    league.world.skip(days=1)
    league_mail(league.world)


def heard(world):
    return {
        mail.recipient.partition("@")[0]: (mail.subject.rpartition(": ")[0], mail.words)
        for mail in league_mail(world)
    }


def subjects(world):
    return {name: subject for name, (subject, _words) in heard(world).items()}


@on_both_databases
def test_the_organiser_and_the_silent_hear_of_the_start_and_the_organiser_of_the_end(world, league):
    say_yes(league, "Ada", "Ben")
    league.own_page("Dee").press("Not this time")
    page = league.organise()
    assert "Start it now No answer yet: Cy It starts without them" in page.text
    page.press("Yes, start")
    told = heard(world)
    assert {name: subject for name, (subject, _words) in told.items()} == {
        **dict.fromkeys(("ada", "ben", "org"), "Season 1 has begun"),
        "cy": "The season has begun without you",
    }
    assert ("No answer yet: Cy" in told["org"][1], "You start with the next" in told["cy"][1]) == (
        True,
        True,
    )
    league.play_out()
    assert "The title goes to Ada" in heard(world)["org"][1]
    assert "we tell them so" not in league.organise().text
    world.skip(days=7)
    assert "cy" not in heard(world)


def test_those_who_said_yes_hear_when_the_start_is_put_off(world, league):
    say_yes(league, "Ada")
    for _attempt in range(2):
        world.skip(days=14)
        assert subjects(world) == {
            "ada": "The start is put off",
            "org": "Too few players for a season",
        }
        world.skip(days=7)
        assert subjects(world) == {}
        day = (world.now + timedelta(days=10)).date()
        for _twice in range(2):
            league.organise().press("Save", act="closes", closes=day.isoformat())
        assert subjects(world) == {"ada": "A new day for the start"}


def test_leaving_and_coming_back_before_the_start_keeps_the_rosters_division(world, league):
    say_yes(league, "Ada", "Ben", "Cy", "Dee")
    league.own_page("Ada").press("Yes, leave").press("Come back")
    league.organise().press("Yes, start")
    assert [set(names) for names in league.divisions] == [{"Ada", "Ben"}, {"Cy", "Dee"}]


def unclear_answer(world, name="Ada"):
    invitation = next(mail for mail in world.send() if mail.recipient == address(name))
    sent = world.reply(invitation, "If it is only one move a day, why not")
    return next(mail for mail in sent if mail.recipient == address("Org"))


@on_both_databases
def test_an_organiser_enrols_someone_whose_unclear_answer_was_passed_on(world, league):
    link = unclear_answer(world).link("Enrol Ada")
    page = world.open(link)
    assert league.own_page("Ada").heading.startswith("Org invites you")
    assert (page.press("Enrol").heading, page.press("Enrol").heading) == ("Ada is in",) * 2
    assert league.own_page("Ada").heading == "You are in the league"
    assert "Org has taken your answer as a yes" in heard_words(world, "Ada")
    assert "Correct the address" not in league.member_page("Ada").text
    refused = league.member_page("Ben").press("invitation again", act="enrol")
    assert "must say yes themselves" in refused.error


def heard_words(world, name):
    (mail,) = (mail for mail in league_mail(world) if mail.recipient == address(name))
    return mail.words


def test_nobody_is_enrolled_who_has_since_said_no(world, league):
    page = world.open(unclear_answer(world).link("Enrol Ada"))
    league.own_page("Ada").press("Not this time")
    assert "must say yes themselves" in page.press("Enrol").error


def test_after_a_handover_mail_goes_to_the_new_organiser(world, league):
    passed_on = unclear_answer(world)
    answer = next(
        m for m in world.reply(passed_on, "Is that a yes?") if m.recipient == address("Ada")
    )
    league.own_page("Ben").press("Yes, I’ll play")
    league.organise().press("Ask them", address=address("Two"))
    world.open(world.mail("Two").link("Answer")).press("Yes")
    league.organise().press("Yes, stop")
    league_mail(world)
    assert world.open(passed_on.link("Enrol Ada")).status == 410
    sent = world.reply(answer, "Only if I can take a week off in May")
    assert [mail.recipient for mail in sent if mail.kind == "message"] == [address("Two")]
    world.skip(days=1)
    assert subjects(world) == {"two": "New answers"}


def test_a_reply_to_the_word_that_it_has_begun_answers_the_invitation(world, league):
    say_yes(league, "Ada", "Ben")
    league.organise().press("Yes, start")
    told = {mail.recipient: mail for mail in league_mail(world)}
    world.reply(told[address("Cy")], "Yes")
    sent = world.reply(told[address("Dee")], "Sorry, I was away. Count me in if you can")
    passed_on = next(mail for mail in sent if mail.recipient == address("Org"))
    world.open(passed_on.link("Enrol Dee")).press("Enrol")
    assert {league.own_page(name).heading for name in ("Cy", "Dee")} == {"You are in the league"}


def test_nobody_is_enrolled_in_a_league_that_was_closed_before_it_began(world, league):
    link = unclear_answer(world).link("Enrol Ada")
    league.organise().press("Yes, close")
    assert "Ada can’t be enrolled This league is closed." in world.open(link).text
