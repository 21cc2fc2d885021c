"""A real SMTP server on loopback, and mail as its reader sees it."""

import re
import socket
from contextlib import contextmanager
from email import message_from_bytes, policy
from email.message import EmailMessage
from functools import cached_property
from itertools import count

from aiosmtpd.controller import Controller
from bs4 import BeautifulSoup

from tests.support.labels import labelled

_REPLIES = count()
_BOUNCE = """\
From: MAILER-DAEMON@relay.example.net
To: pbem@example.org
Subject: Undelivered Mail Returned to Sender
Message-ID: <bounce-{number}@relay.example.net>
Content-Type: multipart/report; report-type=delivery-status; boundary=b

--b

Your mail could not be passed on.

--b
Content-Type: message/delivery-status

Reporting-MTA: dns; relay.example.net

Final-Recipient: rfc822; {recipient}
Action: {action}
Status: {status}
Diagnostic-Code: smtp; {said}

--b
Content-Type: text/rfc822-headers

{headers}

--b--
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Received:
    def __init__(self, recipient, raw):
        self.recipient = recipient
        self.raw = raw

    @cached_property
    def message(self):
        return message_from_bytes(self.raw, policy=policy.default)

    @cached_property
    def kind(self):
        return self.message["X-PBEM-Kind"]

    @cached_property
    def subject(self):
        return str(self.message["Subject"])

    def __repr__(self):
        return f"<{self.kind} to {self.recipient}: {self.subject}>"

    @cached_property
    def text(self):
        return self.message.get_body(("plain",)).get_content().replace("\r\n", "\n")

    @cached_property
    def words(self):
        """The plain text, unwrapped."""
        return " ".join(self.text.split())

    @cached_property
    def html(self):
        return self.message.get_body(("html",)).get_content()

    @cached_property
    def soup(self):
        return BeautifulSoup(self.html, "html.parser")

    @cached_property
    def pictures(self):
        return [part for part in self.message.walk() if part.get_content_type() == "image/png"]

    def links(self, kind=""):
        return [a["href"] for a in self.soup.find_all("a") if f"/{kind}/" in a["href"]]

    def link(self, label):
        return labelled(self.soup, "a", label)["href"]

    @property
    def text_links(self):
        return re.findall(r"(?m)^https?://\S+$", self.text)

    @property
    def seat_link(self):
        return next(link for link in self.links("s") if "?" not in link)

    def reply(self, text, **headers):
        """As a mail program writes it, with our mail quoted below. None leaves a header out."""
        message = EmailMessage(policy.SMTP)
        usual = {
            "From": self.recipient,
            "To": self.message["Reply-To"] or self.message["From"],
            "Subject": f"Re: {self.subject}",
            "Message-ID": f"<reply-{next(_REPLIES)}@example.org>",
            "In_Reply_To": self.message["Message-ID"],
        }
        for name, value in (usual | headers).items():
            if value:
                message[name.replace("_", "-")] = value
        quote = "".join(f"> {line}\n" for line in self.text.splitlines())
        message.set_content(f"{text}\n\nOn Monday at 09:00, pbem wrote:\n{quote}")
        return message.as_bytes()

    def bounce(self, said, about=None, action="failed", keeps_id=True):
        """As a mail server reports that this mail has failed, in the format of RFC 3464."""
        headers = self.raw.partition(b"\r\n\r\n")[0].decode()
        if not keeps_id:
            headers = re.sub("(?m)^Message-ID:.*", "Message-ID: <1@relay.example.net>\r", headers)
        status = re.search(r"\b[45]\.\d+\.\d+", said)
        return _BOUNCE.format(
            number=next(_REPLIES),
            recipient=about or self.recipient,
            action=action,
            status=status[0] if status else "5.0.0",
            said=said.format(self.recipient),
            headers=headers,
        ).encode()


class SmtpServer:
    def __init__(self, **options):
        self.port = free_port()
        self.received = []
        self.connections = set()
        self.refusals = {}
        """The reply for an address, as sender or as recipient."""
        self.refuse = lambda stage, recipient: None
        """The reply at RCPT or at DATA, if it is not a yes."""
        self.most_in_a_connection = None
        self.greetings = []
        self.forward = lambda raw: None
        self._options = options
        self._controller = None

    def refuse_all(self, stage, reply, but=()):
        """`{}` in the reply stands for the recipient."""
        self.refuse = lambda at, to: reply.format(to) if at == stage and to not in but else None

    def accept_all(self):
        self.refusals.clear()
        self.refuse = lambda stage, recipient: None

    def start(self):
        self._controller = Controller(
            self, "127.0.0.1", self.port, ready_timeout=30, **self._options
        )
        self._controller.start()

    def stop(self):
        if self._controller:
            self._controller.stop()
        self._controller = None

    async def handle_MAIL(self, server, session, envelope, address, options):
        envelope.mail_from = address
        if not hasattr(session, "taken"):
            session.taken = 0
            self.greetings.append(session.host_name)
        return self.refusals.get(address, "250 OK")

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.refusals.get(address) or self.refuse("RCPT", address) or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        (recipient,) = envelope.rcpt_tos
        if session.taken == self.most_in_a_connection:
            return "452 4.4.5 Maximum number of messages per session exceeded"
        if reply := self.refuse("DATA", recipient):
            return reply
        session.taken += 1
        self.forward(envelope.content)
        self.connections.add(session.peer)
        self.received.append(Received(recipient, envelope.content))
        return "250 OK"


@contextmanager
def running_smtp_server(**options):
    server = SmtpServer(**options)
    server.start()
    try:
        yield server
    finally:
        server.stop()
