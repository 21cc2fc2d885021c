"""Translating into the language of whoever is reading, with its articles and cases."""

import io
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from babel.lists import format_list
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_percent
from babel.support import NullTranslations, Translations

DEFAULT_LANGUAGE = "en"
LANGUAGES = {"en": "English", "de": "Deutsch"}
CATALOGUES = Path(__file__).parent / "translations"
_PLACEHOLDER = re.compile(r"%\((\w+)\)s")
_CASES = ("nom", "acc", "dat")
# A name stands alone, or before its bracket, as each does in "Regent (A) und Herzogin (B)".
_NAME = re.compile(r"^\w+$|\w+(?= \()")
_OTHER_CATALOGUES: dict[str, dict[Path, Translations]] = {}
_language: ContextVar[str] = ContextVar("language", default=DEFAULT_LANGUAGE)


def _(message: str, **values: object) -> str:
    """Translate a message, and put in the values for its `%(name)s` placeholders."""
    return message and filled(catalogue().gettext(message), values)


def ngettext(singular: str, plural: str, num: int, **values: object) -> str:
    return filled(catalogue().ngettext(singular, plural, num), {"num": num, **values})


def pgettext(context: str, message: str, **values: object) -> str:
    return filled(str(catalogue().pgettext(context, message)), values)


def N_(message: str) -> str:
    """Mark a message to be translated later, when its reader is known. Return it unchanged."""
    return message


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Translate into this language during the block."""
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


def listed(items: Iterable[str]) -> str:
    """Return the items as `a, b and c`, in the reader's language."""
    return format_list(list(items), locale=locale())


def alternatives(items: Iterable[str]) -> str:
    """Return the items as `a, b or c`, in the reader's language."""
    return format_list(list(items), style="or", locale=locale())


_percent = lru_cache(maxsize=512)(format_percent)  # A list of attacks has dozens of odds.


def percent_text(share: float) -> str:
    """Return a share with all its digits, as `62.5%` or `62,5 %`."""
    return _percent(share, locale=locale(), decimal_quantization=False)


def number_text(number: int | str) -> str:
    """Return a whole number with a true minus sign."""
    return str(number).replace("-", "\N{MINUS SIGN}")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def catalogue() -> NullTranslations:
    return _catalogue(_language.get())


def add_catalogues(folder: Path) -> None:
    """Add a game's own `de.po` and the like. Our catalogue is asked first."""
    for language in LANGUAGES.keys() - {DEFAULT_LANGUAGE}:
        if (path := folder / f"{language}.po").is_file():
            _OTHER_CATALOGUES.setdefault(language, {})[folder] = _compiled(path)
            _catalogue.cache_clear()


def filled(translation: str, values: Mapping[str, object]) -> str:
    """Return a translation with its values put in.

    `%(card__acc)s` is the value `card` in the form `acc`, as the language's TOML file gives it.
    `%(card__Acc)s` is the same for the start of a sentence.
    """
    if _language.get() == DEFAULT_LANGUAGE or not values:
        return translation % values
    grammar, values = _grammar(_language.get()), dict(values)
    for found in _PLACEHOLDER.finditer(translation):
        key = found[1]
        name, _mark, form = key.partition("__")
        words = bare = str(values[name])
        if form:
            words = grammar.inflected(bare, form.lower())
            # A name from a record's own map keeps its spelling.
            values[key] = capitalised(words) if form[0].isupper() and words != bare else words
        if grammar.unnamed["name"] in bare:
            values[key] = grammar.with_deleted_name(bare, translation[: found.start()], key)
    return translation % values


@cache
def _catalogue(language: str) -> NullTranslations:
    """Return a language's catalogue, compiled on first use so that there is no build step."""
    if language == DEFAULT_LANGUAGE:
        return NullTranslations()
    own = _compiled(CATALOGUES / f"{language}.po")
    for other in _OTHER_CATALOGUES.get(language, {}).values():
        own.add_fallback(copy(other))  # Fallbacks are chained, which changes each.
    return own


def _compiled(path: Path) -> Translations:
    compiled = io.BytesIO()
    with path.open("rb") as source:
        write_mo(compiled, read_po(source, abort_invalid=True))
    return Translations(io.BytesIO(compiled.getvalue()))


@dataclass(frozen=True)
class _Grammar:
    """A language's names with their articles and cases."""

    forms: dict[str, dict[str, str]]
    """Each known name in each of its forms."""
    plain: dict[str, str]
    """The pattern of each form, for all other names."""
    unnamed: dict[str, Any]
    """The forms of a deleted account's name."""

    @classmethod
    def read(cls, path: Path) -> "_Grammar":
        rules = tomllib.loads(path.read_text("utf-8"))
        forms = {}
        for kind in rules["classes"].values():
            for name in kind["names"]:
                patterns = rules["plain"] | kind["forms"] | rules["exceptions"].get(name, {})
                cases = dict.fromkeys(_CASES, name) | rules["endings"].get(name, {})
                forms[name] = {form: text.format(**cases) for form, text in patterns.items()}
        return cls(forms, rules["plain"], rules["unnamed"])

    def inflected(self, text: str, form: str) -> str:
        """Return a name, or a list of names with brackets, in this form."""
        if any(name in self.forms for name in _NAME.findall(text)):
            return _NAME.sub(lambda name: self.forms.get(name[0], {}).get(form, name[0]), text)
        return self.plain[form].format(**dict.fromkeys(_CASES, text))

    def with_deleted_name(self, text: str, before: str, key: str) -> str:
        """Put a deleted account's name into the case that the words `before` it ask for."""
        words = before.split()
        last = words[-1] if words else ""
        is_dative = last.lower() in self.unnamed["dative_after"] or key.endswith(("whom", "__wem"))
        text = text.replace(self.unnamed["name"], self.unnamed["dative" if is_dative else "usual"])
        return capitalised(text) if not last or last[-1] in ".!?" else text


@cache
def _grammar(language: str) -> _Grammar:
    return _Grammar.read(CATALOGUES / f"{language}.toml")
