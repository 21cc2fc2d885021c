"""The forms that several league pages share: the terms, and a roster."""

from dataclasses import dataclass
from typing import Any

from flask import request
from flask_wtf.file import FileField
from wtforms import StringField

from pbem.language import _, listed, ngettext
from pbem.leagues.members.inviting import Outcome
from pbem.leagues.rosters.people import BadRow, Roster, RosterError, examine_roster
from pbem.leagues.rosters.sheets import LARGEST_FILE, file_text
from pbem.leagues.terms import SeasonTerms
from pbem.web.forms import Checkbox, Form, GameChoice, Text, TypedNumber

MOST_BAD_ROWS = 500
_MEND = "mend-"
_MOST_NAMED = 10


class TermsForm(Form):
    format = Text()
    game = GameChoice()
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
    seasons = TypedNumber()

    def terms(self, old: SeasonTerms | None = None) -> SeasonTerms:
        """Return the checked terms. A number that was left empty gets its default.

        A league keeps its `old` format.
        """
        numbers: dict[str, Any] = {
            name: field.data
            for name, field in self._fields.items()
            if isinstance(field, TypedNumber) and field.data is not None
        }
        if old and not self.seasons.raw_data:
            numbers["seasons"] = old.seasons
        terms = SeasonTerms(
            format=old.format if old else self.format.data or SeasonTerms.format,
            game=self.game.key,
            variant=self.game.variant,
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


@dataclass(frozen=True)
class PostedRoster:
    text: str
    """The list for the text box, so that a preview needs no second upload."""
    roster: Roster
    unsettled: list[BadRow]
    """The bad rows that the organiser has neither mended nor seen and left empty."""

    @classmethod
    def read(cls) -> "PostedRoster":
        """Read the uploaded file if there is one, and else the text box."""
        form = RosterForm.read()
        upload = form.file.data
        text = file_text(upload.read(LARGEST_FILE + 1)) if upload else str(form.roster.data)
        fields = request.form.items()
        mends = {
            name.removeprefix(_MEND): typed for name, typed in fields if name.startswith(_MEND)
        }
        roster = examine_roster(text, mends) if upload or text.strip() else Roster()
        if len(roster.bad_rows) > MOST_BAD_ROWS:
            raise RosterError(roster.bad_rows)
        return cls(
            text, roster, [row for row in roster.left_out if row.mend or row.key not in mends]
        )

    def require_settled(self) -> None:
        if self.unsettled:
            raise RosterError(self.unsettled)

    def has(self, address_key: str) -> bool:
        return any(one.address.lower() == address_key for one in self.roster.people)


def outcome_text(outcome: Outcome, left_out: list[BadRow] | None = None) -> str:
    """Return what has happened to each kind of person on the list."""
    parts = [
        ngettext(
            "%(num)d invitation is on its way.",
            "%(num)d invitations are on their way.",
            outcome.mailed,
        )
        if outcome.mailed
        else _("No invitation was sent.")
    ]
    if outcome.already_in:
        parts.append(_("Already in the league: %(count)d.", count=outcome.already_in))
    if names := _some(outcome.not_asked):
        parts.append(
            _(
                "Not asked, as they have said no, are out or can’t be invited: %(names)s.",
                names=names,
            )
        )
    if names := _some(outcome.not_mailed):
        parts.append(_("On the list, but we can’t mail them just now: %(names)s.", names=names))
    if names := _some([row.who or _("row %(row)d", row=row.number) for row in left_out or ()]):
        parts.append(_("Left out: %(names)s.", names=names))
    return " ".join(parts)


def _some(names: list[str]) -> str:
    """Return a few of the names. The message must fit in a cookie."""
    shown, more = [name[:30] for name in names[:_MOST_NAMED]], len(names) - _MOST_NAMED
    return listed([*shown, _("%(count)d more", count=more)] if more > 0 else shown) if names else ""
