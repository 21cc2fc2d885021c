"""What the operator sees, and can do, while mail fails."""

import pytest

from tests.support.commands import pbem
from tests.support.databases import on_both_databases
from tests.support.world import address

pytestmark = pytest.mark.usefixtures("without_pictures")


@pytest.fixture
def world(make_world):
    return make_world(PBEM_OPERATOR=address("Op"))


def page(world):
    return world.signed_in("Op").open("/operator")


def test_a_throttle_comes_first_and_a_retry_sends_all_at_once(world):
    assert "Deadlines and mail are running" in page(world).text
    world.smtp.refuse_all("RCPT", "450 Mail send limit exceeded <b>")
    world.start("Ada", "Ben", "Cy")
    world.send()
    shown = page(world)
    headings = [heading.text for heading in shown.soup.select("h2")[:2]]
    assert headings == ["2 things need you", "Our mail server refuses our mail"]
    for fact in (
        "Since today at 09:00",
        "450 Mail send limit exceeded <b>",
        "Waiting for mail: Ada, Ben, Cy.",
    ):
        assert fact in shown.text
    assert "are running" not in shown.text
    world.smtp.accept_all()
    shown.press("Try again now")
    assert len(world.send()) == 3


@pytest.mark.parametrize("reply", ["550 5.1.1 Unknown", "450 4.2.0 Greylisted", "554 5.7.1 No"])
@on_both_databases
def test_a_refused_address_is_shown_and_a_retry_sends_each_waiting_turn(world, reply):
    world.smtp.refusals[address("Ada")] = reply
    for _match in range(3):
        world.start("Ada", "bot")
    world.send()
    shown = page(world)
    assert (address("Ada") in shown.soup.select_one(".alarm").text, reply in shown.text) == (
        True,
        True,
    )
    assert "are running" not in shown.text
    world.smtp.accept_all()
    shown.press("as working" if "5.1.1" in reply else "Try again")
    assert [mail.kind for mail in world.send()] == ["turn"] * 3
    assert "Deadlines and mail are running" in page(world).text


def test_the_operator_can_mark_an_address_as_dead(world):
    world.smtp.refusals[address("Ada")] = "550 Relaying denied"
    match = world.start("Ada", "Ben")
    world.send()
    assert match.deadline("Ada") is None
    page(world).press("Yes, stop their mail")
    assert match.deadline("Ada")
    world.smtp.accept_all()
    assert world.wait(hours=1) == []
    page(world).press("Mark the address as working")
    assert [mail.recipient for mail in world.send()] == [address("Ada")]


@pytest.mark.parametrize("reply", ["550 5.1.1 Unknown", "550 5.7.606 Blocked"])
@pytest.mark.parametrize("how", ["new address", "same address"])
def test_the_alarm_ends_when_the_address_is_mended(world, monkeypatch, reply, how):
    world.smtp.refusals[address("Ada")] = reply
    world.start("Ada", "bot")
    world.send()
    assert reply in page(world).text
    world.smtp.accept_all()
    if how == "new address":
        monkeypatch.setattr("pbem.cli.players.command_site", lambda: world.site)
        pbem("player", "address", address("Ada"), address("New"))
    elif world.player("Ada").mail_trouble:
        world.signed_in("Ada").open("/settings").press("Mail me there again")
    assert [mail.kind for mail in world.wait(minutes=1)] == ["turn"]
    assert "Deadlines and mail are running" in page(world).text


def test_an_operator_is_warned_before_changing_their_address(world):
    browser = world.signed_in("Op")
    assert "you lose it" not in world.signed_in("Ada").open("/settings").text
    settings = browser.open("/settings")
    assert "you lose it" in settings.text
    settings.press("Save", address=address("New"))
    assert "you lose it" in browser.open(world.mail("New").links("address")[0]).text


@on_both_databases
def test_a_link_by_command_signs_in_once_and_mails_nothing(world, monkeypatch):
    monkeypatch.setattr("pbem.cli.players.command_site", lambda: world.site)
    first, second = (pbem("player", "link", address("Op")).out.strip() for _time in range(2))
    for link in (first, second):
        assert world.open(link).press().browser.open("/operator").status == 200
    assert (world.open(first).status, world.send()) == (410, [])
    assert "no player has" in pbem("player", "link", address("Nobody")).err
