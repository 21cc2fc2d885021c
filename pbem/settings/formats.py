"""How each kind of setting is written. Each function raises a `ValueError` that says the cure."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from email.headerregistry import Address
from email.utils import parseaddr
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import idna

from pbem.text.addresses import clean_address
from pbem.text.plain import decoded

SMTP_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
IMAP_PORTS = {"imap": 143, "imap+starttls": 143, "imaps": 993}
_MOST_CONNECTIONS = 16
_PLAIN_IN_A_PATH = "/%!$&'()*+,;=:@"


@dataclass(frozen=True)
class MailServer:
    scheme: str
    host: str
    port: int
    user: str | None
    password: str = field(repr=False)
    folder: str = ""

    @property
    def place(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def quote(self, words: object) -> str:
        """Return the server's words on one line, with our password taken out."""
        text = words.decode(errors="replace") if isinstance(words, bytes) else str(words)
        text = text.replace(self.password, "…") if len(self.password) > 3 else text
        return " ".join(text.replace("\0", " ").split())[:500]


def is_ip_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def is_loopback(host: str) -> bool:
    if is_ip_address(host):
        return ip_address(host).is_loopback
    return host == "localhost" or host.endswith(".localhost")


def mail_server(url: str, ports: Mapping[str, int]) -> MailServer:
    forms = " or ".join(f"{scheme}://" for scheme in ports)
    advice = f"write {forms}, then [user:password@]host:port"
    # The login is cut out first, since a password may hold / ? # or [.
    scheme, _slashes, rest = url.partition("://")
    login, _at, place = rest.rpartition("@")
    user, _colon, password = login.partition(":")
    try:
        parts = urlsplit(f"{scheme}://{place}")
        port = parts.port
    except ValueError:
        # Python's own message could quote a piece of the password.
        raise ValueError(advice) from None
    if parts.scheme not in ports or not parts.hostname:
        raise ValueError(advice)
    return MailServer(
        parts.scheme,
        parts.hostname,
        port or ports[parts.scheme],
        unquote(user) or None,
        unquote(password),
        unquote(parts.path.strip("/")),
    )


def sender(text: str) -> Address:
    name, address = parseaddr(text)
    if not address.lower().endswith("@localhost"):
        address = clean_address(address or text)
    return Address(name or "pbem", addr_spec=address)


def site_address(url: str) -> str:
    """Return it in ASCII, as mail headers need it, and as every mail program knows a link."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or " " in url:
        raise ValueError(f"“{url}” is not a site's address. Write it like https://play.example.org")
    host = parts.netloc if parts.netloc.isascii() else host_name(parts.hostname)
    port = "" if parts.netloc.isascii() or not parts.port else f":{parts.port}"
    return f"{parts.scheme}://{host}{port}{quote(parts.path, safe=_PLAIN_IN_A_PATH)}".rstrip("/")


def proxy(text: str) -> str:
    return text if text == "*" else str(ip_address(text))


def host_name(text: str) -> str:
    # Python's own codec has the old rules, by which straße.de is another site: strasse.de.
    name = text if text.isascii() else idna.encode(text, uts46=True).decode()
    if not re.fullmatch(r"[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?", name):
        raise ValueError(f"“{text}” is not a host name. Write it like mail.example.org")
    return name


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


def connections(text: str) -> int:
    if count(text) > _MOST_CONNECTIONS:
        raise ValueError(f"“{text}” is too many: choose 1 to {_MOST_CONNECTIONS}")
    return int(text)


def line_in_file(path: str) -> str:
    try:
        line = re.sub(r"\n\s*\Z", "", decoded(Path(path).expanduser().read_bytes()))
    except OSError as error:
        raise ValueError(
            f"cannot read {path} ({error.strerror}): check its path and owner"
        ) from None
    if not line:
        raise ValueError(f"{path} is empty: put the value in it")
    return line
