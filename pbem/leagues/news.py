"""Telling everyone who is affected by a change of membership."""

from collections.abc import Iterable
from enum import StrEnum, auto
from typing import Any

from pbem.leagues.context import DivisionContext, LeagueContext
from pbem.players.profiles import find_player
from pbem.store.tables import Member, NoticeKind, Player
from pbem.store.times import end_of_day, local_day


class News(StrEnum):
    """`letters.league_news` has the words for each."""

    ANSWERS = auto()
    """A day's yeses and noes, together."""
    LEFT = auto()
    OUT = auto()
    REMOVED = auto()
    BACK_IN_THE_SEASON = auto()
    RECOUNTED = auto()
    """The results of someone who is out are now struck, or count again."""
    REOPENED = auto()
    TAKEN_BACK = auto()
    SITS_OUT = auto()
    PLAYS_ON = auto()
    UNINVITED = auto()
    PLACE_GONE = auto()
    SUBSTITUTE_YES = auto()
    SUBSTITUTE_NO = auto()
    CLOSED = auto()
    TOO_FEW = auto()
    ORGANISER_ASKED = auto()
    ORGANISER_YES = auto()
    ORGANISER_NO = auto()
    ORGANISER_UNASKED = auto()
    ORGANISER_REMOVED = auto()
    HANDED_OVER = auto()
    NO_ORGANISER = auto()


def tell(
    league: LeagueContext,
    news: News,
    about: int | None = None,
    players: Iterable[int] = (),
    *,
    by: int | None = None,
    organisers: bool = True,
    **details: Any,
) -> None:
    """Mail the news about a player to `players` and the organisers, but not to whoever acted."""
    leaders = organiser_ids(league)
    occasion = league.site.random_id(12)
    for reader in sorted({*players, *(leaders if organisers else ())} - {by or 0}):
        kind = NoticeKind.ORGANISER if reader in leaders else NoticeKind.LEAGUE_NEWS
        league.notify(reader, kind, occasion, news=news, about=about, by=by, **details)


def still_playing(division: DivisionContext) -> list[int]:
    return [entry.player_id for entry in division.entries.values() if not entry.out]


def note_answer(league: LeagueContext, member: Member) -> None:
    """Add the member's yes or no to the one mail that the organisers get at the end of the day."""
    if league.session.get_one(Player, member.player_id).banned:
        return  # It was no answer of theirs.
    member.answered_at = league.now
    day = local_day(league.now, league.row.zone)
    when = {"day": day.isoformat(), "due_at": end_of_day(day, league.row.zone)}
    for reader in set(organiser_ids(league)) - {member.player_id}:
        league.notify(reader, NoticeKind.ORGANISER, day, news=News.ANSWERS, **when)


def organiser_ids(league: LeagueContext) -> list[int]:
    """Return the organisers' ids, or the operator's if the league has none."""
    if organisers := league.organisers():
        return [organiser.id for organiser in organisers]
    address = league.site.settings.operator
    return [operator.id] if address and (operator := find_player(league.session, address)) else []
