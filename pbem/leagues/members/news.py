"""Telling everyone who is affected by a change of membership."""

from collections.abc import Iterable

from pbem.db import mails
from pbem.db.tables import Member, Player
from pbem.leagues.context import DivisionContext, LeagueContext
from pbem.players.profiles import find_player
from pbem.times import end_of_day, local_day


def tell(
    league: LeagueContext,
    news: mails.LeagueNews,
    players: Iterable[int] = (),
    *,
    organisers: bool = True,
) -> None:
    """Mail the news to `players` and the organisers, but not to whoever acted."""
    leaders = set(organiser_ids(league))
    readers = {*players, *(leaders if organisers else ())} - {news.by or 0}
    occasion = league.site.random_id(12)
    for_organisers = news.model_copy(update={"to_organiser": True})
    league.notify(for_organisers, sorted(readers & leaders), occasion)
    league.notify(news, sorted(readers - leaders), occasion)


def still_playing(division: DivisionContext) -> list[int]:
    return [entry.player_id for entry in division.entries.values() if not entry.out]


def report_answer(league: LeagueContext, member: Member) -> None:
    """Add the member's yes or no to the one mail that the organisers get at the end of the day."""
    if league.session.get_one(Player, member.player_id).banned:
        return  # It was no answer of theirs.
    member.answered_at = league.now
    day = local_day(league.now, league.row.zone)
    news = mails.Answers(league=league.id, day=day, to_organiser=True)
    readers = set(organiser_ids(league)) - {member.player_id}
    league.notify(news, readers, day, due_at=end_of_day(day, league.row.zone))


def organiser_ids(league: LeagueContext) -> list[int]:
    """Return the organisers' ids, or the operator's if the league has none."""
    if organisers := league.organisers():
        return [organiser.id for organiser in organisers]
    address = league.site.settings.operator
    return [operator.id] if address and (operator := find_player(league.session, address)) else []
