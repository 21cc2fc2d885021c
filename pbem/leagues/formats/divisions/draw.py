"""Who plays in which division next season: by the tables, a roster, or an organiser's choice."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count, islice
from typing import TYPE_CHECKING, NamedTuple

from sqlmodel import col, func, select

from pbem.db.tables import Division, Entry, Member, Membership, Season
from pbem.errors import RefusedError
from pbem.language import _
from pbem.leagues.division import DivisionContext
from pbem.leagues.formats.contract import DrawnDivision
from pbem.leagues.formats.divisions.promotion import (
    Arrival,
    Marks,
    Sizing,
    Zone,
    next_divisions,
    zones_in,
)
from pbem.leagues.formats.divisions.schedule import division_sizes
from pbem.leagues.rosters.values import division_key, in_rank_order
from pbem.leagues.standings import Line
from pbem.leagues.terms import LARGEST_DIVISION, SeasonTerms
from pbem.players.contacts import Contact

if TYPE_CHECKING:
    from pbem.leagues.context import LeagueContext


class Headcount(NamedTuple):
    """The numbers that a season's zones depend on. They are the same for all its divisions."""

    sizes: dict[int, int]
    """By level."""
    coming: int
    """How many will play next season."""
    waiting: int
    """How many of those are not in this one."""

    @classmethod
    def of(cls, league: LeagueContext, season: Season) -> Headcount:
        sizes = select(Division.level, func.count()).join(Entry).group_by(col(Division.level))
        sizes = sizes.where(Division.season_id == season.id)
        entered = select(Entry.player_id).join(Division).where(Division.season_id == season.id)
        counts = select(func.count(), func.count().filter(col(Member.player_id).not_in(entered)))
        counts = counts.where(Member.league_id == league.id, Member.state == Membership.ACTIVE)
        coming, waiting = league.session.exec(counts.where(~col(Member.sits_out))).one()
        return cls(dict(league.session.exec(sizes).all()), coming, waiting)


def marks_of(division: DivisionContext, lines: list[Line], heads: Headcount | None) -> Marks:
    """Return how many go up from the division, down, and are in danger. It loads no other.

    Once the season has ended, those who join put nobody else in danger.
    """
    league, season, level = division.league, division.season, division.row.level
    is_last = season is league.seasons[-1] and not league.has_next_season
    has_begun = any(one.was_played for one in division.fixtures) and any(x.matches for x in lines)
    if is_last or not has_begun:
        return Marks()
    sizes, coming, waiting = heads or Headcount.of(league, season)
    three = [sizes.get(level + offset, 0) for offset in (-1, 0, 1)]
    out = len(division.out)
    marks = _sizing(league).marks(three, division.terms.up_and_down, out, coming, waiting)
    return marks._replace(at_risk=division.row.at_risk) if season.ended_at else marks


def zones_of(
    division: DivisionContext, lines: list[Line], heads: Headcount | None = None
) -> dict[int, Zone]:
    """Return each player's zone as things stand, in the table's order."""
    out = {division.entries[entry_id].player_id for entry_id in division.out}
    return zones_in([line.entry.player_id for line in lines], out, marks_of(division, lines, heads))


def next_draw(league: LeagueContext, by_rating: list[int]) -> list[DrawnDivision]:
    coming, sizing, names = league.coming_members(), _sizing(league), league.row.division_names
    if names and not league.seasons:
        drawn = [DrawnDivision(name, {}) for name in names]
        for member in coming:
            drawn[(member.next_level or len(names)) - 1].players[member.player_id] = Arrival.NEW
        return _merge_small_divisions(drawn, sizing.seats)
    tables = []
    for last in league.seasons[-1:]:
        heads = Headcount.of(league, last)
        tables = [zones_of(one, one.standings(), heads) for one in league.divisions(last)]
    drawn = [DrawnDivision("", {**one}) for one in next_divisions(tables, by_rating, sizing)]
    for member in coming:
        if member.next_level:
            _place(drawn, member.player_id, member.next_level)
    drawn = _merge_small_divisions(drawn, sizing.seats)
    for division, name in zip(drawn, names, strict=False):
        division.name = name
    return drawn


def first_sizes(terms: SeasonTerms, groups: list[int], are_named: bool) -> list[int]:
    if not are_named:
        return division_sizes(sum(groups), terms.seats_per_match, terms.largest_division)
    check_size(max(groups))
    numbers = count()
    drawn = [DrawnDivision("", dict.fromkeys(islice(numbers, size))) for size in groups]
    return [len(one.players) for one in _merge_small_divisions(drawn, terms.seats_per_match)]


def take_divisions(
    league: LeagueContext, members: Sequence[Member], roster: Sequence[Contact]
) -> None:
    """Take the roster's divisions for the first season, beside any that an earlier one has set."""
    old = league.row.division_names
    names = in_rank_order([*old, *(one.division for one in roster if one.division)])
    levels = {division_key(name): level for level, name in enumerate(names, 1)}
    everyone = league.members()
    for member in everyone:
        was = old[member.next_level - 1] if old and member.next_level else None
        member.next_level = levels[division_key(was)] if was else None
    for member, contact in zip(members, roster, strict=True):
        if contact.division:
            member.next_level = levels[division_key(contact.division)]
    league.row.division_names = names
    for level in levels.values():
        check_size(sum((member.next_level or len(names)) == level for member in everyone))


def check_size(players: int) -> None:
    """Refuse a division of that many players if it is too large."""
    if players > LARGEST_DIVISION:
        raise RefusedError(
            _("A division can have at most %(most)d players.", most=LARGEST_DIVISION)
        )


def _merge_small_divisions(drawn: list[DrawnDivision], seats: int) -> list[DrawnDivision]:
    """Join each division that cannot fill a table to the one below, or the lowest to that above."""
    kept: list[DrawnDivision] = []
    left_over: dict[int, str | None] = {}
    for division in drawn:
        players = left_over | division.players
        if len(players) >= seats:
            kept.append(DrawnDivision(division.name, players))
            left_over = {}
        else:
            left_over = dict.fromkeys(players, Arrival.MERGED)
    if kept:
        kept[-1].players |= left_over
    return kept


def _place(drawn: list[DrawnDivision], player_id: int, level: int) -> None:
    chosen = drawn[min(level, len(drawn)) - 1]
    if player_id not in chosen.players:
        for division in drawn:
            division.players.pop(player_id, None)
        chosen.players[player_id] = Arrival.PLACED


def _sizing(league: LeagueContext) -> Sizing:
    terms = league.terms
    if league.row.division_names:
        return Sizing(terms.seats_per_match, terms.division or LARGEST_DIVISION, keeps_sizes=True)
    return Sizing(terms.seats_per_match, terms.largest_division)
