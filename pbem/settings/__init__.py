"""The operator's settings: from the environment, else from `settings.env` in the data folder.

To add one, give `Settings` a field, read it in `settings_from`, and list it in `docs/settings.md`.
"""

import logging
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta
from email.headerregistry import Address
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from pbem.errors import RefusedError, SettingError
from pbem.settings import formats
from pbem.settings.folder import data_folder, kept_secret, values_in_file
from pbem.settings.formats import MailServer
from pbem.text.addresses import clean_address
from pbem.times import parse_duration

log = logging.getLogger(__name__)
T = TypeVar("T")

_LONGEST_REPLY_NAME = 20


@dataclass(frozen=True)
class Settings:
    data: Path
    database_url: str = field(repr=False)
    given_secret: str = field(repr=False)
    """PBEM_SECRET, or empty."""
    base_url: str | None
    trusted_proxy: str | None
    smtp: MailServer | None
    """None sends all mail to the built-in mailbox."""
    smtp_helo: str | None
    smtp_connections: int
    mail_from: Address
    mail_caps: dict[timedelta, int]
    """The most mails to send in each window of time."""
    reply_to: str | None
    token_in_subject: bool
    imap: MailServer | None
    operator: str | None
    open_signup: bool
    tick: timedelta
    """How often the worker looks for what is due."""

    @cached_property
    def secret(self) -> str:
        """PBEM_SECRET, or else the one in the data folder, which is made on first use."""
        return self.given_secret or kept_secret(self.data / "secret")

    @property
    def backups(self) -> Path:
        return self.data / "backups"

    def is_operator(self, address: str) -> bool:
        return address.lower() == (self.operator or "").lower()


def load_settings(environment: Mapping[str, str] = os.environ) -> Settings:
    """Read and check every setting, and write nothing. A wrong one raises a `SettingError`."""
    data = data_folder(environment)
    in_file = values_in_file(data)
    given = GivenValues({**in_file, **values_in_environment(environment)})
    settings = settings_from(data, given)
    for name in sorted(in_file.keys() - given.asked_for):
        log.warning(
            "pbem does not use %s in settings.env: check its spelling, "
            "or set it in the environment",
            name,
        )
    return settings


def values_in_environment(environment: Mapping[str, str]) -> dict[str, str]:
    """Return the settings that win over the file's. Empty means unset."""
    return {name: text for name, text in environment.items() if text and name.startswith("PBEM_")}


def settings_from(data: Path, given: "GivenValues") -> Settings:
    read = given.read
    smtp = given.read_server("PBEM_SMTP", formats.SMTP_PORTS)
    mail_from = read("PBEM_MAIL_FROM", formats.sender)
    if smtp and not mail_from:
        raise SettingError("PBEM_MAIL_FROM is needed with SMTP: set it to the sender's address")
    usual_signup = "invitation" if smtp else "open"
    caps = {
        timedelta(hours=1): read("PBEM_MAILS_AN_HOUR", formats.count),
        timedelta(days=1): read("PBEM_MAILS_A_DAY", formats.count),
    }
    settings = Settings(
        data=data,
        database_url=read("PBEM_DATABASE_URL", str) or f"sqlite:///{data / 'pbem.sqlite3'}",
        given_secret=(given.read_secret("PBEM_SECRET") or "").strip(),
        base_url=read("PBEM_BASE_URL", formats.site_address),
        trusted_proxy=read("PBEM_TRUSTED_PROXY", formats.proxy),
        smtp=smtp,
        smtp_helo=read("PBEM_SMTP_HELO", formats.host_name),
        smtp_connections=read("PBEM_SMTP_CONNECTIONS", formats.connections) or 4,
        mail_from=mail_from or Address("pbem", "pbem", "localhost"),
        mail_caps={window: most for window, most in caps.items() if most},
        reply_to=read("PBEM_REPLY_TO", clean_address) or (None if smtp else "play@localhost"),
        token_in_subject=read("PBEM_REPLY_TOKEN", formats.one_of("address", "subject"))
        == "subject",
        imap=given.read_server("PBEM_IMAP", formats.IMAP_PORTS),
        operator=read("PBEM_OPERATOR", clean_address),
        open_signup=(read("PBEM_SIGNUP", formats.one_of("open", "invitation")) or usual_signup)
        == "open",
        tick=read("PBEM_TICK", parse_duration) or timedelta(seconds=10),
    )
    if not (settings.token_in_subject or has_room_for_token(settings.reply_to or "")):
        raise SettingError(
            f"PBEM_REPLY_TO: before its @ it can have {_LONGEST_REPLY_NAME} characters and no +. "
            "Choose another, or set PBEM_REPLY_TOKEN=subject"
        )
    return settings


class GivenValues:
    """The text of the settings, by their names."""

    def __init__(self, values: Mapping[str, str]) -> None:
        self._values = values
        self.asked_for = set[str]()

    def read(self, name: str, parse: Callable[[str], T]) -> T | None:
        """Return the parsed value, or None if it is unset. `parse` may raise a `ValueError`."""
        self.asked_for.add(name)
        text = (self._values.get(name) or "").strip()
        try:
            return parse(text) if text else None
        except (RefusedError, ValueError) as error:
            raise SettingError(f"{name}: {error}") from None

    def read_secret(self, name: str) -> str | None:
        """Return a value as typed, or the line in the file that `NAME_FILE` names."""
        self.asked_for |= {name, f"{name}_FILE"}
        if self._values.get(name) and self._values.get(f"{name}_FILE"):
            raise SettingError(f"{name} and {name}_FILE are both set: unset one")
        return self._values.get(name) or self.read(f"{name}_FILE", formats.line_in_file)

    def read_server(self, name: str, ports: Mapping[str, int]) -> MailServer | None:
        """Return the server at `NAME_URL`, with `NAME_PASSWORD` if that is set."""
        server = self.read(f"{name}_URL", lambda url: formats.mail_server(url, ports))
        password = self.read_secret(f"{name}_PASSWORD")
        if not (server and password):
            return server
        if not server.user:
            raise SettingError(
                f"{name}_PASSWORD needs a user: put user@ before the host in {name}_URL"
            )
        return replace(server, password=password)


def has_room_for_token(reply_to: str) -> bool:
    """Return whether `+TOKEN` can be added to this address."""
    name = reply_to.partition("@")[0]
    return "+" not in name and len(name) <= _LONGEST_REPLY_NAME
