"""The operator's settings: from the environment, else from `settings.env` in the data folder.

To add one, give `Settings` a field, read it in `load_settings`, and list it in `docs/hosting.md`.
"""

import io
import logging
import os
import re
import secrets
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta
from email.headerregistry import Address
from email.utils import parseaddr
from ipaddress import ip_address
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote, urlsplit

from dotenv import dotenv_values
from platformdirs import user_data_path

from pbem.errors import RefusedError, SettingError
from pbem.text.addresses import clean_address
from pbem.text.plain import decoded
from pbem.times import parse_duration

log = logging.getLogger(__name__)
T = TypeVar("T")

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the templates inside the package, and a checkout beside it.
_CHECKOUT = None if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
TEMPLATES = (_CHECKOUT or _PACKAGE) / "templates"

_SMTP_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
_IMAP_PORTS = {"imap": 143, "imap+starttls": 143, "imaps": 993}
_MOST_CONNECTIONS = 16
_LONGEST_REPLY_NAME = 20
_UNQUOTED_PASSWORD = re.compile(r"""(?m)^(?:export )?(PBEM_\w+_PASSWORD) *= *([^'"\s].*?)\s*$""")


@dataclass(frozen=True)
class Settings:
    data: Path
    database_url: str = field(repr=False)
    secret: str = field(repr=False)
    secret_is_kept: bool
    """Whether the secret comes from the data folder, and not from PBEM_SECRET."""
    base_url: str | None
    trusted_proxy: str | None
    smtp: "MailServer | None"
    """None sends all mail to the built-in mailbox."""
    smtp_helo: str | None
    smtp_connections: int
    mail_from: Address
    mail_caps: dict[timedelta, int]
    """The most mails to send in each window of time."""
    reply_to: str | None
    token_in_subject: bool
    imap: "MailServer | None"
    operator: str | None
    open_signup: bool
    tick: timedelta
    """How often the worker looks for what is due."""

    @property
    def backups(self) -> Path:
        return self.data / "backups"

    def is_operator(self, address: str) -> bool:
        return address.lower() == (self.operator or "").lower()


def load_settings(environment: Mapping[str, str] = os.environ) -> Settings:
    """Read and check every setting. A wrong one raises a `SettingError` that names it."""
    data = _data_folder(environment)
    given = _GivenValues(environment, data / "settings.env")
    read = given.read
    secret = (given.read_secret("PBEM_SECRET") or "").strip()
    smtp = given.read_server("PBEM_SMTP", _SMTP_PORTS)
    mail_from = read("PBEM_MAIL_FROM", _sender)
    if smtp and not mail_from:
        raise SettingError("PBEM_MAIL_FROM is needed with SMTP: set it to the sender's address")
    usual_signup = "invitation" if smtp else "open"
    caps = {
        timedelta(hours=1): read("PBEM_MAILS_AN_HOUR", _count),
        timedelta(days=1): read("PBEM_MAILS_A_DAY", _count),
    }
    settings = Settings(
        data=data,
        database_url=read("PBEM_DATABASE_URL", str) or f"sqlite:///{data / 'pbem.sqlite3'}",
        secret=secret or _kept_secret(data / "secret"),
        secret_is_kept=not secret,
        base_url=read("PBEM_BASE_URL", _site_address),
        trusted_proxy=read("PBEM_TRUSTED_PROXY", _proxy),
        smtp=smtp,
        smtp_helo=read("PBEM_SMTP_HELO", _host_name),
        smtp_connections=read("PBEM_SMTP_CONNECTIONS", _connections) or 4,
        mail_from=mail_from or Address("pbem", "pbem", "localhost"),
        mail_caps={window: most for window, most in caps.items() if most},
        reply_to=read("PBEM_REPLY_TO", clean_address) or (None if smtp else "play@localhost"),
        token_in_subject=read("PBEM_REPLY_TOKEN", _one_of("address", "subject")) == "subject",
        imap=given.read_server("PBEM_IMAP", _IMAP_PORTS),
        operator=read("PBEM_OPERATOR", clean_address),
        open_signup=(read("PBEM_SIGNUP", _one_of("open", "invitation")) or usual_signup) == "open",
        tick=read("PBEM_TICK", parse_duration) or timedelta(seconds=10),
    )
    if settings.reply_to and not settings.token_in_subject:
        _require_room_for_token(settings.reply_to)
    given.warn_of_unused()
    return settings


@dataclass(frozen=True)
class MailServer:
    scheme: str
    host: str
    port: int
    user: str | None
    password: str = field(repr=False)
    folder: str = ""

    def quote(self, words: object) -> str:
        """Return the server's words on one line, with our password taken out."""
        text = words.decode(errors="replace") if isinstance(words, bytes) else str(words)
        text = text.replace(self.password, "…") if len(self.password) > 3 else text
        return " ".join(text.replace("\0", " ").split())[:500]


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


class _GivenValues:
    """The text of the settings. The environment wins over the file, and empty means unset."""

    def __init__(self, environment: Mapping[str, str], file: Path) -> None:
        in_file = _from_file(file)
        self._values = {**in_file, **{name: text for name, text in environment.items() if text}}
        self._unused = set(in_file)

    def read(self, name: str, parse: Callable[[str], T]) -> T | None:
        """Return the parsed value, or None if it is unset. `parse` may raise a `ValueError`."""
        self._unused.discard(name)
        text = (self._values.get(name) or "").strip()
        try:
            return parse(text) if text else None
        except (RefusedError, ValueError) as error:
            raise SettingError(f"{name}: {error}") from None

    def read_secret(self, name: str) -> str | None:
        """Return a value as typed, or the line in the file that `NAME_FILE` names."""
        self._unused -= {name, f"{name}_FILE"}
        if self._values.get(name) and self._values.get(f"{name}_FILE"):
            raise SettingError(f"{name} and {name}_FILE are both set: unset one")
        return self._values.get(name) or self.read(f"{name}_FILE", _line_in_file)

    def read_server(self, name: str, ports: Mapping[str, int]) -> MailServer | None:
        """Return the server at `NAME_URL`, with `NAME_PASSWORD` if that is set."""
        server = self.read(f"{name}_URL", lambda url: _mail_server(url, ports))
        password = self.read_secret(f"{name}_PASSWORD")
        if not (server and password):
            return server
        if not server.user:
            raise SettingError(
                f"{name}_PASSWORD needs a user: put user@ before the host in {name}_URL"
            )
        return replace(server, password=password)

    def warn_of_unused(self) -> None:
        for name in sorted(self._unused):
            log.warning(
                "pbem does not use %s in settings.env: check its spelling, "
                "or set it in the environment",
                name,
            )


def _mail_server(url: str, ports: Mapping[str, int]) -> MailServer:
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


def _sender(text: str) -> Address:
    name, address = parseaddr(text)
    if not address.lower().endswith("@localhost"):
        address = clean_address(address or text)
    return Address(name or "pbem", addr_spec=address)


def _site_address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or " " in url:
        raise ValueError(f"“{url}” is not a site's address. Write it like https://play.example.org")
    return url.rstrip("/")


def _proxy(text: str) -> str:
    return text if text == "*" else str(ip_address(text))


def _host_name(text: str) -> str:
    name = text.encode("idna").decode()
    if not re.fullmatch(r"[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?", name):
        raise ValueError(f"“{text}” is not a host name. Write it like mail.example.org")
    return name


def _one_of(first: str, second: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in (first, second):
            raise ValueError(f"“{text}” is neither {first} nor {second}")
        return text.lower()

    return parse


def _count(text: str) -> int:
    if not re.fullmatch("[1-9][0-9]{0,8}", text):
        raise ValueError(f"“{text}” is not a whole number above 0")
    return int(text)


def _connections(text: str) -> int:
    if _count(text) > _MOST_CONNECTIONS:
        raise ValueError(f"“{text}” is too many: choose 1 to {_MOST_CONNECTIONS}")
    return int(text)


def _require_room_for_token(reply_to: str) -> None:
    name = reply_to.partition("@")[0]
    if "+" in name or len(name) > _LONGEST_REPLY_NAME:
        raise SettingError(
            f"PBEM_REPLY_TO: before its @ it can have {_LONGEST_REPLY_NAME} characters and no +. "
            "Choose another, or set PBEM_REPLY_TOKEN=subject"
        )


def _data_folder(environment: Mapping[str, str]) -> Path:
    default = _CHECKOUT / "instance" if _CHECKOUT else user_data_path("pbem", appauthor=False)
    folder = Path(environment.get("PBEM_DATA") or default).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SettingError(
            f"cannot make the data folder {folder} ({error.strerror}): set PBEM_DATA to another"
        ) from None
    return folder


def _from_file(path: Path) -> Mapping[str, str | None]:
    if not path.exists():
        return {}
    text = decoded(path.read_bytes())
    values = dotenv_values(stream=io.StringIO(text), interpolate=False)
    # To dotenv, a space and a # begin a comment, even in the middle of a password.
    return {**values, **dict(_UNQUOTED_PASSWORD.findall(text))}


def _line_in_file(path: str) -> str:
    try:
        line = decoded(Path(path).expanduser().read_bytes()).rstrip("\r\n")
    except OSError as error:
        raise ValueError(
            f"cannot read {path} ({error.strerror}): check its path and owner"
        ) from None
    if not line:
        raise ValueError(f"{path} is empty: put the value in it")
    return line


def _kept_secret(path: Path) -> str:
    """Return the secret in this file, which is made on first use."""
    if not path.exists():
        # Linking fails if the file exists, so processes that start together agree on one secret.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_hex(32))
            draft.flush()
            os.fsync(draft.fileno())
            try:
                os.link(draft.name, path)
            except FileExistsError:
                return path.read_text().strip()
    secret = path.read_text().strip()
    if not secret:
        raise SettingError(
            f'{path} is empty: put in it the "secret" from the first line that `zcat BACKUP` '
            "prints, or delete it and restore that backup"
        )
    return secret
