"""What we know of the usual mail providers."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Provider:
    name: str = ""
    """Empty for one that we don't know."""
    domains: Sequence[str] = ()
    """Those of its addresses. Here and in `hosts`, `*` and `?` work as in a shell."""
    smtp: str = ""
    imap: str = ""
    hosts: Sequence[str] = ()
    """Its servers other than `smtp`, by which a mailbox under the club's own domain is known."""
    mails_an_hour: int = 0
    mails_a_day: int = 0
    plus_addresses: bool | None = None
    """Unless this is false, a test mail finds out."""
    takes_password: bool = True
    first: str = ""
    """What the operator must do or know before logging in."""
    unconfirmed: Sequence[str] = ()
    """The keys for which we have no source."""

    def owns(self, domain: str) -> bool:
        return any(fnmatch(domain, pattern) for pattern in self.domains)

    def runs(self, host: str) -> bool:
        return any(fnmatch(host, name) for name in (*self.hosts, self.smtp.partition(":")[0]))

    @property
    def caps(self) -> dict[str, str]:
        """The settings that keep us a tenth under its caps, as people send from a mailbox too."""
        caps = {"PBEM_MAILS_AN_HOUR": self.mails_an_hour, "PBEM_MAILS_A_DAY": self.mails_a_day}
        return {name: str(most * 9 // 10) for name, most in caps.items() if most}


@cache
def all_providers() -> list[Provider]:
    text = files(__package__).joinpath("providers.toml").read_text("utf-8")
    return [Provider(**facts) for facts in tomllib.loads(text)["provider"]]


def provider_of(domain: str = "", host: str = "") -> Provider:
    """Return whoever runs that mail server, or else has that domain."""

    def fit(provider: Provider) -> tuple[bool, bool]:
        return bool(host) and provider.runs(host), provider.owns(domain)

    return max((Provider(), *all_providers()), key=fit)
