"""The ways to run a competition. A new one is a folder here, a line below, and a template."""

from pbem.db.tables import League
from pbem.errors import RefusedError
from pbem.language import _
from pbem.leagues.formats.contract import Format
from pbem.leagues.formats.cup.format import Cup
from pbem.leagues.formats.divisions.format import Divisions
from pbem.leagues.formats.ladder.format import Ladder
from pbem.leagues.terms import SeasonTerms

FORMATS: dict[str, Format] = {one.key: one for one in (Divisions(), Cup(), Ladder())}


def format_of_league(league: League) -> Format:
    return format_of(SeasonTerms(**league.terms))


def format_of(terms: SeasonTerms) -> Format:
    if terms.format not in FORMATS:
        raise RefusedError(_("There is no such kind of league."))
    return FORMATS[terms.format]
