"""Reading the forms that set a league up."""

import csv
import io
from collections.abc import Sequence
from typing import Any

from flask_wtf.file import FileField
from wtforms import StringField

from pbem.leagues.roster import read_roster
from pbem.leagues.sheets import LARGEST_FILE
from pbem.leagues.terms import SeasonTerms
from pbem.players.contacts import Contact
from pbem.web.forms import (
    Checkbox,
    Form,
    Text,
    TypedNumber,
)


class TermsForm(Form):
    game = Text()
    clock = Text()
    last_day = Text()
    double = Checkbox()
    weekends = Checkbox()
    no_vacation = Checkbox()
    seats_per_match = TypedNumber(name="table")
    division = TypedNumber()
    misses = TypedNumber()
    up_and_down = TypedNumber()
    at_once = TypedNumber()
    days = TypedNumber()
    break_days = TypedNumber()

    def terms(self) -> SeasonTerms:
        """Return the checked terms. A number that was left empty gets its default."""
        numbers: dict[str, Any] = {
            name: field.data
            for name, field in self._fields.items()
            if isinstance(field, TypedNumber) and field.data is not None
        }
        terms = SeasonTerms(
            game=self.game.data,
            double=self.double.data,
            weekends=self.weekends.data,
            vacation=not self.no_vacation.data,
            clock=self.clock.data or SeasonTerms.clock,
            last_day=self.last_day.data.strip() or None,
            **numbers,
        )
        return SeasonTerms(**terms.stored())


class RosterForm(Form):
    file = FileField()
    roster = StringField(default="")  # It has a limit of its own.

    def contacts(self) -> list[Contact]:
        """Return the people in the uploaded file if there is one, else those in the text box."""
        upload, typed = self.file.data, self.roster.data
        content = upload.read(LARGEST_FILE + 1) if upload else str(typed).encode()
        return read_roster(content) if upload or content.strip() else []


def roster_text(roster: Sequence[Contact]) -> str:
    """Return the roster as CSV for the text box, so that a preview needs no second upload."""
    text = io.StringIO()
    rows = ((contact.name, contact.address) for contact in roster)
    csv.writer(text, lineterminator="\n").writerows([("Name", "Email"), *rows] if roster else [])
    return text.getvalue()
