"""Challenges, by which players start a match themselves."""

from pbem.db.tables import Member
from pbem.errors import RefusedError
from pbem.language import _
from pbem.leagues import fixtures
from pbem.leagues.context import LeagueContext
from pbem.leagues.formats.ladder.format import Ladder
from pbem.leagues.formats.ladder.rungs import Rungs


def challenge(league: LeagueContext, member: Member, target: int) -> None:
    entry = league.entry(league.running_season, member.player_id)
    if entry is None or not isinstance(league.format, Ladder):
        raise RefusedError(_("You are not on a running ladder."))
    division = league.division(entry.division_id)
    fixtures.advance(division)
    pairing = Rungs(division).challenges(entry.id).get(target)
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
