"""Telling players how they stand when that changes: their rung, their round, their final place."""

from collections import defaultdict
from collections.abc import Sequence

from pbem.db import mails
from pbem.db.tables import Ruling, Season
from pbem.leagues.context import LeagueContext
from pbem.leagues.division import DivisionContext
from pbem.leagues.members.news import tell, tell_organisers_outside


def tell_of_changes(
    division: DivisionContext, ruling: Ruling | None, news: Sequence[mails.EntryNews]
) -> None:
    """Mail each player whose status has changed, and give the division its `news`."""
    league = division.league
    moved = _tell_of_progress(division, ruling)
    playing = {e.player_id for e in division.entries.values() if e.id not in division.out}
    for one in news:
        # Whoever has moved up for it has just been told why.
        tell(league, one, {*(playing - moved), *([one.about or 0] * one.tells_its_subject)})
    if division.season.ended_at and ruling is None:
        _note_final_places(division)


def send_final_tables(
    league: LeagueContext, season: Season, divisions: Sequence[DivisionContext], ruling: int | None
) -> None:
    """Mail these divisions how the season ended. `ruling` is the one that has corrected that."""
    readers = defaultdict(list)
    for division in divisions:
        for entry in division.entries.values():
            readers[entry.told.get("final")].append(entry.player_id)
        _note_final_places(division)
    for was, player_ids in readers.items():
        mail = mails.FinalTable(league=league.id, season=season.number, ruling=ruling, was=was)
        league.notify(mail, player_ids, league.site.random_id(12))
    if divisions[0].row.level == 1:
        ended = mails.Ended(league=league.id, season=season.number, ruling=ruling)
        tell_organisers_outside(league, season, ended)


def send_corrections(division: DivisionContext, ruling: Ruling) -> None:
    """Mail an ended season's table again: to its division, or to all if the title has moved."""
    league, season, champion = division.league, division.season, division.champion()
    was = next((entry for entry in division.entries.values() if entry.told.get("title")), None)
    title_has_moved = division.row.level == 1 and champion is not was
    divisions = league.divisions(season) if title_has_moved else [division]
    send_final_tables(league, season, divisions, ruling.id)


def _tell_of_progress(division: DivisionContext, ruling: Ruling | None) -> set[int]:
    """Mail the changes of status. Return the players whose mail says who has gone out."""
    league, statuses = division.league, division.format.statuses(division)
    old_rungs = {e.id: e.told["rung"] for e in division.entries.values() if e.told.get("rung")}
    gone = {entry_id: old_rungs[entry_id] for entry_id in division.out & old_rungs.keys()}
    told_who_has_gone = set()
    for entry_id, (key, rung) in statuses.items():
        entry, was = division.entries[entry_id], old_rungs.get(entry_id)
        rungs = (was, rung) if was and rung and was != rung else None
        has_changed = entry.told.get("rung", rung) != rung or entry.told.get("news", key) != key
        # The start and the end have mails of their own.
        if has_changed and not (entry_id in division.out or division.row.finished):
            above = [one for one, own in gone.items() if rungs and own < rungs[0]]
            mail = mails.Progress(
                league=league.id,
                season=division.season.number,
                news=key,
                rungs=rungs,
                ruling=ruling.id if ruling else None,
                gone=[division.entries[one].player_id for one in above],
            )
            league.notify(mail, [entry.player_id], league.site.random_id(12))
            if above and len(above) == len(gone):
                told_who_has_gone.add(entry.player_id)
        entry.told = entry.told | {"news": key, "rung": rung}
    return told_who_has_gone


def _note_final_places(division: DivisionContext) -> None:
    places, champion = (
        {one.entry.id: one.place for one in division.standings()},
        division.champion(),
    )
    for entry in division.entries.values():
        entry.told = entry.told | {"final": places.get(entry.id), "title": entry is champion}
