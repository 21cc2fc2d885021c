"""Divisions in words: their titles, points, ties and terms."""

from babel import Locale
from babel.numbers import format_decimal

from pbem.language import _, locale, ngettext
from pbem.leagues.division import DivisionContext
from pbem.leagues.standings import Tie, TieBreak
from pbem.leagues.terms import SeasonTerms


def division_title(level: int, name: str = "") -> str:
    """Return `Division 2`, `Division B`, or a longer name as it is."""
    if len(name) > 3 or (len(name) == 3 and not name.isupper()):
        return name
    return _("Division %(name)s", name=name or level)


def points_text(points: float) -> str:
    """Return points with a half as a fraction, such as `2½`."""
    whole, half = divmod(round(2 * points), 2)
    return f"{whole or ''}½" if half else str(whole)


def place_text(place: int) -> str:
    """Return a place as an ordinal number, such as `3rd`."""
    forms = {
        "one": _("%(place)dst", place=place),
        "two": _("%(place)dnd", place=place),
        "few": _("%(place)drd", place=place),
        "other": _("%(place)dth", place=place),
    }
    return forms.get(Locale.parse(locale()).ordinal_form(place), forms["other"])


def tie_text(division: DivisionContext, tie: Tie) -> str:
    words = {
        "upper": division.name(tie.upper.entry.id),
        "lower": division.name(tie.lower.entry.id),
        "own": format_decimal(tie.upper.figures[tie.rule], locale=locale()),
        "other": format_decimal(tie.lower.figures[tie.rule], locale=locale()),
    }
    match tie.rule:
        case TieBreak.DUELS:
            why = _("by the duels among the tied, %(own)s to %(other)s", **words)
        case TieBreak.SONNEBORN_BERGER:
            why = _("by Sonneborn-Berger, %(own)s to %(other)s", **words)
        case TieBreak.MISSES:
            why = _("by fewer missed deadlines, %(own)s to %(other)s", **words)
        case TieBreak.LOT:
            why = _("by lot")
    return _("%(upper)s is ahead of %(lower)s %(why)s.", why=why, **words)


def schedule_text(terms: SeasonTerms) -> str:
    if terms.seats_per_match > 2:
        count = terms.seats_per_match * (1 + terms.double)
        return _("You play %(count)d matches in a season.", count=count)
    if terms.double:
        return _("You meet everyone in your division twice.")
    return _("You meet everyone in your division once.")


def up_and_down_text(terms: SeasonTerms) -> str:
    if not terms.up_and_down:
        return _("Nobody is promoted or relegated.")
    return ngettext(
        "After a season %(num)d goes up, and %(num)d down. Newcomers start at the bottom.",
        "After a season up to %(num)d go up, and as many down. Newcomers start at the bottom.",
        terms.up_and_down,
    )
