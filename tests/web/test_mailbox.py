from pbem.mail.outgoing.mailbox import mailbox_key


def test_a_newcomer_is_led_to_a_first_turn_mail_whose_links_work(make_world):
    world = make_world(PBEM_SMTP_URL="")
    browser = world.browser()
    inbox = f"/mailbox/{mailbox_key(world.site)}"
    message = browser.open(inbox).press("Play against bots", name="Ada")
    assert message.heading.startswith("Your turn 1: ")
    letter = browser.open(message.soup.iframe["src"])
    assert browser.open(letter.soup.img["src"]).response.data.startswith(b"\x89PNG")
    assert letter.follow("Play the").press().heading == "It’s your turn"
    assert message.follow("As plain text").follow("/s/").moves
    assert "Play against bots" not in browser.open(inbox).text
    assert world.smtp.received == []


def test_it_opens_only_with_its_secret(make_world):
    world = make_world(PBEM_SMTP_URL="")
    world.start("Ada", "bot")
    world.send()
    for path in ("", "/guess", "/guess/1", "/guess/1/html", "/guess/newest"):
        assert world.open(f"/mailbox{path}").status == 404


def test_it_does_not_exist_once_smtp_is_set(world):
    assert world.open(f"/mailbox/{mailbox_key(world.site)}").status == 404


def test_the_trial_match_sends_no_real_mail_later(make_world):
    before = make_world(PBEM_SMTP_URL="")
    before.open(f"/mailbox/{mailbox_key(before.site)}").press("Play against bots")
    assert make_world().wait(days=4) == []
