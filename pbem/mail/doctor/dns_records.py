"""Whether the sender's domain has the records that receivers look for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from ipaddress import ip_address
from urllib.parse import urlsplit

import dns.exception
import dns.resolver

from pbem.errors import RefusedError

_USUAL_SELECTORS = (
    "default",
    "google",
    "selector1",
    "selector2",
    "mail",
    "dkim",
    "k1",
    "s1",
    "fm1",
)


class Verdict(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "FAILED"


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    topic: str
    text: str


def nameserver_at(text: str | None) -> tuple[str, int] | None:
    """Return the address and port in `IP[:PORT]`. None stands for the system's nameserver."""
    if not text:
        return None
    try:
        parts = urlsplit(f"//[{text}]" if text.count(":") > 1 else f"//{text}")
        return str(ip_address(parts.hostname or "")), parts.port or 53
    except ValueError:
        raise RefusedError(f"“{text}” is not a nameserver: give its IP address") from None


def check_domain(
    domain: str, selectors: Sequence[str], nameserver: tuple[str, int] | None
) -> Iterator[Finding]:
    try:
        resolver = dns.resolver.Resolver(configure=nameserver is None)
        if nameserver:
            resolver.port, resolver.nameservers = nameserver[1], [nameserver[0]]
        yield _spf(resolver, domain)
        yield _dkim(resolver, domain, selectors)
        yield _dmarc(resolver, domain)
    except dns.exception.DNSException as error:
        why = f"no answer about {domain} ({type(error).__name__}): try --nameserver"
        yield Finding(
            Verdict.WARNING, "DNS", f"SPF, DKIM and DMARC were not all checked, with {why}"
        )


def _spf(resolver: dns.resolver.Resolver, domain: str) -> Finding:
    records = _txt_records(resolver, domain, r"^v=spf1\b")
    if len(records) != 1:
        cure = f'give {domain} one TXT record, like "v=spf1 include:YOUR-PROVIDER ~all"'
        return Finding(Verdict.FAILED, "SPF", f"there are {len(records)} records: {cure}")
    if re.search(r"\s\+?all\b", records[0]) or records[0].split()[1:] == ["-all"]:
        cure = "name your provider in it, and end it with ~all"
        return Finding(Verdict.FAILED, "SPF", f"it lets everyone send, or nobody: {cure}")
    return Finding(Verdict.OK, "SPF", records[0])


def _dkim(resolver: dns.resolver.Resolver, domain: str, selectors: Sequence[str]) -> Finding:
    for selector in selectors or _USUAL_SELECTORS:
        if _txt_records(resolver, f"{selector}._domainkey.{domain}", r"(^|;)\s*p=\s*[^;\s]"):
            return Finding(Verdict.OK, "DKIM", f"there is a key for the selector {selector}")
    if selectors:
        return Finding(Verdict.FAILED, "DKIM", "no key for that selector: publish your provider's")
    cure = "turn DKIM on at your provider, or name your selector with --dkim-selector"
    return Finding(Verdict.WARNING, "DKIM", f"no key for the usual selectors: {cure}")


def _dmarc(resolver: dns.resolver.Resolver, domain: str) -> Finding:
    labels = domain.split(".")
    for parent in (".".join(labels[cut:]) for cut in range(max(1, len(labels) - 1))):
        if records := _txt_records(resolver, f"_dmarc.{parent}", r"^v=DMARC1\s*;.*\bp="):
            return Finding(Verdict.OK, "DMARC", records[0])
    cure = f'give _dmarc.{domain} the TXT record "v=DMARC1; p=none"'
    return Finding(Verdict.FAILED, "DMARC", f"there is no record: {cure}")


def _txt_records(resolver: dns.resolver.Resolver, name: str, pattern: str) -> list[str]:
    try:
        answer = resolver.resolve(f"{name}.", "TXT", lifetime=4)
    except (dns.resolver.NXDOMAIN, dns.resolver.NoAnswer):
        return []
    texts = (b"".join(record.strings).decode(errors="replace") for record in answer)
    return [text for text in texts if re.search(pattern, text, re.I)]
