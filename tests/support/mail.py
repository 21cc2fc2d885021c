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


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Received:
    def __init__(self, recipient, raw):
        self.recipient = recipient
        self.raw = raw
        self.message = message_from_bytes(raw, policy=policy.default)
        self.kind = self.message["X-PBEM-Kind"]
        self.subject = str(self.message["Subject"])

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


class SmtpServer:
    def __init__(self, **options):
        self.port = free_port()
        self.received = []
        self.connections = set()
        self.refusals = {}
        """The reply for an address, as sender or as recipient."""
        self.forward = lambda raw: None
        self._options = options
        self._controller = None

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
        return self.refusals.get(address, "250 OK")

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        (recipient,) = envelope.rcpt_tos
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
