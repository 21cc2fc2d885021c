from tests.support.databases import on_both_databases
from tests.support.world import address


@on_both_databases
def test_voiding_kills_old_links_and_other_devices_and_mails_the_turn_again(world):
    match = world.start("Ada", "Ben")
    old, deadline = world.mail("Ada", "turn"), match.deadline("Ada")
    phone, laptop = world.sign_in("Ada"), world.sign_in("Ada")
    world.skip(hours=1)
    assert laptop.open("/settings").press("switch off").heading == "Settings"
    assert phone.open("/settings").heading == "Sign in"
    assert {world.open(link).status for link in (old.seat_link, *old.links("m"))} == {410}
    assert world.open(world.mail("Ada").seat_link).heading == "It’s your turn"
    assert world.open(world.mail("Ben").seat_link).status == 200
    assert match.deadline("Ada") == deadline


@on_both_databases
def test_a_new_address_counts_once_it_is_confirmed(world):
    match = world.start("Ada", "Ben")
    old = world.mail("Ada").seat_link
    world.sign_in("Ada").open("/settings").press("confirm it", address=address("new"))
    page = world.open(world.mail("new").links("address")[0])
    assert match.seat("Ada")["address"] == address("Ada")
    page.press()
    assert match.seat("Ada")["address"] == address("new")
    assert world.open(old).status == 410
    assert world.mail("new").kind == "turn"


@on_both_databases
def test_the_address_of_another_account_cannot_be_taken(world):
    world.sign_in("Ben")
    world.sign_in("Ada").open("/settings").press("confirm it", address=address("Ben"))
    assert "Another account" in world.open(world.mail("Ben").links("address")[0]).press().text
