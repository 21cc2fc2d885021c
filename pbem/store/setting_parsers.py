"""Reading the value of one setting. A mistake raises ValueError, which says how to write it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from email.headerregistry import Address
from email.utils import parseaddr
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit

from pbem.store.addresses import clean_address

_SMTP_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
_IMAP_PORTS = {"imap": 143, "imap+starttls": 143, "imaps": 993}


@dataclass(frozen=True)
class MailServer:
    scheme: str
    host: str
    port: int
    user: str | None
    password: str = field(repr=False)
    folder: str = ""


def smtp_server(url: str) -> MailServer:
    return _mail_server(url, _SMTP_PORTS)


def imap_server(url: str) -> MailServer:
    return _mail_server(url, _IMAP_PORTS)


def proxy(text: str) -> str:
    return text if text == "*" else str(ip_address(text))


def _mail_server(url: str, ports: Mapping[str, int]) -> MailServer:
    forms = " or ".join(f"{scheme}://" for scheme in ports)
    advice = f"write {forms}, then [user:password@]host:port, with / ? and # percent-encoded"
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        # Python's own message could quote a piece of the password.
        raise ValueError(advice) from None
    if (
        parts.scheme not in ports
        or not parts.hostname
        or "@" in parts.path + parts.query + parts.fragment
    ):
        raise ValueError(advice)
    user = unquote(parts.username) if parts.username else None
    return MailServer(
        parts.scheme,
        parts.hostname,
        port or ports[parts.scheme],
        user,
        unquote(parts.password or ""),
        unquote(parts.path.strip("/")),
    )


def sender(text: str) -> Address:
    name, address = parseaddr(text)
    if not address.lower().endswith("@localhost"):
        address = clean_address(address or text)
    return Address(name or "pbem", addr_spec=address)


def base_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or " " in url:
        raise ValueError(f"“{url}” is not a site's address. Write it like https://play.example.org")
    return url.rstrip("/")


def one_of(first: str, second: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in (first, second):
            raise ValueError(f"“{text}” is neither {first} nor {second}")
        return text.lower()

    return parse


def count(text: str) -> int:
    if not re.fullmatch("[1-9][0-9]{0,8}", text):
        raise ValueError(f"“{text}” is not a whole number above 0")
    return int(text)
