"""The base of every form, and the kinds of field that several forms share.

Something that a person typed wrongly raises RefusedError, which says why. Something that none of
our pages can have sent fails validation, and gets a 400.
"""

from datetime import date
from typing import Any, Self

from flask import abort, request
from flask_wtf import FlaskForm
from werkzeug.datastructures import CombinedMultiDict
from wtforms import BooleanField, Field, IntegerField, StringField
from wtforms.validators import AnyOf, InputRequired, NumberRange, Optional

from pbem.db.tables import Player
from pbem.errors import RefusedError
from pbem.language import _
from pbem.players.profiles import introduce
from pbem.text.addresses import clean_address
from pbem.times import parse_day

LONGEST_FIELD = 10_000
_FITS_A_COLUMN = NumberRange(0, 999_999_999)


class Form(FlaskForm):  # type: ignore[misc]  # Flask-WTF has no type hints.
    class Meta:
        csrf = False  # `action` checks that for every form that relies on the cookie.

    @classmethod
    def read(cls) -> Self:
        """Return the posted form, validated."""
        # Left to itself, Flask-WTF would also read a body of JSON.
        parts: list[Any] = [request.files, request.form]
        form = cls(CombinedMultiDict(parts))
        if not form.validate():
            abort(400)
        return form


class Text(StringField):
    """Text as it was typed, and empty if the field is missing."""

    data: str

    def __init__(self, default: str = "", **options: Any) -> None:
        super().__init__(default=default, **options)

    def process_formdata(self, valuelist: list[str]) -> None:
        super().process_formdata(_checked(valuelist[:1]))


class Choice(Text):
    """The value of one of a form's buttons."""

    def __init__(self, *values: str, **options: Any) -> None:
        super().__init__(validators=[AnyOf(values)], **options)


class GameChoice(Text):
    """A game's key, and after a colon any variant."""

    @property
    def key(self) -> str:
        return self.data.partition(":")[0]

    @property
    def variant(self) -> str | None:
        return self.data.partition(":")[2] or request.form.get("variant") or None


class Checkbox(BooleanField):
    """True if the field is there, whatever its value."""

    false_values = ()


class Number(IntegerField):
    """A number that the page supplies, in a hidden field, a list or a button."""

    data: int

    def __init__(self, **options: Any) -> None:
        super().__init__(validators=[InputRequired(), _FITS_A_COLUMN], **options)


class OptionalNumber(IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(validators=[Optional(), _FITS_A_COLUMN], **options)


class TypedNumber(Field):
    """A whole number that a person types. It is None if left empty."""

    data: int | None

    def process_formdata(self, valuelist: list[str]) -> None:
        if text := "".join(_checked(valuelist[:1])).strip():
            self.data = _whole_number(text)

    @property
    def required(self) -> int:
        return _whole_number("") if self.data is None else self.data


class Day(Field):
    """A date. It is None if left empty."""

    data: date | None

    def process_formdata(self, valuelist: list[str]) -> None:
        if text := "".join(_checked(valuelist[:1])).strip():
            self.data = parse_day(text)


class Texts(Field):
    """Every value that was posted under one name."""

    data: list[str]

    def __init__(self, **options: Any) -> None:
        super().__init__(default=list, **options)

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = _checked(valuelist)


class Numbers(Field):
    """Every number that was ticked under one name."""

    data: list[int]

    def __init__(self, **options: Any) -> None:
        super().__init__(default=list, **options)

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = [_whole_number(text) for text in _checked(valuelist)]


class AddressForm(Form):
    address = Text()

    def checked_address(self) -> str:
        return clean_address(self.address.data)


class ProfileForm(Form):
    name = Text()
    zone = StringField()
    language = StringField()

    def apply_to(self, player: Player) -> None:
        zone = player.zone if self.zone.data is None else self.zone.data
        introduce(player, self.name.data, zone, self.language.data)


def _checked(values: list[Any]) -> list[str]:
    """Return a field's texts, unless they are too long for anything to read them."""
    if not all(isinstance(value, str) for value in values):
        abort(400)  # A file, where text belongs.
    if sum(map(len, values)) > LONGEST_FIELD:
        raise RefusedError(_("That is far too long. Please shorten it, and try again."))
    return values


def _whole_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise RefusedError(_("“%(text)s” is not a whole number.", text=text[:20]))
    return int(text)
