"""What several league pages share: the form for the terms, and what came of inviting people."""

from typing import Any

from pbem.language import _, listed, ngettext
from pbem.leagues.members.inviting import Outcome
from pbem.leagues.rosters.people import BadRow
from pbem.leagues.terms import SeasonTerms
from pbem.web.forms import Checkbox, Form, GameChoice, Text, TypedNumber

_MOST_NAMED = 10
_NUMBERS_OF_SOME = ("seasons", "break_days", "at_once")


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
        # Each format's form has only some of the fields, and the others keep their values.
        unasked = (name for name in _NUMBERS_OF_SOME if old and not self[name].raw_data)
        numbers |= {name: getattr(old, name) for name in unasked}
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
        parts.append(_("Already in: %(count)d.", count=outcome.already_in))
    if names := _some(outcome.not_asked):
        parts.append(
            _(
                "Not asked, as they have said no, are out or can’t be invited: %(names)s.",
                names=names,
            )
        )
    if names := _some(outcome.not_mailed):
        parts.append(_("On the list, but we can’t mail them just now: %(names)s.", names=names))
    if names := left_out_names(left_out or []):
        parts.append(_("Left out: %(names)s.", names=names))
    return " ".join(parts)


def left_out_names(rows: list[BadRow]) -> str:
    return _some([row.who or _("row %(row)d", row=row.number) for row in rows])


def _some(names: list[str]) -> str:
    """Return a few of the names. The message must fit in a cookie."""
    shown, more = [name[:30] for name in names[:_MOST_NAMED]], len(names) - _MOST_NAMED
    return listed([*shown, _("%(count)d more", count=more)] if more > 0 else shown) if names else ""
