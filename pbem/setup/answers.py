"""What `pbem setup` asks about, and the settings that hold it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import quote

from pbem.errors import SettingError
from pbem.settings import GivenValues, has_room_for_token
from pbem.settings.formats import IMAP_PORTS, SMTP_PORTS, MailServer, sender
from pbem.setup import typed
from pbem.setup.providers import Provider, provider_of

_SERVER_NAMES = ("URL", "PASSWORD", "PASSWORD_FILE")
ASKED_ABOUT = {
    *("PBEM_BASE_URL", "PBEM_OPERATOR", "PBEM_MAIL_FROM", "PBEM_REPLY_TO", "PBEM_REPLY_TOKEN"),
    *(f"PBEM_{kind}_{name}" for kind in ("SMTP", "IMAP") for name in _SERVER_NAMES),
}


@dataclass(frozen=True)
class Mailbox:
    sender: str = ""
    """Its address, perhaps with a name before it."""
    smtp: MailServer | None = None
    imap: MailServer | None = None

    @classmethod
    def from_values(cls, values: Mapping[str, str]) -> "Mailbox":
        """Return what the settings have so far. What is wrong there is left out, and so asked."""
        given = GivenValues(values)

        def server(name: str, ports: Mapping[str, int]) -> MailServer | None:
            with suppress(SettingError):
                return given.read_server(name, ports)
            return None

        with suppress(SettingError):
            if given.read("PBEM_MAIL_FROM", sender):
                smtp, imap = server("PBEM_SMTP", SMTP_PORTS), server("PBEM_IMAP", IMAP_PORTS)
                return cls(values["PBEM_MAIL_FROM"], smtp, imap)
        return cls()

    @property
    def address(self) -> str:
        return sender(self.sender).addr_spec if self.sender else ""

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]

    @property
    def has_two_passwords(self) -> bool:
        return bool(self.smtp and self.imap and self.smtp.password != self.imap.password)

    @property
    def provider(self) -> Provider:
        return provider_of(self.domain, self.smtp.host if self.smtp else "")

    def usual_server(self, kind: typed.Protocol) -> MailServer | None:
        """Return the provider's server, if we know it."""
        place = self.provider.smtp if kind == "smtp" else self.provider.imap
        return typed.server(kind, place, self.address) if place else None

    def moved_to(self, new_sender: str) -> "Mailbox":
        """Return the servers that this address most likely has, without their passwords."""
        new = Mailbox(new_sender)

        def moved(server: MailServer | None) -> MailServer | None:
            if server is None or new.provider != Mailbox(self.sender).provider:
                return None
            user = new.address if server.user == self.address else server.user
            return replace(server, user=user, password="")

        return Mailbox(new_sender, moved(self.smtp) or new.usual_server("smtp"), moved(self.imap))


def with_mailbox(values: Mapping[str, str], mailbox: Mailbox) -> dict[str, str]:
    """Return the settings with this mailbox. Those about a part that has not changed stay."""
    old, new = Mailbox.from_values(values), {**values, "PBEM_MAIL_FROM": mailbox.sender}
    for kind, was, server in (("SMTP", old.smtp, mailbox.smtp), ("IMAP", old.imap, mailbox.imap)):
        if server is None or server != was:
            texts = (_url_of(server), server.password, "") if server else ("", "", "")
            new |= {f"PBEM_{kind}_{n}": text for n, text in zip(_SERVER_NAMES, texts, strict=True)}
    if mailbox.provider != old.provider:
        ours = {name: "" for name, most in old.provider.caps.items() if values.get(name) == most}
        new |= ours
        new |= {name: most for name, most in mailbox.provider.caps.items() if not new.get(name)}
    if old.imap and not mailbox.imap:
        new |= {"PBEM_REPLY_TO": "", "PBEM_REPLY_TOKEN": ""}
    if mailbox.imap and not (values.get("PBEM_REPLY_TO") and mailbox.address == old.address):
        has_plus = has_room_for_token(mailbox.address)
        has_plus &= mailbox.provider.plus_addresses is not False
        new |= {"PBEM_REPLY_TO": mailbox.address, "PBEM_REPLY_TOKEN": "" if has_plus else "subject"}
    return {name: text for name, text in new.items() if text}


def _url_of(server: MailServer) -> str:
    user = f"{quote(server.user, safe='@+')}@" if server.user else ""
    return f"{server.scheme}://{user}{server.place}/{quote(server.folder)}".rstrip("/")
