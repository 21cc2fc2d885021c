"""Checking one mail address, and finding those in a text."""

import re

import email_validator

from pbem.errors import RefusedError
from pbem.language import DEFAULT_LANGUAGE, _, current_language

# These are reserved for trying things out, which is what the built-in mailbox is for.
for _domain in ("test", "localhost"):
    email_validator.SPECIAL_USE_DOMAIN_NAMES.remove(_domain)

_LONGEST_ADDRESS = 400  # The standard's 254, and room for a name before it.
_ADDRESS = re.compile(r"[\w.+=%'&#$!*/?^`{|}~-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,9}")


def clean_address(text: str) -> str:
    """Check an address, and return it as mail servers want it.

    It makes no DNS query, which could take many seconds.
    """
    if len(text.strip()) > _LONGEST_ADDRESS:
        raise RefusedError(_("“%(text)s” is not an email address.", text=text.strip()[:80] + "…"))
    try:
        checked = email_validator.validate_email(
            text.strip().removeprefix("mailto:"),
            check_deliverability=False,
            allow_smtputf8=False,
            allow_display_name=True,
        )
    except email_validator.EmailNotValidError as error:
        # The library gives its reasons only in English.
        why = error if current_language() == DEFAULT_LANGUAGE else _("Please check it for a typo.")
        raise RefusedError(
            _("“%(text)s” is not an email address. %(why)s", text=text.strip()[:80], why=why)
        ) from None
    address = str(checked.ascii_email)
    # Mail libraries would decode this as an encoded word, and so reach some other address.
    if "=?" in address:
        raise RefusedError(_("“%(text)s” is not an email address.", text=address))
    return address


def addresses_in(text: str) -> set[str]:
    """Return the addresses in a text, in lower case."""
    return {found.lower().strip("'`") for found in _ADDRESS.findall(text)}


def without_addresses(text: str) -> str:
    return _ADDRESS.sub("…", text)
