"""Gettext, in the language of whoever is reading."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from babel.lists import format_list
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import NullTranslations, Translations

DEFAULT_LANGUAGE = "en"
LANGUAGES = {"en": "English", "de": "Deutsch"}
CATALOGUES = Path(__file__).parent / "translations"
_language: ContextVar[str] = ContextVar("language", default=DEFAULT_LANGUAGE)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    previous = _language.set(language)
    try:
        yield
    finally:
        _language.reset(previous)


def speak(language: str) -> None:
    """Switch to this language until the enclosing `speaking` block ends."""
    _language.set(language)


def current_language() -> str:
    return _language.get()


def locale() -> str:
    """Return the Babel locale for dates and lists. Our English is British."""
    language = _language.get()
    return "en_GB" if language == "en" else language


@cache
def _catalogue(language: str) -> NullTranslations:
    """Return a language's catalogue, compiled on first use so that there is no build step."""
    if language == DEFAULT_LANGUAGE:
        return NullTranslations()
    compiled = io.BytesIO()
    with (CATALOGUES / f"{language}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    return Translations(io.BytesIO(compiled.getvalue()))


def catalogue() -> NullTranslations:
    return _catalogue(_language.get())


def _(message: str, **values: object) -> str:
    return catalogue().gettext(message) % values


def ngettext(singular: str, plural: str, num: int, **values: object) -> str:
    return catalogue().ngettext(singular, plural, num) % {"num": num, **values}


def pgettext(context: str, message: str, **values: object) -> str:
    return str(catalogue().pgettext(context, message)) % values


def N_(message: str) -> str:
    """Mark a message to be translated later, when its reader is known. Return it unchanged."""
    return message


def listed(items: Iterable[str]) -> str:
    """Return the items as `a, b and c`, in the reader's language."""
    return format_list(list(items), locale=locale())


def alternatives(items: Iterable[str]) -> str:
    """Return the items as `a, b or c`, in the reader's language."""
    return format_list(list(items), style="or", locale=locale())


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
