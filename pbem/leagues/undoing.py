"""Putting walkovers back as they were, when the result that had put a player back in is undone."""

from typing import Any

from pbem.db.tables import Entry, Fixture, Membership, RulingKind
from pbem.leagues import dropouts, results
from pbem.leagues.context import DivisionContext
from pbem.leagues.ratings import rate_in_its_time
from pbem.leagues.rulebook import note_result, ruled_results

_OUTCOME = {"status", "match_id", "gone", "places", "set_places", "misses", "played_by"}


def remember(division: DivisionContext, fixture: Fixture) -> dict[str, Any]:
    """Return how things stood for the fixture's players who were out before its result was set."""
    # Any of the results that keep someone in may be the last to be undone, so each inherits.
    ruled = ruled_results(division.league.session, (f for f in division.fixtures if f.set_places))
    before = {
        entry: was
        for earlier in ruled.values()
        for entry, was in (earlier.before or {}).items()
        if int(entry) in fixture.entries
    }
    for entry in (division.entries[number] for number in fixture.entries):
        member = division.league.member(entry.player_id)
        if entry.out and not entry.left and member:
            walkovers = (f for f in dropouts.walkovers_of(division, entry) if f is not fixture)
            before[str(entry.id)] = {
                "player": entry.player_id,
                "comes_back": member.state == Membership.ACTIVE,
                "walkovers": {str(f.id): f.model_dump(include=_OUTCOME) for f in walkovers},
            }
    return before


def put_back(division: DivisionContext, before: dict[str, Any], reason: str) -> None:
    """Give the walkovers their old results, for each player who is now about to be out again."""
    forfeits = dropouts.standing_forfeits(division)
    for entry in (division.entries[int(number)] for number in before):
        was = before[str(entry.id)]
        goes_out = not entry.out and len(forfeits[entry.id]) >= dropouts.FORFEITS_TO_DROP
        if goes_out and entry.player_id == was["player"]:
            _put_back(division, entry, was, reason)


def _put_back(division: DivisionContext, entry: Entry, was: dict[str, Any], reason: str) -> None:
    league = division.league
    for fixture in division.fixtures_of(entry):
        outcome = was["walkovers"].get(str(fixture.id))
        if outcome is None or fixture.set_places or not _suits(division, outcome, entry):
            continue
        if results.is_settled(division, fixture):
            continue
        results.call_off(division, fixture, reason)
        fixture.sqlmodel_update(outcome | {"decided_at": league.now})
        note_result(league.session, fixture, RulingKind.UNDO, reason)
        rate_in_its_time(league.session, division.terms.game, fixture)
    dropouts.review(division, reason)
    member = league.member(entry.player_id)
    if member and member.state == Membership.DROPPED and was["comes_back"]:
        member.state = Membership.ACTIVE


def _suits(division: DivisionContext, outcome: dict[str, Any], entry: Entry) -> bool:
    """Return whether the others who were out in that walkover still are."""
    return all(
        division.entries[int(other)].out for other in outcome["gone"].keys() - {str(entry.id)}
    )
