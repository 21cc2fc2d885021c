"""A page says that something is done, saved or sent only if it is."""

import pytest

from tests.support.league import League
from tests.support.world import address

pytestmark = pytest.mark.usefixtures("without_pictures")


def said(page):
    """The status, and what the page says of the form."""
    notes = page.soup.select("main > .notice[role]")
    return page.status, " ".join(note.get_text() for note in notes)


def test_a_second_gift_for_one_turn_is_refused(world):
    match = world.start("Ada", "Ben")
    world.send()
    first, second = match.page("Ada"), match.page("Ada")
    assert said(first.press("a day")) == (200, "You have given a day.")
    deadline, refused = match.deadline("Ben"), second.press("a day")
    assert (refused.status, refused.error.startswith("No time was given.")) == (422, True)
    assert match.deadline("Ben") == deadline


def test_a_gift_from_someone_who_has_resigned_is_refused(world):
    match = world.start("Ada", "Ben", "Cy")
    earlier = match.page("Ada")
    match.page("Ada").follow("Resign").press()
    assert earlier.press("Give Ben a day").error.startswith("No time was given.")


def test_table_talk_is_promised_for_a_turn_only_if_one_will_come(world):
    match = world.start("Ada", "Ben", "bot")

    def talk():
        return said(match.page("Ada").press("Say it", text="Well played"))[1]

    assert talk() == "The others will get your message with their next turn."
    match.page("Ben").follow("Resign").press()
    assert talk() == "Your message is in the table talk, but nobody else has a turn to come."
    match.page("Ada").follow("Resign").press()
    world.send()
    assert talk() == "We have passed your message on."
    assert [(mail.recipient, mail.kind) for mail in world.send()] == [(address("Ben"), "talk")]
    world.choose_mail("Ben", "none")
    assert talk() == "Your message is in the table talk, but nobody else has a turn to come."


def test_nobody_can_mute_themselves(world):
    match = world.start("Ada", "Ben")
    assert match.page("Ada").press("Mute", mute=match.seat("Ada")["seat"]).status == 400


def test_quiet_hours_without_their_tick_are_not_called_saved(world):
    settings = world.signed_in("Ada").open("/settings")
    unticked = settings.press("Save", quiet_from=23, part="quiet", whole=[])
    assert (unticked.status, "please also tick" in unticked.error) == (422, True)
    assert (unticked.value("quiet_from"), world.player("Ada").quiet_from) == ("23", None)

    ticked = unticked.press("Save", quiet="on")
    assert (said(ticked), world.player("Ada").quiet_from) == ((200, "Saved."), 23)
    assert said(ticked.press("Save", quiet=[])) == (200, "Saved.")
    assert world.player("Ada").quiet_from is None
    assert said(settings.press("Save", quiet_from=23, name="Adele")) == (200, "Saved.")


def test_mail_is_not_said_to_start_again_if_it_is_not_stopped(world):
    browser = world.signed_in("Ada")
    world.change_player("Ada", mail_trouble="bad_address")
    first, second = browser.open("/settings"), browser.open("/settings")
    assert "We are mailing you again" in said(first.press("there again"))[1]
    assert said(second.press("there again")) == (
        422,
        "Your mail is no longer stopped, so nothing was changed.",
    )


def test_a_vacation_that_is_over_cannot_be_ended(world):
    booked = world.signed_in("Ada").open("/away").press("Book", days=2)
    world.skip(days=3)
    assert said(booked.press("I’m back")) == (
        422,
        "That vacation is already over, or was cancelled.",
    )


def test_bots_are_not_said_to_take_seats_that_are_gone(world):
    host = world.signed_in("Ada")
    lobby = host.open("/matches/new").press("Invite", friends=address("Ben"), free=2)
    for name in ("Cy", "Dee"):
        world.signed_in(name).open("/tables").press("Take a seat")
    assert said(lobby.press("fill them")) == (422, "No seat is free any more.")


def test_a_host_who_types_their_own_address_is_promised_no_invitation(world):
    form, friends = world.signed_in("Ada").open("/matches/new"), map(address, ("Ben", "Cy"))
    lobby = form.press("Invite", friends=", ".join(friends), arranges="on")
    assert said(lobby.press("Invite", friend=address("Ada"))) == (200, "You have taken the seat.")


def test_a_message_that_would_reach_no_member_is_refused_and_kept(world):
    league = League(world, 2)
    world.choose_mail("Ada", "none")
    assert said(league.organise().press("Send", text="Hello"))[1] == "Your message is on its way."
    world.choose_mail("Ben", "none")
    refused = league.organise().press("Send", text="Anyone?")
    assert (refused.status, "nothing was sent" in refused.error) == (422, True)
    assert refused.value("text") == "Anyone?"
