"""An organiser's choice of someone's division for the next season."""

from pbem.db.tables import Member, Player, RulingKind
from pbem.errors import RefusedError
from pbem.language import _
from pbem.leagues.context import LeagueContext
from pbem.leagues.formats.divisions.draw import check_size
from pbem.leagues.next_season import next_draw
from pbem.leagues.ruling_log import clean_reason, publish


def move_member(league: LeagueContext, by: Player, member: Member, level: int, reason: str) -> None:
    """Put a member in another of next season's divisions, and publish that as a ruling."""
    league.require_open()
    drawn, names = next_draw(league), league.row.division_names
    own = next((one for one in drawn if member.player_id in one.players), None)
    if own is None:
        raise RefusedError(_("That member is not in the coming season."))
    if not 1 <= level <= len(drawn):
        raise RefusedError(_("There is no such division."))
    chosen = drawn[level - 1]
    if chosen is own:
        raise RefusedError(_("They are in that division already."))
    if len(own.players) <= league.terms.seats_per_match:
        raise RefusedError(_("That would leave too few for a table. Move someone else in first."))
    check_size(len(chosen.players) + 1)
    member.next_level = names.index(chosen.name) + 1 if names and not league.seasons else level
    details = {"player": member.player_id, "level": level, "name": chosen.name}
    publish(league, by.id, RulingKind.MOVE, clean_reason(reason), [member.player_id], **details)
