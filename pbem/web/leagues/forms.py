"""Reading the form with a league's terms."""

from typing import Any

from pbem.leagues.terms import SeasonTerms
from pbem.web.forms import (
    Checkbox,
    Form,
    GameChoice,
    Text,
    TypedNumber,
)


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
