import pytest

from tests.support.commands import pbem
from tests.support.databases import on_both_databases
from tests.support.world import address


@on_both_databases
def test_voiding_kills_old_links_and_other_devices_and_mails_the_turn_again(world):
    match = world.start("Ada", "Ben")
    old, deadline = world.mail("Ada", "turn"), match.deadline("Ada")
    phone, laptop = world.sign_in("Ada"), world.sign_in("Ada")
    world.skip(hours=1)
    assert laptop.open("/settings").press("Switch off").heading == "Settings"
    assert phone.open("/settings").heading == "Sign in"
    assert {world.open(link).status for link in (old.seat_link, *old.links("m"))} == {410}
    assert world.open(world.mail("Ada").seat_link).heading == "It’s your turn"
    assert world.open(world.mail("Ben").seat_link).status == 200
    assert match.deadline("Ada") == deadline


@on_both_databases
def test_a_new_address_counts_once_it_is_confirmed(world):
    match = world.start("Ada", "Ben")
    old = world.mail("Ada").seat_link
    world.sign_in("Ada").open("/settings").press("Save", address=address("new"))
    page = world.open(world.mail("new").links("address")[0])
    assert match.seat("Ada")["address"] == address("Ada")
    page.press()
    assert match.seat("Ada")["address"] == address("new")
    assert world.open(old).status == 410
    assert world.mail("new").kind == "turn"


@on_both_databases
def test_the_address_of_another_account_cannot_be_taken(world):
    world.sign_in("Ben")
    world.sign_in("Ada").open("/settings").press("Save", address=address("Ben"))
    assert "Another account" in world.open(world.mail("Ben").links("address")[0]).press().text


@pytest.mark.parametrize("delivery", ["each_turn", "digest"])
@pytest.mark.parametrize("how", ["voiding", "a new address", "a new secret"])
def test_a_clock_stands_while_its_player_has_no_working_link(
    make_world, monkeypatch, how, delivery
):
    world = make_world()
    world.choose_mail("Ada", delivery, hour="10")
    match = world.start("Ada", "bot", clock="3d")
    world.wait(hours=1)
    world.wait(hours=12)
    left = match.deadline("Ada") - world.now
    world.smtp.stop()
    monkeypatch.setattr("pbem.cli.players.command_site", lambda: world.site)
    monkeypatch.setattr("pbem.cli.upkeep.existing_site", lambda: world.site)
    if how == "voiding":
        world.signed_in("Ada").open("/settings").press("Switch off")
    elif how == "a new address":
        pbem("player", "address", address("Ada"), address("New"))
    else:
        pbem("adopt-secret", "--yes")
    world.wait(days=5)
    assert (match.deadline("Ada"), match.seat("Ada")["misses"]) == (None, 0)
    world.smtp.start()
    (mail,) = world.wait(minutes=15)
    assert (world.open(mail.seat_link).status, match.deadline("Ada")) == (200, world.now + left)


def test_a_mail_whose_links_are_voided_on_its_way_starts_no_clock(world):
    match, settings = world.start("Ada", "bot"), world.signed_in("Ada").open("/settings")

    def void_and_refuse_the_next(_raw):
        settings.press("Switch off")
        world.smtp.refuse_all("RCPT", "450 Later")

    world.smtp.forward = void_and_refuse_the_next
    assert (len(world.send()), match.deadline("Ada")) == (1, None)
