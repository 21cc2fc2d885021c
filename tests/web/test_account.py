import pytest

from tests.support.databases import on_both_databases
from tests.support.world import address


def ask_for_link(world, name):
    return world.browser().open("/sign-in").press(address=address(name))


@on_both_databases
def test_a_sign_in_link_survives_scanners_and_works_once(world):
    ask_for_link(world, "Ada")
    (link,) = world.mail("Ada", "sign-in").links("in")
    world.open(link)
    world.browser().post(link)
    page = world.open(link).press().press("Continue", name="Ada", zone="Europe/Berlin")
    assert page.heading == "My matches"
    assert "already been used" in world.open(link).text


def test_a_sign_in_link_expires(world):
    ask_for_link(world, "Ada")
    page = world.open(world.mail("Ada").links("in")[0])
    world.skip(minutes=31)
    assert "expired" in page.press().text


def test_signing_in_leads_back_to_where_you_were_going(world):
    world.sign_in("Ada")
    browser = world.browser()
    browser.open("/settings").press(address="ADA@example.org ")
    assert browser.open(world.mail("Ada").links("in")[0]).press().heading == "Settings"


def test_by_invitation_only_known_people_and_the_operator_get_a_link(make_world):
    world = make_world(PBEM_SIGNUP="invitation", PBEM_OPERATOR=address("Op"))
    world.start("Ada", "bot")
    world.send()
    pages = [
        ask_for_link(world, name).text.replace(address(name), "") for name in ("Ada", "Op", "Eve")
    ]
    assert len(set(pages)) == 1
    assert [mail.recipient for mail in world.send()] == [address("Ada"), address("Op")]


@on_both_databases
def test_sign_in_mails_are_limited_by_inbox_and_by_sender(world):
    statuses = [ask_for_link(world, f"ada+{n}").status for n in range(6)]
    assert statuses == [200] * 5 + [429]
    world.skip(hours=1)
    statuses = [ask_for_link(world, f"person{n}").status for n in range(61)]
    assert statuses == [200] * 60 + [429]


def test_a_mistake_in_a_form_keeps_what_was_typed(world):
    page = world.open("/sign-in").press(address="ada@example")
    assert (page.status, page.value("address")) == (422, "ada@example")
    page = world.sign_in("Ada").open("/settings").press("Save", name="A" * 61, zone="Asia/Tokyo")
    assert "at most 60" in page.error
    assert (page.value("name"), page.value("zone")) == ("A" * 61, "Asia/Tokyo")


def test_the_home_page_lists_the_most_urgent_first(world):
    world.start("Ada", "Ben", clock="1h").move("Ada")
    world.start("Ada", "Cy", clock="3d")
    world.start("Ada", "Dee", clock="1d")
    home = world.sign_in("Ada").open("/")
    titles = [title.get_text().split()[3] for title in home.soup.select(".tile a")]
    assert titles == ["Dee", "Cy", "Ben"]
    assert home.follow("with Dee").heading == "It’s your turn"


@pytest.mark.parametrize("button", ["Save", "Switch off"])
def test_each_button_of_the_settings_saves_all_that_was_typed(world, button):
    typed = {"name": "Adele", "delivery": "digest", "quiet": "on", "listed": [], "tables": "on"}
    page = world.signed_in("Ada").open("/settings")
    refused = page.press(button, **typed, address="adele@")
    assert (refused.status, world.player("Ada").name) == (422, "Ada")
    saved = refused.press(button, address=address("Adele"))
    ada = world.player("Ada")
    assert (ada.name, ada.delivery, ada.quiet_from, ada.unlisted) == ("Adele", "digest", 22, True)
    assert (bool(ada.tables_told_at), saved.heading) == (True, "Settings")
    assert world.open(world.mail("Adele").links("address")[0]).status == 200


def test_a_post_that_names_one_part_of_the_settings_leaves_the_others(world):
    page = world.signed_in("Ada").open("/settings").press("Save", quiet="on", tables="on")
    page.browser.post(page.url, {"csrf": page.value("csrf"), "part": "mail", "delivery": "none"})
    ada = world.player("Ada")
    assert (ada.delivery, ada.quiet_from, bool(ada.tables_told_at)) == ("none", 22, True)
