"""Replies as a real mail program writes them."""

from contextlib import closing
from email import message_from_bytes

import pytest

from pbem.mail.incoming.imap import Inbox
from tests.support.conversations import card, sealed
from tests.support.mail import running_smtp_server
from tests.support.roundcube import Webmail, running_roundcube
from tests.support.world import Match, address


@pytest.fixture
def bens_smtp(dovecot):
    """What Ben sends goes into the site's mailbox."""
    with running_smtp_server() as server:
        server.forward = dovecot.deliver
        yield server


@pytest.fixture
def ben(chromium, dovecot, smtp, bens_smtp, writes_html):
    """Ben at his Roundcube, which gets what the site sends him."""
    mailbox = dovecot.of("ben")

    def deliver_if_his(raw):
        if address("Ben") in message_from_bytes(raw)["To"]:
            mailbox.deliver(raw)

    smtp.forward = deliver_if_his
    with (
        running_roundcube(dovecot.port, bens_smtp.port, writes_html) as url,
        chromium.new_context() as context,
    ):
        yield Webmail(context.new_page(), url, mailbox)


@pytest.mark.parametrize("writes_html", [False, True], ids=["plain", "html"])
def test_a_guest_accepts_and_plays_a_turn(make_world, dovecot, ben, bens_smtp, writes_html):
    world = make_world(PBEM_IMAP_URL=dovecot.url)
    form = world.signed_in("Ada").open("/matches/new")
    lobby = form.press("Invite", game="rival-kings", friends=f"Ben <{address('Ben')}>")
    match = Match(world, lobby.url.rpartition("/")[2])

    with closing(Inbox(world.site, world.site.settings.imap)) as inbox:
        ben.reply(world.mail("Ben", "invitation"), "Yes, gladly!")
        inbox.poll()
        assert sorted(match.awaited) == ["Ada", "Ben"]

        move, name = card(match, "Ben", 0)
        ben.reply(world.mail("Ben", "turn"), f"I'll play the {name}, please")
        inbox.poll()
        assert (sealed(match, "Ben"), match.awaited) == (move, ["Ada"])

    content_type = "multipart/alternative" if writes_html else "text/plain"
    assert [mail.message.get_content_type() for mail in bens_smtp.received] == [content_type] * 2

    # None of Ben's words has reached Ada, by mail or as table talk.
    world.wait(hours=1)
    to_ada = [mail.kind for mail in world.smtp.received if mail.recipient == address("Ada")]
    assert (to_ada, world.dump()["chat_message"]) == (["turn"], [])
