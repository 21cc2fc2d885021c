"""Knowing the test mail again, when it comes back from our own address."""

import re

from pbem.site import Site

_SUBJECT = re.compile(r"pbem test (\w{12})-(\w{24})")


def probe_key(site: Site, subject: str) -> str | None:
    """Return the key of the test mail with this subject, or None if it is not one of ours."""
    found = _SUBJECT.match(subject)
    return found[1] if found and found[0] == probe_subject(site, found[1]) else None


def probe_subject(site: Site, key: str) -> str:
    return f"pbem test {key}-{site.signer.derive(f'probe/{key}')}"
