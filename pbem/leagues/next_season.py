"""Who plays in the next season, as things stand."""

from pbem.leagues import ratings
from pbem.leagues.context import LeagueContext
from pbem.leagues.formats.contract import DrawnDivision


def next_draw(league: LeagueContext) -> list[DrawnDivision]:
    """Return next season's divisions. There are none with too few players."""
    coming = [member.player_id for member in league.coming_members()]
    if len(coming) < league.terms.seats_per_match:
        return []
    rated = ratings.of_members(league)
    return league.format.draw(league, sorted(coming, key=lambda p: -rated.get(p, ratings.UNRATED)))
