from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.databases import on_both_databases
from tests.support.world import World, address


def test_opening_a_move_link_changes_nothing_and_its_one_button_moves(world):
    match = world.start("Ada", "Ben")
    mail, before = world.mail("Ada"), match.summary
    for link in mail.text_links:
        world.browser().client.head(link)
        assert world.open(link).status == 200
    page = world.open(mail.links("m")[0])
    assert match.summary == before
    assert len(page.soup.find_all("button")) == 1
    landed = page.press()
    assert landed.url.startswith(mail.seat_link)
    assert landed.heading == "Done: waiting for Ben"
    assert match.awaited == ["Ben"]


def test_a_sealed_card_can_be_changed_by_another_link_and_others_see_only_that_it_is_sealed(world):
    match = world.start("Ada", "Ben")
    links, watch = world.mail("Ada").links("m"), world.mail("Ada").links("watch")[0]
    seen = []
    for link in (links[0], links[-1]):
        page = world.open(link)
        assert f"Your secret choice is “{page.heading}”" in page.press().text
        seen.append((match.page("Ben").markup, world.open(watch).markup))
    assert seen[0] == seen[1]
    assert "Ada has chosen" in match.page("Ben").text


@on_both_databases
def test_a_double_click_makes_one_move(world):
    match = world.start("Ada", "bot")
    match.move("Ada")
    (mail,) = world.wait(minutes=10)
    step, link = match.step, mail.links("m")[0]
    with ThreadPoolExecutor(4) as pool:
        pages = list(pool.map(lambda _n: world.browser().post(link), range(4)))
    assert {page.url.partition("?")[2] for page in pages} == {f"moved={step}"}
    with match.read() as context:
        assert [entry.via for entry in context.log()].count("link") == 1


def test_an_old_link_says_what_has_happened_and_shows_the_board_as_it_is(world):
    match = world.start("Ada", "Ben")
    links = world.mail("Ada").links("m")
    link = links[-1]
    match.seal_all()
    step = match.step
    for page in (world.open(link), world.browser().post(link)):
        assert "What has happened since The cards were revealed" in page.text
        assert page.soup.svg == match.page("Ada").soup.svg
    assert match.step == step
    assert "already made that move" in world.open(links[0]).text
    assert "already made that move" not in world.open(link).text


@pytest.mark.parametrize(
    "spoil",
    [
        lambda link: link[:-5],
        lambda link: link + "a",
        lambda link: link + "é",
        lambda link: link.replace(".play.", ".pass."),
        lambda link: link.replace("/m/", "/s/"),
        lambda link: link.replace("/m/1-1-", "/m/1-2-"),
        lambda link: link.partition("/m/")[0] + "/m/",
    ],
)
def test_a_spoilt_link_gets_a_clear_page_and_changes_nothing(world, spoil):
    match = world.start("Ada", "Ben")
    link = spoil(world.mail("Ada").links("m")[0])
    for page in (world.open(link), world.browser().post(link)):
        assert page.status == 404
        assert "from the mail" in page.text or "from a mail" in page.text
    assert len(match.awaited) == 2


@on_both_databases
def test_a_link_from_another_site_opens_nothing_even_with_the_same_secret(make_world, tmp_path):
    ours = make_world(PBEM_SECRET="shared")
    theirs = World(tmp_path / "theirs", ours.smtp, seed=2, PBEM_SECRET="shared")
    ours.start("Ada", "Ben")
    theirs.start("Ada", "Ben")
    assert ours.open(theirs.mail("Ada").seat_link).status == 404


def test_an_illegal_or_unreadable_move_is_explained(world):
    match = world.start("Ada", "Ben")
    link = world.mail("Ada").seat_link
    for move, why in (("done", "First choose a character"), ("<dance>", "“<dance>” is not a move")):
        page = world.browser().post(link, {"step": 2, "move": move})
        assert page.status == 422
        assert why in page.error
        assert page.moves
    assert len(match.awaited) == 2


def test_a_move_link_makes_no_other_move(world):
    match = world.start("Ada", "Ben")
    first, *_others, last = match.page("Ada").moves
    assert first != last
    assert world.browser().post(world.mail("Ada").links("m")[0], {"move": last}).status == 422


def test_a_link_never_opens_the_account_or_shows_an_address(world):
    world.start("Ada", "Ben")
    browser = world.browser()
    page = browser.open(world.mail("Ada").links("m")[0]).press()
    assert address("Ada") not in page.response.text
    assert address("Ben") not in page.response.text
    assert browser.open("/settings").heading == "Sign in"


def test_a_spectator_sees_no_hand_and_gets_the_record_only_at_the_end(world):
    match = world.start("Ada", "Ben")
    watch = world.mail("Ada").links("watch")[0]
    page = world.open(watch)
    assert "Your hand" not in page.text
    assert "dealt" not in page.text
    assert "/s/" not in page.response.text
    for url in (watch, world.mail("Ada").seat_link):
        assert world.open(f"{url}/record").status == 422
    assert world.open(f"/watch/{match.id}").status == 404
    match.page("Ada").follow("Resign").press()
    assert world.open(watch).follow("Download the record").response.json == match.record


def test_tapping_the_board_leads_to_a_confirmation(world):
    match = world.start("Ada", "Ben")
    page = world.open(match.page("Ada").soup.select_one(".board a")["href"])
    assert len(match.awaited) == 2
    assert page.press("Make this move").heading == "Done: waiting for Ben"
