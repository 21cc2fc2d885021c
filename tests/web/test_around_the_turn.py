"""The next match, codes for signing in, notes, rematches, and what the inbox shows."""

import re
from html import escape

import pytest

from pbem.mail.incoming.receiving import receive
from tests.support.databases import on_both_databases
from tests.support.league import League
from tests.support.world import address


def code_in(mail):
    return re.search(r"\d{4} \d{4}", mail.words)[0]


def preview_of(mail):
    return mail.soup.body.div.get_text().strip("▸\u200c\xa0 ")


def test_the_next_match_is_one_that_this_browser_has_opened(world):
    first, later, sooner, unopened = (
        world.start("Ada", "Ben", clock=clock) for clock in ("9d", "5d", "3d", "1d")
    )
    world.send()
    phone = world.browser()
    for match in (later, sooner):
        phone.open(match.seat_url("Ada"))
    page = phone.open(first.seat_url("Ada"))
    page = page.play(page.moves[0]).press("Say it", text="Good luck")
    assert page.follow("Next match").url.endswith(sooner.seat_url("Ada"))

    forwarded = first.page("Ada")
    assert not any(m.seat_url("Ada") in forwarded.markup for m in (later, sooner, unopened))
    assert world.open(page.link("Next match")).url.endswith(first.seat_url("Ada"))
    assert "all that waits for you is on its way" in forwarded.press("Next match").text
    (mail,) = world.send()
    assert (mail.recipient, mail.subject[:9]) == (address("Ada"), "3 matches")
    assert mail.seat_link.endswith(unopened.seat_url("Ada"))


def test_next_match_says_when_nothing_else_waits(world):
    first, other = world.start("Ada", "Ben"), world.start("Ada", "Ben")
    earlier = first.move("Ada")
    other.move("Ada")
    world.send()
    for page in (first.page("Ada"), earlier.press("Next match")):
        assert "No other match is waiting for you." in page.text
        assert "Next match" not in page.text
    assert world.send() == []


def test_a_browser_forgets_its_seats_when_the_links_are_switched_off(world):
    first, other = world.start("Ada", "Ben"), world.start("Ada", "Ben")
    phone = world.browser()
    phone.open(other.seat_url("Ada"))
    world.signed_in("Ada").open("/settings").press("Switch off")
    page = phone.open(first.seat_url("Ada"))
    assert other.seat_url("Ada") not in page.play(page.moves[0]).markup


@on_both_databases
def test_a_code_signs_in_once_and_spends_its_link(world):
    world.signed_in("Ada")
    pages = [world.open("/sign-in").press(address=address("Ada")) for _browser in range(2)]
    older, mail = world.send()
    assert older.subject != mail.subject
    assert "code is wrong" in pages[0].press(code="1234 5678").error
    assert pages[0].press(code=code_in(mail)).heading == "My matches"
    assert "already used" in pages[1].press(code=code_in(mail)).error
    assert world.open(mail.links("in")[0]).status == 410
    world.skip(minutes=31)
    assert "too old" in pages[1].press(code=code_in(older)).error


@pytest.mark.parametrize("change", [{"banned": True}, {"link_generation": 99}])
def test_a_code_dies_with_the_players_links(world, change):
    page = world.open("/sign-in").press(address=address("Ada"))
    code = code_in(world.mail("Ada"))
    world.change_player("Ada", **change)
    assert page.press(code=code).status == 422


def test_guesses_at_a_code_are_limited_and_the_link_still_works(world):
    page = world.open("/sign-in").press(address=address("Ada"))
    mail = world.mail("Ada")
    assert {page.press(code=str(guess)).status for guess in range(5)} == {422}
    assert page.press(code=code_in(mail)).status == 429
    assert world.open(mail.links("in")[0]).press().url.endswith("/welcome")


def test_notes_come_with_the_next_turn_and_to_nobody_else(world):
    match = world.start("Ada", "Ben")
    assert "2000 characters" in match.page("Ada").press("Keep these", notes="a" * 2001).error
    match.page("Ada").press("Keep these", notes="Ben hoards <red>\r\nplay B")
    assert "Your notes Ben hoards <red> play B" in match.page("Ada").text
    mail = world.mail("Ada")
    assert escape("Ben hoards <red>") in mail.html
    others = match.page("Ben"), match.page("Ben").follow("spectators")
    assert not any("hoards" in text for text in (world.mail("Ben").text, *(p.text for p in others)))


def test_a_rematch_starts_when_both_ask_and_the_old_match_leads_to_it(world):
    old = world.start("Ada", "Ben")
    old.page("Ada").follow("Resign").press()
    bens_stale_page = old.page("Ben")
    assert "The rematch is waiting for Ben" in old.page("Ada").press("rematch").text
    assert "You are invited to a rematch" in old.page("Ben").text
    assert "The rematch has begun" in bens_stale_page.press("rematch").text
    new_seat = world.mail("Ada", "turn").seat_link
    assert old.page("Ada").follow("Sign in to go to the rematch").heading == "Sign in"
    phone = world.browser()
    phone.open(new_seat)
    assert phone.open(old.seat_url("Ada")).follow("Go to the rematch").url == new_seat


@pytest.mark.parametrize(
    ("button", "subject"),
    [("call it off", "called the match off"), ("Let a bot", "filled your seat")],
)
def test_a_guest_hears_of_the_end_of_an_invitation_that_they_have_had(world, button, subject):
    def invite():
        return world.signed_in("Ada").open("/matches/new").press("Invite", friends=address("Ben"))

    def to_ben():
        return [mail.subject for mail in world.send() if mail.recipient == address("Ben")]

    invite().press(button)
    assert to_ben() == []
    lobby = invite()
    world.send()
    lobby.press(button)
    assert [subject in told for told in to_ben()] == [True]


def test_calling_off_a_match_that_has_just_begun_says_so(world):
    lobby = world.signed_in("Ada").open("/matches/new").press("Invite", friends=address("Ben"))
    world.open(world.mail("Ben").link("Answer")).press("Yes")
    assert "This match has already begun" in lobby.press("call it off").text


def test_each_match_has_a_name_and_a_leagues_match_names_its_league(world):
    for _match in range(2):
        world.start("Ada", "bot")
    first, second = (mail.subject for mail in world.send())
    assert first != second
    assert re.fullmatch(r"Your turn 1: Rival Kings with Bot Alder \([A-Z][a-z]+ \d\d\)", first)
    (match,) = League(world, 2).matches()
    assert re.search(r"\d\d, Tuesday Club\)", world.mail(match.awaited[0], "turn").subject)


def test_the_preview_tells_the_news_and_the_deadline(world):
    match = world.start("Ada", "Ben", game="conquest")
    for _move in range(80):
        match.move_well()
        if (mails := world.send()) and "You lost" in preview_of(mails[0]):
            break
    assert re.fullmatch(r".*You lost [\w ]+.* Please move by \w+day .*", preview_of(mails[0]))
    assert mails[0].text.startswith(f"▸ {preview_of(mails[0])}\n")


@pytest.mark.parametrize("joint", ["\n", "", " ", "\n\n"])
def test_a_reply_is_cut_before_a_preview_that_is_quoted_without_marks(world, joint):
    match = world.start("Ada", "Ben")
    mail, move = world.mail("Ada"), match.page("Ada").moves[0]
    quote = f"▸ Ben\nsay hello\nplay A\n{mail.text.split(chr(10), 1)[1]}"
    reading = receive(world.site, mail.reply(f"{move}{joint}{quote}"), dry_run=True)
    assert [part.lines for part in reading.reply.parts] == [[move]]


def test_the_old_match_tells_of_a_no_to_the_rematch(world):
    old = world.start("Ada", "Ben")
    old.page("Ada").follow("Resign").press().press("rematch")
    world.open(world.mail("Ben", "invitation").link("Answer")).press("Not this time")
    assert "it is without Ben" in old.page("Ada").text


def test_back_after_confirming_says_that_the_move_was_made(world):
    match = world.start("Ada", "Ben", game="baron")
    url = f"{match.seat_url(match.awaited[0])}?step={match.step}&draft=take+1"
    world.open(url).press("finish your turn later")
    assert "You have already made that move" in world.open(url).text


def test_a_day_given_before_the_turn_mail_has_left_is_announced_in_it(world):
    match = world.start("Ada", "Ben")
    match.page("Ben").press("Give Ada a day")
    assert "Ben has given you a day" in world.mail("Ada", "turn").words


def test_the_mail_about_a_missed_card_names_the_bots_choice_and_says_if_it_stands(world):
    match = world.start("Ada", "Ben", clock="1d")
    match.page("Ada").press("Give Ben a day")
    world.send()
    (mail,) = [mail for mail in world.wait(days=1) if mail.kind == "timeout"]
    choice = re.search("secret choice is (“.*?”)", match.page("Ada").text)[1]
    assert f"choice was {choice}. You can change it" in mail.words
    (mail,) = [mail for mail in world.wait(days=1) if mail.kind == "timeout"]
    assert re.search("choice was “Play the .*”. That can no longer be changed", mail.words)
