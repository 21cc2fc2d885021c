"""Challenges, by which players start a match themselves where the format lets them."""

from pbem.db.tables import Entry, Member
from pbem.errors import RefusedError
from pbem.language import _
from pbem.leagues import fixtures
from pbem.leagues.context import DivisionContext, LeagueContext


def options_of(division: DivisionContext, entry: Entry) -> dict[int, list[str]]:
    """Return whom the entry may challenge, each with the names of all who would be at the table."""
    found = division.format.challenges(division.field(), entry.id)
    return {
        target: [division.name(division.entries[one]) for one in pairing.entries[1:]]
        for target, pairing in found.items()
    }


def challenge(league: LeagueContext, member: Member, target: int) -> None:
    entry = league.entry(league.running_season, member.player_id)
    if entry is None:
        raise RefusedError(_("You are not in the running season."))
    division = league.division(entry.division_id)
    fixtures.advance(division)
    pairing = division.format.challenges(division.field(), entry.id).get(target)
    if pairing is None:
        raise RefusedError(
            _("You can’t make that challenge now. Things may have changed meanwhile.")
        )
    fixtures.add_fixtures(division, [pairing])
    fixtures.advance(division)


def set_pairing(league: LeagueContext, member: Member, wanted: bool) -> None:
    """Set whether the member is paired automatically."""
    member.wants_pairing = wanted
    league.review_soon()
