"""Reading what is typed at `pbem setup`, which may be shorter than the setting itself."""

from dataclasses import replace
from typing import Literal
from urllib.parse import urlsplit

from pbem.settings import formats
from pbem.settings.formats import MailServer, is_ip_address, is_loopback
from pbem.setup.providers import Provider, provider_of

Protocol = Literal["smtp", "imap"]
NONE = "none"
PORTS = {"smtp": formats.SMTP_PORTS, "imap": formats.IMAP_PORTS}
_USUAL_SCHEMES = {"smtp": "smtp+starttls", "imap": "imaps"}


def site_address(text: str) -> str:
    url = formats.site_address(text if "://" in text else f"https://{text}")
    parts = urlsplit(url)
    if parts.username or parts.port == 0:
        raise ValueError(f"“{text}” is not a site's address. Write it like play.example.org")
    if is_loopback(host := _host(parts.hostname or "")):
        return url
    if is_ip_address(host) or "." not in host:
        raise ValueError(f"{host} can get no certificate: give a name like play.example.org")
    if parts.scheme == "http":
        raise ValueError("a link in a mail opens a player's seat, so begin with https://")
    return url


def sender(text: str) -> str:
    _require_password_login(provider_of(domain=formats.sender(text).domain))
    return text


def server(kind: Protocol, text: str, address: str) -> MailServer | None:
    """Read a URL as the settings have it, or `host[:port]`, where the user is the address."""
    if text.lower() in ("", NONE):
        if kind == "smtp":
            raise ValueError("mail needs a server: your provider's help pages name it, as SMTP")
        return None
    is_url = "://" in text
    found = formats.mail_server(text if is_url else f"{_USUAL_SCHEMES[kind]}://{text}", PORTS[kind])
    found = replace(found, host=_host(found.host))
    _require_password_login(provider_of(host=found.host))
    if not is_url:
        found = replace(found, scheme=_scheme(kind, found))
    return replace(found, user=found.user or (None if is_url and kind == "smtp" else address))


def _scheme(kind: Protocol, server: MailServer) -> str:
    if server.port == PORTS[kind][f"{kind}s"]:
        return f"{kind}s"
    return kind if is_loopback(server.host) else f"{kind}+starttls"


def _host(name: str) -> str:
    return name if is_ip_address(name) else formats.host_name(name)


def _require_password_login(provider: Provider) -> None:
    if not provider.takes_password:
        says = "as far as we know, " if "takes_password" in provider.unconfirmed else ""
        raise ValueError(
            f"{says}{provider.name} lets no program log in with a password, which pbem needs. "
            "Make the club a mailbox elsewhere, such as at Posteo, mailbox.org or Gmail"
        )
