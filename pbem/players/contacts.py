"""Addresses as people paste them."""

import re
from dataclasses import dataclass
from email.errors import HeaderParseError
from email.header import decode_header, make_header

from pbem.language import _
from pbem.players.people import LONGEST_NAME, looks_like_address, one_line
from pbem.store.addresses import clean_address
from pbem.store.errors import RefusedError

LONGEST_PASTE = 5000
# `email.utils.getaddresses` reads only well-formed headers, and people paste much else.
_ADDRESS = re.compile(r"""(?:mailto:)?([^\s<>()\[\],;:"“”]*@[^\s<>()\[\],;:"“”]*)""")
_TRAILING_NAME = re.compile(r"[ \t]*\(([^()@]*)\)")
_DECORATION = " \t\n<>()[],;:\"'“”‘’-•*"


@dataclass(frozen=True)
class Contact:
    address: str
    name: str | None = None


def read_contacts(text: str) -> list[Contact]:
    """Reads `ada@…`, `Ada <ada@…>`, `"Lee, Ada" <ada@…>` and `ada@… (Ada)`, however separated."""
    if len(text) > LONGEST_PASTE:
        raise RefusedError(_("That is more than %(most)d characters.", most=LONGEST_PASTE))
    contacts: dict[str, Contact] = {}
    position = 0
    while found := _ADDRESS.search(text, position):
        address = clean_address(found[1].strip("'‘’").rstrip("."))
        name = _name_before(text[position : found.start()])
        position = found.end()
        if trailing := _TRAILING_NAME.match(text, position):
            name, position = name or trailing[1], trailing.end()
        # Some programs write the address twice, once in place of the name.
        contacts.setdefault(address.lower(), Contact(address, usable_name(name)))
    _refuse_leftover(text[position:])
    return list(contacts.values())


def read_contact(text: str) -> Contact:
    contacts = read_contacts(text)
    if len(contacts) != 1:
        raise RefusedError(_("Please give exactly one email address."))
    return contacts[0]


def usable_name(text: str) -> str | None:
    name = one_line(_without_encoded_words(text))[:LONGEST_NAME].strip()
    return name if name and not looks_like_address(name) else None


def _name_before(gap: str) -> str:
    """The name at the end of the text between two addresses. Anything else there is a mistake."""
    if quoted := re.search(r'["“]([^"“”]+)["”]\s*[<,;]?\s*$', gap):
        _refuse_leftover(gap[: quoted.start()])
        return quoted[1]
    # Before `<`, a comma is part of the name, as Outlook writes it: Lee, Ada <ada@…>.
    bracketed = gap.rstrip().endswith(("<", "["))
    *earlier, name = re.split(r"[;\n]" if bracketed else r"[,;\n]", gap)
    for text in earlier:
        _refuse_leftover(text)
    name = re.sub(r"^(?:to|cc|an):|^(?:and|und|&)(?:\s|$)", "", name.strip(">,; \t"), flags=re.I)
    name = name.strip(_DECORATION)
    if re.search(r"\w\.[a-z]{2,}(?:\s|,|$)", name):
        _refuse_leftover(name)
    return name


def _refuse_leftover(text: str) -> None:
    if leftover := text.strip(_DECORATION + ".\r"):
        raise RefusedError(
            _("“%(text)s” is not an email address: it has no @.", text=one_line(leftover)[:80])
        )


def _without_encoded_words(text: str) -> str:
    try:
        return str(make_header(decode_header(text))) if "=?" in text else text
    except (HeaderParseError, LookupError, ValueError):
        return text
