from contextlib import closing
from datetime import timedelta

import pytest
from imapclient import SEEN
from sqlalchemy.exc import OperationalError

from pbem.mail.incoming.imap import Inbox
from pbem.upkeep.pruning import prune
from tests.support.dovecot import JUNK, ODD_PASSWORD
from tests.support.polling import Polling
from tests.support.samples import conquest_turn
from tests.support.world import address

pytestmark = pytest.mark.usefixtures("without_pictures")


def test_only_our_mail_is_marked_and_only_after_its_commit(make_world, dovecot, monkeypatch):
    world = make_world(PBEM_IMAP_URL=dovecot.url)
    match, mail = conquest_turn(world)
    reply, before = mail.reply("stop"), match.step
    for raw in (b"Subject: Lunch?\r\n\r\nstop\r\n", b"\xff\xfe rubbish", reply, reply):
        dovecot.deliver(raw)
    with closing(Inbox(world.site, world.site.settings.imap)) as inbox:
        with monkeypatch.context() as broken:
            broken.setattr("pbem.replies.playing.act_on", fail)
            with pytest.raises(OperationalError):
                inbox.poll()
        assert (dovecot.unread, match.step) == ([1, 2, 3, 4], before)
        inbox.poll()
        assert (dovecot.unread, match.step) == ([1, 2], before + 1)
        (answer,) = world.send()

        dovecot.deliver(answer.reply("board"), flags=[SEEN])
        inbox.poll()
        assert len(world.send()) == 1


def fail(*_arguments):
    raise OperationalError("", None, OSError("disk I/O error"))


@pytest.fixture
def polling(make_world, dovecot):
    return Polling(make_world(PBEM_IMAP_URL=dovecot.url, PBEM_OPERATOR=address("Op")))


@pytest.mark.parametrize("break_it", [Polling.revoke_password, Polling.unplug])
def test_nobody_times_out_while_the_mailbox_fails(polling, dovecot, break_it):
    world = polling.world
    replying, silent = world.start("Ada", "Ben"), world.start("Cy", "bot")
    polling.wait()
    polling.wait(days=1)
    break_it(polling)
    dovecot.deliver(world.mail("Ada").reply(replying.page("Ada").moves[0]))
    sent = polling.wait() + polling.wait(days=3) + polling.wait(hours=1)
    assert [mail.subject.partition(":")[0] for mail in sent] == ["Replies cannot be read"] * (
        2 if break_it is Polling.revoke_password else 1
    )
    assert (world.health()[0], silent.deadline("Cy"), silent.seat("Cy")["misses"]) == (503, None, 0)
    assert "We can’t read replies" in silent.page("Cy").text

    polling.mend()
    polling.wait(minutes=15)
    assert (replying.awaited, world.health()) == (["Ben"], (200, "ok"))
    assert silent.deadline("Cy") == world.now + timedelta(days=2)
    assert "You have a new deadline" in world.mail("Cy").text


def test_a_deadline_waits_for_the_replies_from_before_it(polling, dovecot):
    world = polling.world
    match = world.start("Ada", "Ben")
    polling.wait()
    dovecot.deliver(world.mail("Ada").reply(match.page("Ada").moves[0]))
    polling.wait(days=3)
    assert (match.seat("Ada")["misses"], match.seat("Ben")["misses"]) == (0, 1)


def test_a_mailbox_that_refuses_us_is_tried_seldom(polling, caplog):
    polling.revoke_password()
    for _tick in range(13):
        polling.wait(seconds=10)
    assert caplog.text.count("replies cannot be collected") == 3


def test_clocks_run_again_once_the_mailbox_is_taken_out_of_the_settings(polling, make_world):
    match = polling.world.start("Ada", "bot")
    polling.unplug()
    polling.wait()
    polling.wait(hours=1)
    assert match.deadline("Ada") is None
    without = make_world()
    without.now = polling.world.now
    without.sweep()
    assert match.deadline("Ada") == without.now + timedelta(days=3)


@pytest.mark.parametrize(
    ("folder", "in_url"),
    [(JUNK, ""), ("Unbekannt", ""), ("Spielzüge", "/Spielzüge"), ("Fun & Games", "/Fun & Games")],
)
def test_the_junk_and_folders_with_odd_names(make_world, dovecot, folder, in_url):
    url = f"imap://odd@127.0.0.1:{dovecot.port}{in_url}"
    world = make_world(PBEM_IMAP_URL=url, PBEM_IMAP_PASSWORD=ODD_PASSWORD)
    match, mail = conquest_turn(world)
    before = match.step
    if folder != JUNK:
        with dovecot.session() as client:
            client.create_folder(folder)
    dovecot.deliver(mail.reply("stop"), folder=folder)
    Polling(world).poll()
    assert match.step == before + 1


def test_a_message_that_cannot_be_fetched_blocks_no_other_and_counts_later(polling, dovecot):
    world = polling.world
    match = world.start("Ada", "Ben", "Cy")
    dovecot.deliver(world.mail("Ada").reply(match.page("Ada").moves[0]))
    (file,) = dovecot.maildir.glob("[nc][eu][wr]/*")
    file.chmod(0)
    dovecot.deliver(world.mail("Ben").reply(match.page("Ben").moves[0]))
    sent = [mail for _try in range(3) for mail in polling.wait(minutes=1)]
    assert (sorted(match.awaited), world.health()[0]) == (["Ada", "Cy"], 200)
    assert sent[-1].subject == "A mail in the mailbox cannot be read: pbem"
    for file in dovecot.maildir.glob("[nc][eu][wr]/*"):
        file.chmod(0o600)
    polling.wait(minutes=5)
    assert match.awaited == ["Cy"]


def test_old_mail_never_acts_again(polling, make_world, dovecot):
    world = polling.world
    world.start("Ada", "Ben", clock="300d")
    mail = world.mail("Ada")
    dovecot.deliver(mail.reply("board"), at=world.now + timedelta(days=99))
    assert len(polling.wait()) == 1
    # The first release has handled this one, and has since forgotten it.
    dovecot.deliver(mail.reply("help"), flags=[SEEN], at=world.now)
    world.now += timedelta(days=100)
    prune(world.site)
    respelled = make_world(PBEM_IMAP_URL=dovecot.url.replace("127.0.0.1", "localhost"))
    respelled.now = world.now
    assert Polling(respelled).wait() == []
