import re

import pytest

from tests.support.world import Match, address

pytestmark = pytest.mark.usefixtures("without_pictures")


@pytest.fixture
def host(world):
    return world.sign_in("Ada", zone="Europe/Berlin")


def invite(host, *names, **fields):
    friends = ", ".join(map(address, names))
    return host.open("/matches/new").press("Invite", **{"friends": friends, **fields})


def invitation(world, name):
    return world.open(world.mail(name, "invitation").link("Answer"))


def test_the_match_begins_when_the_last_guest_accepts(world, host):
    invite(host, "Ben", "Cy", bots="1", clock="1d")
    mail = world.mail("Ben")
    assert mail.subject == "Ada invites you to play Rival Kings"
    assert "Score the most points" in mail.words
    assert "weeks" in mail.words
    page = invitation(world, "Ben")
    assert page.value("zone") == "Europe/Berlin"
    waiting = page.press("Yes", name="Benno", zone="Asia/Tokyo")
    assert waiting.heading == "Waiting for everyone to accept"
    assert "@" not in waiting.text
    assert invitation(world, "Cy").press("Yes").heading == "It’s your turn"
    assert "by Tuesday 5 January at 18:00." in world.mail("Ben", "turn").words
    assert "Benno" in world.mail("Ada", "turn").subject


def test_against_bots_the_match_begins_at_once(host):
    assert invite(host, bots="2").heading == "It’s your turn"


@pytest.mark.parametrize(
    ("friends", "why"),
    [
        ("ben@example.org, cy@example", "“cy@example” is not an email address"),
        ("", "for 2 to 4 players"),
        ("a@example.org b@example.org c@example.org d@example.org", "that makes 5"),
    ],
)
def test_a_mistake_invites_nobody_and_keeps_the_form(world, host, friends, why):
    page = invite(host, friends=friends, clock="7d")
    assert why in page.error
    assert page.value("friends") == friends
    assert page.value("clock") == "7d"
    assert world.send() == []


def test_an_invitation_neither_reveals_nor_renames_an_account(world, host):
    world.sign_in("Ben").open("/settings").press("Save", name="Incognito")
    lobby = invite(host, "Ben")
    assert "Incognito" not in lobby.text
    invitation(world, "Ben").press("Yes", name="Renamed")
    assert "Incognito" in host.open(lobby.url).text


def test_the_host_can_remind_once(world, host):
    lobby = invite(host, "Ben")
    world.send()
    assert "Remind" not in [button.get_text() for button in lobby.press("Remind").soup("button")]
    assert "only once" in lobby.press("Remind", form_id="another").error
    assert [mail.subject[:9] for mail in world.send()] == ["Reminder:"]


def test_replacing_a_guest_voids_their_link(world, host):
    lobby = invite(host, "Ben")
    bens_page = invitation(world, "Ben")
    lobby.press("Invite", friend=address("Cy"))
    assert "no longer yours" in bens_page.press("Yes").text
    assert invitation(world, "Cy").press("Yes").heading == "It’s your turn"


def test_after_a_no_the_host_is_told_and_can_seat_a_bot(world, host):
    invite(host, "Ben")
    invitation(world, "Ben").press("Not this time")
    lobby = host.open(world.mail("Ada", "declined").link("Fill the seat"))
    assert lobby.press("Let a bot play").heading == "It’s your turn"


def test_cancelling_tells_the_guests(world, host):
    lobby = invite(host, "Ben", "Cy")
    invitation(world, "Ben").press("Yes")
    lobby.press("call it off")
    told = [(mail.kind, mail.recipient) for mail in world.send()]
    assert told == [("cancelled", address("Ben")), ("cancelled", address("Cy"))]
    assert invitation(world, "Cy").heading == "This match was called off"


def test_only_the_host_arranges_the_table(world, host):
    lobby = invite(host, "Ben", "Cy")
    ben = world.sign_in("Ben")
    csrf = ben.open("/settings").value("csrf")
    assert address("Cy") not in ben.open(lobby.url).text
    assert ben.post(lobby.url, {"csrf": csrf, "act": "cancel"}).status == 404
    assert world.sign_in("Eve").open(lobby.url).status == 404


def test_a_guest_can_refuse_all_further_invitations(world, host):
    invite(host, "Ben")
    world.open(world.mail("Ben").link("Never get")).press()
    assert "has asked not to get invitations" in invite(world.sign_in("Cy"), "Ben").error


def test_invitations_are_limited_by_inbox_and_by_host(host):
    assert [invite(host, f"b.en+{n}").status for n in range(6)] == [200] * 5 + [429]
    statuses = [invite(host, f"a{n}", f"b{n}", f"c{n}").status for n in range(19)]
    assert statuses == [200] * 18 + [429]


def test_a_rematch_invites_the_same_table_once(world):
    match = world.start("Ada", "Ben", clock="1d")
    result = match.page("Ada").follow("Resign").press()
    same_again = match.page("Ada")
    world.send()
    for page in (result, same_again):
        seats = re.findall(r"/s/[\w-]+", page.press("rematch").response.text)
        assert set(seats) == {match.seat_url("Ada")}
    (mail,) = world.send()
    assert (mail.kind, mail.recipient) == ("invitation", address("Ben"))
    world.open(mail.link("Answer")).press("Yes")
    assert sorted(Match(world, mail.message["X-PBEM-Match"]).awaited) == ["Ada", "Ben"]


def test_a_rematch_leaves_the_seat_of_one_who_refuses_to_the_host_and_can_be_asked_again(
    world, host
):
    world.sign_in("Ben").open("/settings").press("Save", invitations=[])
    match = world.start("Ada", "Ben")
    result = match.page("Ada").follow("Resign").press()
    result.press("rematch")
    host.open(world.mail("Ada", "declined").link("Fill the seat")).press("call it off")
    assert "Ask for a rematch" in match.page("Ada").text


def test_a_guest_can_give_up_the_seat_before_the_start(world, host):
    lobby = invite(host, "Ben", "Cy")
    invitation(world, "Ben").press("Yes").press("Give up your seat")
    assert "Ben said no" in host.open(lobby.url).text


def test_a_name_that_a_host_typed_stays_with_that_invitation(world, host):
    invite(host, friends=f"Grumpy <{address('Ben')}>")
    assert invitation(world, "Ben").value("name") == "Grumpy"
    invite(world.sign_in("Cy"), "Ben")
    assert invitation(world, "Ben").value("name") == "Ben"
