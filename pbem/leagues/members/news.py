"""Telling everyone who is affected by a change of membership."""

from collections.abc import Iterable

from pbem.db import mails
from pbem.db.tables import Member, Player, Season
from pbem.leagues.context import LeagueContext
from pbem.players.profiles import find_player
from pbem.times import end_of_day, local_day


def tell(
    league: LeagueContext,
    news: mails.LeagueNews,
    players: Iterable[int] = (),
    *,
    organisers: bool = True,
    occasion: object = None,
) -> None:
    """Mail the news to `players` and the organisers, but not to whoever acted."""
    leaders = set(organiser_ids(league))
    readers = {*players, *(leaders if organisers else ())} - {news.by or 0}
    occasion = league.site.random_id(12) if occasion is None else occasion
    for_organisers = news.model_copy(update={"to_organiser": True})
    league.notify(for_organisers, sorted(readers & leaders), occasion)
    league.notify(news, sorted(readers - leaders), occasion)


def tell_organisers_outside(league: LeagueContext, season: Season, news: mails.LeagueNews) -> None:
    """Mail the news to the organisers who are not in the season, and so get none of its mail."""
    outside = [one for one in organiser_ids(league) if league.entry(season, one) is None]
    tell(league, news, outside, organisers=False)


def report_answer(league: LeagueContext, member: Member) -> None:
    """Add the member's yes or no to the one mail that the organisers get at the end of the day."""
    if league.session.get_one(Player, member.player_id).banned:
        return  # It was no answer of theirs.
    member.answered_at = league.now
    queue_answers(league, but_for=member.player_id)


def queue_answers(league: LeagueContext, but_for: int | None = None) -> None:
    """See that whoever organises the league now gets today's answers, if there are any."""
    day = local_day(league.now, league.row.zone)
    news = mails.Answers(league=league.id, day=day, to_organiser=True)
    readers = set(organiser_ids(league)) - {but_for or 0}
    league.notify(news, readers, day, due_at=end_of_day(day, league.row.zone))


def organiser_ids(league: LeagueContext) -> list[int]:
    """Return the organisers' ids, or the operator's if the league has none."""
    if organisers := league.organisers():
        return [organiser.id for organiser in organisers]
    address = league.site.settings.operator
    return [operator.id] if address and (operator := find_player(league.session, address)) else []
