"""Letting members into a running season, where its format takes them."""

from pbem.db import mails
from pbem.db.tables import Entry, Membership, Player
from pbem.leagues import dropouts
from pbem.leagues.context import DivisionContext


def admit(division: DivisionContext) -> None:
    """Enter every member who is not in the season. Whoever was out starts afresh."""
    league, session = division.league, division.league.session
    entries = {entry.player_id: entry for entry in division.entries.values()}
    for member in () if league.row.closed else league.members(Membership.ACTIVE):
        entry = entries.get(member.player_id)
        if entry and not entry.out:
            continue
        if entry is None:
            entry = Entry(division_id=division.row.id, player_id=member.player_id, lot=0)
            session.add(entry)
            session.flush()
            division.entries[entry.id] = entry
            division.players[entry.id] = session.get_one(Player, member.player_id)
        dropouts.start_afresh(division, entry)
        entry.joined_at, entry.told = [*entry.joined_at, league.now.isoformat()], None
        mail = mails.Progress(league=league.id, season=division.season.number)
        league.notify(mail, [entry.player_id], league.site.random_id(12))
