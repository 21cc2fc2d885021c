"""What an organiser does about members, and who hears of it."""

import pytest

from pbem.leagues.rosters.people import examine_roster
from tests.support.databases import on_both_databases
from tests.support.league import League, league_mail
from tests.support.world import address


@pytest.fixture
def league(world):
    league = League(world, 4, clock="30d")
    league_mail(world)
    return league


def heard(world):
    return {
        (mail.recipient.partition("@")[0], mail.subject.rpartition(": ")[0])
        for mail in league_mail(world)
    }


def invited(league, who):
    page = league.organise("/members").press("preview", roster=who).press("Send the invitations")
    assert "1 invitation is on its way" in page.text
    (mail,) = league_mail(league.world)
    return mail


def test_an_invitation_is_sent_again_corrected_and_withdrawn(world, league):
    first = invited(league, f"Eve <{address('Eev')}>")
    assert "A season is under way. You start with the next" in first.words
    terms = world.open(first.link("All the terms")).soup.select_one("#terms[open]")
    assert "Clocks run at weekends too. A vacation stops your" in terms.get_text(" ", strip=True)
    assert "No answer yet 1 Eve" in league.organise().text
    league.member_page("Eev").press("invitation again")
    assert [mail.recipient for mail in league_mail(world)] == [address("Eev")]

    league.member_page("Eev").press("this address", address=address("Eve"))
    (second,) = league_mail(world)
    assert (second.recipient, world.open(first.link("Answer")).status) == (address("Eve"), 410)
    league.member_page("Eve").press("Yes, withdraw")
    assert heard(world) == {("eve", "Your invitation was withdrawn")}
    assert world.open(second.link("Answer")).status == 410


def test_an_address_that_is_in_use_cannot_be_corrected_and_no_page_opens_a_seat(world, league):
    league.invite("Eve")
    for name in ("Ada", "Eve"):
        page = league.member_page(name)
        refused = page.press("Yes, remove", act="correct", address=address("Org2"))
        assert "Only its owner" in refused.error
        assert not page.soup.select("a[href*='/s/'], a[href*='/l/'], a[href*='/m/']")
    assert world.player("Org2") is None


def test_a_member_is_removed_for_a_reason_that_stays_private_and_taken_back(world, league):
    assert "give a reason" in league.member_page("Ada").press("Yes, remove", reason=" ").error
    league.member_page("Ada").press("Yes, remove", reason="Rude to others")
    knows_why = {mail.recipient: "Rude" in mail.words for mail in league_mail(world)}
    assert knows_why == {address(name): name == "Ada" for name in ("Ada", "Ben", "Cy", "Dee")}
    assert ("Rude" in world.open(league.url).text, league.matches("Ada")) == (False, [])
    sign_up = world.signed_in("Ada").open(league.organise().link("/join/"))
    assert "You were removed" in sign_up.press("Join").error

    league.member_page("Ada").press("Take them back")
    league.member_page("Ben").press("they sit out")
    assert heard(world) == {
        ("ada", "You are back in the league"),
        ("ben", "You sit out the next season"),
    }
    league.play_out()
    league.organise("/divisions").press("Yes, start")
    assert set(league.points) == {"Ada", "Cy", "Dee"}


def test_whoever_left_is_missed_by_all_and_cannot_be_put_back_unasked(world, league):
    league.own_page("Ada").press("Yes, leave")
    assert heard(world) == {(name, "Ada has left") for name in ("org", "ben", "cy", "dee")}
    refused = league.member_page("Ada").press("Send the invitation", act="take-back")
    assert "must say yes themselves" in refused.error


def test_a_days_answers_reach_the_organiser_in_one_mail(world, league):
    league.invite("Eve")
    world.open(invited(league, f"Flo <{address('Flo')}>").link("Answer")).press("Not this time")
    league.own_page("Ben").press("sit it out")
    assert league_mail(world) == []
    world.skip(days=1)
    (mail,) = league_mail(world)
    assert "Will play: Eve * Will sit out the next season: Ben * Said no: Flo" in mail.words


def test_the_organiser_hears_each_substitutes_answer_and_can_withdraw_the_request(world, league):
    for name in ("Eve", "Flo", "Gus", "Hal"):
        league.member_page("Ada").press("Ask the sub", address=address(name), reason="Ill")
    links = {mail.recipient: mail.link("Answer") for mail in league_mail(world)}
    world.open(links[address("Eve")]).press("Not this time")
    league.member_page("Flo").press("Yes, withdraw")
    assert heard(world) == {("org", "Eve said no"), ("flo", "No substitute is needed any more")}
    assert world.open(links[address("Flo")]).status == 410
    world.open(links[address("Gus")]).press("Yes")
    assert heard(world) == {
        ("org", "Gus said yes"),
        ("hal", "No substitute is needed any more"),
        *((name, "A ruling") for name in ("ada", "ben", "cy", "dee", "gus")),
    }


def test_the_slow_are_nudged_once_a_day_but_not_those_who_are_away(world):
    league = League(world, 2, "rival-kings", clock="30d")
    world.send()
    world.signed_in("Ben").open("/away").press("Book", days=5)
    world.wait(days=2)
    page = league.organise()
    assert "Slow to move 1 Ada Nudge" in page.text
    page = page.press("Nudge them all")
    (mail,) = league_mail(world)
    assert (mail.recipient, bool(world.open(mail.seat_link).moves)) == (address("Ada"), True)
    assert "Nobody was nudged" in page.press("Nudge them all").text


def test_a_move_between_divisions_is_on_record_and_explained(world):
    league = League(world, 6, division=3, up_and_down=1)
    league.play_out()
    page = league.organise("/divisions")
    assert "Division 1 3 people Ada Ben Dee promoted" in page.text
    page = page.press("Move them", reason="New job")
    assert "too few for a table" in page.press("Move them", reason="Too").error
    assert "Org moved Ada to Division 2 for the next season" in world.open(league.url).text
    page.press("Yes, start")
    assert [set(names) for names in league.divisions] == [
        {"Ben", "Dee"},
        {"Ada", "Cy", "Eve", "Flo"},
    ]
    mails = {mail.recipient: mail.words for mail in league_mail(world) if mail.kind == "season"}
    assert "The organiser has chosen your division" in mails[address("Ada")]
    assert "Relegated: Cy * Placed here by the organiser: Ada" in mails[address("Eve")]


def test_a_second_organiser_must_accept_can_be_removed_and_can_take_over(world, league):
    def is_in(name):
        return world.signed_in(name).open(f"{league.url}/organise").status == 200

    def ask(name):
        league.organise().press("Ask them", address=address(name))
        return next(m.link("Answer") for m in league_mail(world) if m.recipient == address(name))

    mistyped, question = ask("Tow"), ask("Two")
    assert (is_in("Two"), world.open(mistyped).status) == (False, 410)
    world.open(question).press("Yes")
    own = world.signed_in("Two").open(f"{league.url}/organise")
    assert "Only the first" in own.press("Yes, stop", act="remove-organiser").error
    league.organise().press("Yes, remove")
    assert (is_in("Two"), world.open(question).status) == (False, 410)

    world.open(ask("Ada")).press("Yes")
    league.organise().press("Yes, stop")
    assert (is_in("Org"), is_in("Ada")) == (False, True)
    assert ("ben", "Ada now runs the league") in heard(world)


def test_the_members_hear_when_the_only_organiser_deletes_their_account(world, league):
    world.signed_in("Org").open("/settings/delete").press("Yes")
    told = {name for name, news in heard(world) if news == "The league has no organiser"}
    assert told == {"ada", "ben", "cy", "dee"}


def test_closing_a_league_is_mailed(world, league):
    league.organise().press("Yes, close")
    assert heard(world) == {(name, "The league is closed") for name in ("ada", "ben", "cy", "dee")}


def test_namesakes_are_told_apart_in_tables_and_mail(world):
    world.signed_in("Ben").open("/settings").press("Save", name="Ada")
    league = League(world, 2, "rival-kings")
    assert set(league.points) == {"Ada (1)", "Ada (2)"}
    assert "so you are Ada (2)" in world.mail("Ben", "season").words
    assert "Ada (1)" in world.mail("Ben", "turn").words


@pytest.mark.parametrize("language", ["en", "de"])
def test_the_members_download_as_a_roster_that_reads_back_in(make_world, language):
    world = make_world(language=language)
    names = {"Ada": "=1+1", "Ben": 'Zoë; "Z", Lee'}
    for person, name in names.items():
        world.signed_in(person)
        world.change_player(person, name=name, language="de", zone="Europe/Vienna")
    league = League(world, 4, division=2)
    world.change_player("Org", language=language)
    world.signed_in("Eve").open(league.organise().link("/join/")).press("Join")
    content = league.organise("/members").follow("Download").response.data
    roster = examine_roster(content)
    assert [(one.name, one.address, one.division) for one in roster.people] == [
        (names.get(name, name), address(name), division)
        for name, division in (("Ada", "1"), ("Ben", "1"), ("Cy", "2"), ("Dee", "2"))
    ]
    assert (roster.people[0].language, roster.people[0].zone) == ("de", "Europe/Vienna")
    assert (roster.bad_rows, "Eve" in roster.remarks[0]) == ([], True)
    assert address("Eve").encode() not in content


@on_both_databases
def test_an_organiser_sees_neither_a_members_old_address_nor_their_new_one(world, league):
    assert address("Ada") in league.organise("/members").text
    world.signed_in("Ada").open("/settings").press("Save", address=address("New"))
    link = next(m for m in league_mail(world) if m.recipient == address("New")).links("address")[0]
    world.open(link).press("")
    page = league.organise("/members")
    shown = page.text + page.follow("Download").response.text
    assert (address("Ada") in shown, address("New") in shown) == (False, False)


def test_a_request_to_a_substitute_is_for_one_place_and_ends_with_the_season(world, league):
    for name in ("Ada", "Ben"):
        page = league.member_page(name).press("Ask the sub", address=address("Eve"), reason="Ill")
    assert "another place" in page.error
    league.play_out()
    assert ("eve", "No substitute is needed any more") in heard(world)
    assert address("Eve") not in league.organise("/members").text
