from contextlib import closing

import pytest
from sqlalchemy.exc import OperationalError

from pbem.mail.incoming.imap import Inbox
from tests.support.samples import conquest_turn


def test_only_our_mail_is_marked_and_only_after_its_commit(make_world, dovecot, monkeypatch):
    world = make_world(PBEM_IMAP_URL=dovecot.url)
    match, mail = conquest_turn(world)
    reply, before = mail.reply("stop"), match.step
    for raw in (b"Subject: Lunch?\r\n\r\nstop\r\n", b"\xff\xfe rubbish", reply, reply):
        dovecot.deliver(raw)
    with closing(Inbox(world.site, world.site.settings.imap)) as inbox:
        with monkeypatch.context() as broken:
            broken.setattr("pbem.mail.incoming.replies.act_on", fail)
            with pytest.raises(OperationalError):
                inbox.poll()
        assert (dovecot.unread, match.step) == ([1, 2, 3, 4], before)
        inbox.poll()
        assert (dovecot.unread, match.step) == ([1, 2], before + 1)
        (answer,) = world.send()

        dovecot.deliver(answer.reply("board"), flags=r"(\Seen)")
        inbox.poll()
        assert len(world.send()) == 1


def fail(*_arguments):
    raise OperationalError("", None, OSError("disk I/O error"))
