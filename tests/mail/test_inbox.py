"""How a match's mails look in a list, and the built-in mailbox's reply box."""

from pbem.mail.outgoing.mailbox import mailbox_key
from tests.support.conversations import answer_to, card
from tests.support.samples import conquest_turn
from tests.support.world import address


def test_subjects_begin_with_what_is_wanted_and_differ_and_a_match_is_one_thread(world):
    match, mail = conquest_turn(world)
    assert mail.subject.startswith("Your turn 1: Conquest with Ben (")
    assert "===" not in mail.text + mail.html
    for text in ("help", "board", "Hm", "Iberia?", "Iberia?", "stop", "resign", "resign"):
        world.reply(mail, text)
    for _day in range(8):
        world.wait(days=1)
    own = [one for one in world.smtp.received if one.recipient == address("Ada")]
    assert len({one.subject for one in own}) == len(own) > 10
    assert len({one.message["References"].split()[0] for one in own}) == 1
    world.start("Ada", "Cy")
    assert match.id not in world.mail("Ada").message["References"]


def test_a_receipt_has_the_buttons_words_and_a_picture_only_after_a_reveal(world):
    match = world.start("Ada", "Ben", "Cy")
    mails = {name: world.mail(name) for name in ("Ada", "Ben", "Cy")}
    for name, mail in mails.items():
        move, title = card(match, name, 0)
        answer = answer_to(world, mail, move)
        assert f"“Play the {title}" in answer.words
        assert len(answer.pictures) == (name == "Cy")


def test_the_built_in_mailbox_takes_replies(make_world):
    world = make_world(PBEM_SMTP_URL="", PBEM_REPLY_TO="")
    page = world.open(f"/mailbox/{mailbox_key(world.site)}")
    page = page.press("Play against bots", game="conquest")
    assert page.press("Send the reply", reply=" ").error == "Please write something."
    asked = page.press("Send the reply", reply="I'll pass?")
    assert asked.heading.startswith("Confirm your turn 1")
    for _twice in range(2):
        assert asked.press("Send the reply", reply="yes").heading.startswith("Finish your turn 1")
    assert len(world.dump()["mailbox_message"]) == 3
