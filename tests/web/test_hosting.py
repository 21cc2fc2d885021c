"""What a host can say and do before the start, and whom they are spared."""

import pytest

from tests.support.databases import on_both_databases
from tests.support.world import BASE_URL, address

NOTE = "Revenge for <b>Friday</b>?"


def form_of(world, name):
    return world.signed_in(name).open("/matches/new")


def again(page):
    return page.browser.open(page.url)


def mute(world, name, other):
    match = world.start(name, other)
    match.page(name).press(f"Mute {other}")
    return match


def test_the_hosts_note_is_on_the_invitation_as_text_and_is_erased_with_them(world):
    secret = BASE_URL + world.start("Ada", "bot").seat_url("Ada")
    form = form_of(world, "Ada")
    refused = form.press("Invite", friends=address("Ben"), note="x" * 201)
    assert ("200 characters" in refused.error, refused.value("note")) == (True, "x" * 201)
    form.press("Invite", friends=address("Ben"), note=f"{NOTE} {secret}")
    mail = world.mail("Ben")
    page = world.open(mail.link("Answer"))
    assert page.soup.blockquote.text == f"“{NOTE} …”"
    assert (f"“{NOTE} …”" in mail.soup.get_text(), len(mail.pictures)) == (True, 1)
    assert NOTE in form.browser.open("/settings/data").response.text
    form.browser.open("/settings/delete").press("Yes")
    assert "Revenge" not in str(world.dump())


def test_an_organisers_note_is_on_their_invitations_and_the_sign_up_page(world):
    form = world.signed_in("Org").open("/leagues/new")
    page = form.press("preview", name="Club", roster=address("Ben"), note=NOTE).press("Create")
    mail = world.mail("Ben")
    assert NOTE in mail.words
    page.press("Ask them", address=address("Two"))
    assert again(page).value("note") == NOTE
    page.press("Save my note", note="Do come")
    for url in (mail.link("Answer"), page.link("/join/")):
        assert world.open(url).soup.blockquote.text == "“Do come”"
    mute(world, "Ben", "Org")
    for url in (mail.link("Answer"), page.link("/join/")):
        assert world.signed_in("Ben").open(url).soup.blockquote is None


@on_both_databases
def test_someone_who_is_muted_finds_no_table_and_no_name(world):
    for name in ("Ben", "Cy"):
        world.start("Ada", name)
        world.signed_in(name).open("/tables").press("Mail me new")
    lobby = form_of(world, "Ada").press("Invite", free=2)
    world.skip()
    link, listed = world.mail("Ben", "tables").links("t")[0], world.signed_in("Ben").open("/tables")
    picking, ada = form_of(world, "Ben"), world.player("Ada").id
    mute(world, "Ada", "Ben")
    answers = [world.open(link), listed.press("Take a seat")]
    assert all("This table is no longer open." in page.text for page in answers)
    assert "Nobody is looking" in again(listed).text
    assert "no longer be invited by name" in picking.press("Invite", known=ada).error
    assert [len(form_of(world, n).soup.select("[name=known]")) for n in ("Ben", "Cy")] == [0, 1]
    world.signed_in("Cy").open("/tables").press("Take a seat")
    assert ("Cy ready" in again(lobby).text, "Ben ready" in again(lobby).text) == (True, False)


def test_someone_who_is_muted_sends_neither_a_rematch_nor_a_note(world):
    result = mute(world, "Ada", "Ben").page("Ben").follow("Resign").press()
    world.send()
    result.press("rematch")
    assert [mail for mail in world.send() if mail.recipient == address("Ada")] == []
    form_of(world, "Ben").press("Invite", friends=address("Ada"), note=NOTE)
    mail = world.mail("Ada", "invitation")
    assert "Revenge" not in mail.words + world.open(mail.link("Answer")).text


@on_both_databases
def test_a_host_frees_a_seat_and_its_player_is_told_and_stays_away(world):
    lobby = form_of(world, "Ada").press("Invite", free=2)
    tables = world.signed_in("Ben").open("/tables")
    tables.press("Take a seat")
    with_ben = again(lobby)
    assert "Ben ready" not in with_ben.press("Free this seat").text
    assert "You have no seat in this match now." in world.mail("Ben").words
    assert "no longer open" in tables.press("Take a seat", form_id="another").error
    world.signed_in("Cy").open("/tables").press("Take a seat")
    stale = with_ben.press("Free this seat", form_id="another")
    assert ("has changed meanwhile" in stale.error, "Cy ready" in stale.text) == (True, True)
    assert "has changed" in stale.press("Free this seat", seat=1, generation=0).error


def test_an_old_page_does_not_act_on_a_seats_new_guest(world):
    lobby = form_of(world, "Ada").press("Invite", friends=f"{address('Ben')}, {address('Cy')}")
    lobby.press("Invite them instead", friend=address("Dee"))
    stale = lobby.press("Let a bot play")
    assert ("has changed meanwhile" in stale.error, "Dee invited" in stale.text) == (True, True)


def test_a_guest_who_has_no_seat_yet_is_led_from_the_lobby_to_their_invitation(world):
    lobby = form_of(world, "Ada").press("Invite", friends=address("Ben"))
    page = world.signed_in("Ben").open(lobby.url)
    assert "your seat" not in page.text
    assert page.follow("Answer the invitation").press("Yes").heading == "It’s your turn"


def test_a_host_asks_once_more_after_a_no_and_hears_the_second_answer(world):
    lobby = form_of(world, "Ada").press("Invite", friends=address("Ben"))
    first = world.mail("Ben")
    world.open(first.link("Answer")).press("Not this time")
    world.send()
    asking = again(lobby)
    assert asking.heading == "Ben can’t play"
    asking.press("Ask once more")
    (second,) = world.send()
    assert (second.kind, world.open(first.link("Answer")).status) == ("invitation", 200)
    world.open(second.link("Answer")).press("Not this time")
    assert [mail.kind for mail in world.send()] == ["declined"]
    assert "Ask once more" not in again(lobby).text
    assert "only once" in asking.press("Ask once more", form_id="another").error


@pytest.mark.parametrize(("words", "days"), [("550 5.1.1 Unknown", 0), ("552 5.2.2 Full", 1)])
def test_a_host_hears_once_that_a_guest_cannot_be_mailed(world, smtp, words, days):
    smtp.refusals[address("Ben")] = words
    lobby = form_of(world, "Ada").press("Invite", friends=f"{address('Ben')}, {address('Cy')}")
    sent = world.send()
    assert ("reach" in again(lobby).text) == (not days)  # One refusal may pass.
    sent += [*world.wait(days=days), *world.send()]
    assert [m.subject for m in sent if m.recipient == address("Ada")] == [
        "Our mail doesn’t reach Ben: Rival Kings"
    ]
    assert "Ben can’t be reached by mail" in again(lobby).text
    assert "Waiting for you 1" in lobby.browser.open("/").text
    assert "reach" not in world.open(world.mail("Cy").link("Answer")).press("Yes").text
    assert [m for m in world.wait(days=2) if m.recipient == address("Ada")] == []
