import pytest

from pbem.games import all_games
from pbem.matches.sweep import sweep_strong_bots
from tests.support.packages import NIM
from tests.support.world import BASE_URL, address


def test_the_first_mail(world):
    world.sign_in("Ada", zone="America/New_York")
    match = world.start("Ada", "Ben", "Cy")
    mail = world.mail("Ada")
    assert mail.subject in {
        f"Your turn 1: Rival Kings with {o} (Antares 92)" for o in ("Ben and Cy", "Cy and Ben")
    }
    assert (mail.kind, mail.message["X-PBEM-Match"]) == ("turn", match.id)
    assert mail.message["Date"].datetime == world.now
    for words in (mail.words, mail.soup.get_text()):
        assert "by Thursday 7 January at 04:00." in words
        assert "Score the most points" in words
        assert "don’t forward this mail" in words
        assert match.summary["seed_hash"] in words
    (picture,) = mail.pictures
    assert mail.soup.img["src"] == f"cid:{picture['Content-ID'].strip('<>')}"
    assert len(mail.links("m")) == len(match.page("Ada").moves)
    assert mail.links("watch")
    assert not any(address(other) in mail.text + mail.html for other in ("Ben", "Cy"))


def test_the_plain_text_is_playable_alone(world):
    world.start("Ada", "Ben")
    mail = world.mail("Ada")
    assert set(mail.text_links) == {a["href"] for a in mail.soup.find_all("a")}
    assert all(link.startswith(BASE_URL) and len(link) <= 72 for link in mail.text_links)
    assert "Your hand: " in mail.words
    assert "Left subject stack, 8 to go: " in mail.words


def test_a_later_mail_tells_the_news_and_does_not_explain_again(world):
    match = world.start("Ada", "bot")
    first = world.mail("Ada")
    match.move("Ada")
    (later,) = world.wait(minutes=10)
    assert later.subject.startswith("Your turn 2: ")
    assert "Since your last turn" in later.words
    assert "The cards were revealed" in later.words
    assert "Score the most points" not in later.words
    assert later.pictures[0]["Content-ID"] != first.pictures[0]["Content-ID"]


def test_after_a_move_on_the_site_no_mail_comes_unless_the_turn_is_left_for_ten_minutes(world):
    match = world.start("Ada", "bot")
    world.send()
    for _ in range(4):
        assert match.move("Ada").heading in ("It’s your turn", "Your turn is not finished")
        assert world.wait(minutes=9, seconds=59) == []
    assert [mail.kind for mail in world.wait(seconds=1)] == ["turn"]
    assert world.wait(hours=1) == []


def test_a_turn_that_someone_elses_move_opens_is_mailed_at_once(world):
    match = world.start("Ada", "Ben")
    match.play_until(lambda: match.step > 2 and len(match.awaited) == 1)
    (mover,) = match.awaited
    match.play_until(lambda: mover not in match.awaited)
    assert [(m.kind, m.recipient) for m in world.send()] == [("turn", address(match.awaited[0]))]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_who_hears_of_a_reveal(make_world, seed):
    world = make_world(seed=seed)
    match = world.start("Ada", "Ben", "Cy")
    world.send()
    for name in ("Ada", "Ben"):
        match.move(name)
    assert world.send() == []
    assert "The cards were revealed" in match.move("Cy").text
    mails = world.send()
    expected = {address(n): "turn" if n in match.awaited else "reveal" for n in ("Ada", "Ben")}
    assert {mail.recipient: mail.kind for mail in mails} == expected
    assert len(mails) == 2
    for mail in mails:
        assert "Order of acting" in mail.words
        assert mail.soup.img["alt"].count(" played the ") == 3


def test_a_call_to_a_turn_that_is_over_is_dropped(world):
    match = world.start("Ada", "Ben")
    match.move("Ada")
    assert [mail.recipient for mail in world.send()] == [address("Ben")]


@pytest.mark.parametrize(
    "name", ['<b>"Zoë" & Co</b>', "=?utf-8?q?x=0ABcc:_eve?=", "花子, %(who)s {{7}}"]
)
def test_a_name_stays_text(world, name):
    world.sign_in("Ben").open("/settings").press("Save", name=name)
    match = world.start("Ada", "Ben")
    to_ada, to_ben = world.mail("Ada"), world.mail("Ben")
    assert name in to_ada.subject.replace("\u2060", "")
    assert name in to_ada.soup.get_text()
    assert name in match.page("Ada").text
    assert "Bcc" not in to_ada.message
    assert "Bcc" not in to_ben.message
    assert [to.addr_spec for to in to_ben.message["To"].addresses] == [address("Ben")]


def test_a_turn_that_a_strong_bot_opens_is_mailed_at_once(make_world, packages):
    packages.install("nim_game", NIM)
    world = make_world()
    match = world.start("Ada", "bot:strong", game="nim")
    sweep_strong_bots(world.site)
    world.send()
    assert match.move("Ada").heading.startswith("Done: waiting for Bot")
    sweep_strong_bots(world.site)
    assert [mail.kind for mail in world.send()] == ["turn"]


def test_a_turn_that_a_late_plan_opens_is_mailed_at_once(make_world, packages):
    packages.install("nim_game", NIM)
    world = make_world()
    match = world.start("Ada", "Ben", game="nim")
    match.move(match.awaited[0])
    (first,) = match.awaited
    waiting = match.page("Ben" if first == "Ada" else "Ada")
    match.move(first)
    waiting.press("Save my plan", plan="take 1")
    assert [(m.kind, m.recipient) for m in world.send()] == [("turn", address(first))]


@pytest.mark.parametrize("key", all_games())
def test_a_mail_has_four_buttons_at_most_and_a_link_to_the_rest(world, without_pictures, key):
    match, shortened = world.start("Ada", "Ben", game=key), 0
    for _move in range(30):
        world.skip(minutes=10)
        mail = world.mail(name := match.awaited[0], "turn")
        buttons = mail.soup.select("td[bgcolor] > a")
        assert 1 <= len(buttons) <= 4
        if len(match.page(name).moves) > len(buttons):
            shortened += 1
            onward = [a["href"] for a in mail.soup("a") if a.get_text().endswith("…")]
            assert {url.startswith(BASE_URL + match.seat_url(name)) for url in onward} == {True}
        match.move_well()
    assert shortened


def test_the_buttons_stand_together_however_long_their_labels(make_world):
    world = make_world(language="de")
    world.start("Ada", "Ben", "Cy", "Dee")
    mails = [world.mail(name, "turn").soup for name in ("Ada", "Ben", "Cy", "Dee")]
    for soup in mails:
        assert soup.select("td[bgcolor] > a, a > img")[-1].name == "img"
    assert 3 in [len(soup.select("tr:has(> td[bgcolor] > a)")) for soup in mails]
