"""Who plays in which division next season: by the tables, a roster, or an organiser's choice."""

from dataclasses import dataclass

from sqlmodel import col, func, select

from pbem.db.tables import Division, Entry, Member, Membership, Player, RulingKind
from pbem.errors import RefusedError
from pbem.language import _
from pbem.leagues import ratings
from pbem.leagues.context import LeagueContext, Ranked
from pbem.leagues.formats.divisions.promotion import (
    Arrival,
    Marks,
    Sizing,
    Zone,
    next_divisions,
    zones_in,
)
from pbem.leagues.ruling_log import clean_reason, publish
from pbem.leagues.standings import Line
from pbem.leagues.terms import LARGEST_DIVISION


@dataclass
class DrawnDivision:
    name: str
    players: dict[int, Arrival]


def marks_of(division: Ranked) -> Marks:
    """Return how many go up from the division, down, and are in danger. It loads no other.

    Once the season has ended, those who join put nobody else in danger.
    """
    league, season, level = division.league, division.season, division.row.level
    if not division.format.is_tiered or season.number == league.terms.seasons:
        return Marks()
    near = select(Division.level, func.count()).join(Entry).group_by(col(Division.level))
    near = near.where(Division.season_id == season.id)
    near = near.where(col(Division.level).between(level - 1, level + 1))
    sizes = dict(league.session.exec(near).all())
    entered = select(Entry.player_id).join(Division).where(Division.season_id == season.id)
    counts = select(func.count(), func.count().filter(col(Member.player_id).not_in(entered)))
    counts = counts.where(Member.league_id == league.id, Member.state == Membership.ACTIVE)
    coming, waiting = league.session.exec(counts.where(~col(Member.sits_out))).one()
    three = [sizes.get(level + offset, 0) for offset in (-1, 0, 1)]
    out = sum(entry.out for entry in division.entries.values())
    marks = _sizing(league).marks(three, division.terms.up_and_down, out, coming, waiting)
    return marks._replace(at_risk=division.row.at_risk) if season.ended_at else marks


def zones_of(division: Ranked, lines: list[Line]) -> dict[int, Zone]:
    """Return each player's zone as things stand, in the table's order."""
    entries = [line.entry for line in lines]
    out = {entry.player_id for entry in entries if entry.out}
    return zones_in([entry.player_id for entry in entries], out, marks_of(division))


def next_draw(league: LeagueContext) -> list[DrawnDivision]:
    """Return next season's divisions as things stand. There are none with too few players."""
    coming, sizing = league.coming_members(), _sizing(league)
    if len(coming) < sizing.seats:
        return []
    names = league.row.division_names
    if names and not league.seasons:
        drawn = [DrawnDivision(name, {}) for name in names]
        for member in coming:
            drawn[(member.next_level or len(names)) - 1].players[member.player_id] = Arrival.NEW
        return merge_small_divisions(drawn, sizing.seats)
    best = ratings.leaderboard(league.session, league.terms.game)
    rated = {player.id: ratings.shown(rating) for player, rating in best}
    seeded = sorted((m.player_id for m in coming), key=lambda p: -rated.get(p, ratings.UNRATED))
    tables = [
        zones_of(one, one.standings())
        for last in league.seasons[-1:]
        for one in league.results(last)
    ]
    if not league.format.is_tiered:
        order = league.format.seeding(seeded, [player for table in tables for player in table])
        return [DrawnDivision("", dict.fromkeys(order, Arrival.STAYED))]
    drawn = [DrawnDivision("", players) for players in next_divisions(tables, seeded, sizing)]
    for member in coming:
        if member.next_level:
            _place(drawn, member.player_id, member.next_level)
    drawn = merge_small_divisions(drawn, sizing.seats)
    for division, name in zip(drawn, names, strict=False):
        division.name = name
    return drawn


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


def check_size(players: int) -> None:
    """Refuse a division of that many players if it is too large."""
    if players > LARGEST_DIVISION:
        raise RefusedError(
            _("A division can have at most %(most)d players.", most=LARGEST_DIVISION)
        )


def merge_small_divisions(drawn: list[DrawnDivision], seats: int) -> list[DrawnDivision]:
    """Join each division that cannot fill a table to the one below, or the lowest to that above."""
    kept: list[DrawnDivision] = []
    left_over: dict[int, Arrival] = {}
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
