"""What an organiser can decide about a match. Each ruling has a reason, is logged and mailed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from pbem.db.tables import (
    ClockChangeCause,
    Entry,
    Fixture,
    FixtureStatus,
    IncidentKind,
    Membership,
    Player,
    RulingKind,
    Seat,
)
from pbem.errors import NotFoundError, RefusedError
from pbem.gamekit.moves import places as ranked
from pbem.language import _
from pbem.leagues import dropouts, fixtures, results
from pbem.leagues.context import DivisionContext, LeagueContext
from pbem.leagues.ratings import rate, rerate_from_match_end
from pbem.leagues.ruling_log import clean_reason, publish, record_ruled_result, ruled_results
from pbem.leagues.seasons import update_after_ruling
from pbem.matches import clocks, incidents
from pbem.matches.context import MatchContext

_LONGEST_EXTENSION_DAYS = 60
_OUTCOME = {"status", "match_id", "gone", "places", "set_places", "misses", "played_by"}


@dataclass(frozen=True)
class RulingContext:
    """A fixture that an organiser rules on."""

    league: LeagueContext
    division: DivisionContext
    fixture: Fixture
    organiser: Player
    reason: str

    @classmethod
    def open(
        cls, league: LeagueContext, fixture_id: int, organiser: Player, reason: str
    ) -> "RulingContext":
        division, fixture = find_fixture(league, fixture_id)
        if division.season is not league.seasons[-1]:
            raise RefusedError(_("A later season has begun, so this result stands."))
        fixtures.advance(division)
        return cls(league, division, fixture, organiser, clean_reason(reason))

    def require_unsettled(self) -> None:
        if results.is_settled(self.division, self.fixture):
            raise RefusedError(
                _(
                    "This result stands, as someone has already moved "
                    "in a match that follows from it, or has lost that."
                )
            )
        if self.fixture.status == FixtureStatus.VOID and self.fixture.slot:
            raise RefusedError(_("A ruling has made this match needless."))

    def running_seat(self, number: int) -> tuple[MatchContext, Seat]:
        if self.fixture.status != FixtureStatus.RUNNING:
            raise RefusedError(_("This match is not running."))
        match = results.load_match(self.league, self.fixture)
        if not 1 <= number <= len(match.seats):
            raise NotFoundError(_("There is no such seat."))
        return match, match.seat(number)

    def publish(self, kind: RulingKind, **details: Any) -> None:
        """Log the ruling. Tell those who played the match, and whoever holds their places now."""
        seated = self.division.seated(self.fixture)
        holders = [self.division.entries[entry].player_id for entry in self.fixture.entries]
        details |= {"table": seated, "match": self.fixture.match_id}
        told = dict.fromkeys([*seated, *holders])
        publish(self.league, self.organiser.id, kind, self.reason, told, **details)

    def has_left(self, entry: Entry) -> bool:
        member = self.league.member(entry.player_id)
        return member is None or member.state in (Membership.WITHDRAWN, Membership.REMOVED)

    def has_forfeited(self, entry: Entry) -> bool:
        """Return whether the entry lost its seat on time, or by being out."""
        return self.fixture.gone.get(str(entry.id)) not in (None, IncidentKind.RESIGNED)


def find_fixture(league: LeagueContext, fixture_id: int) -> tuple[DivisionContext, Fixture]:
    fixture = league.session.get(Fixture, fixture_id)
    if fixture is None:
        raise NotFoundError(_("That is not part of this league."))
    return league.division(fixture.division_id), fixture


def extend_clock(context: RulingContext, number: int, days: int) -> None:
    match, seat = context.running_seat(number)
    turn = match.pending_turn(seat)
    if not 1 <= days <= _LONGEST_EXTENSION_DAYS:
        raise RefusedError(_("Please give 1 to %(most)d days.", most=_LONGEST_EXTENSION_DAYS))
    if turn is None:
        raise RefusedError(_("The match is not waiting for that player."))
    clocks.add_time(match, turn, timedelta(days=days), ClockChangeCause.RULING)
    context.publish(RulingKind.EXTEND, player=seat.player_id, days=days)


def restore_seat(context: RulingContext, number: int) -> None:
    match, seat = context.running_seat(number)
    entry = context.division.entries[context.fixture.entries[number - 1]]
    if not context.has_forfeited(entry):
        raise RefusedError(_("That seat has not been forfeited."))
    if context.has_left(entry):
        raise RefusedError(_("That player is not in the league. Take them back first."))
    seat.player_id = entry.player_id
    incidents.restore(match, seat)
    results.sync_match(context.division, context.fixture, match)
    dropouts.readmit(context.division, entry)
    context.publish(RulingKind.RESTORE, player=entry.player_id)
    update_after_ruling(context.division, context.reason)


def set_result(context: RulingContext, given: Sequence[int]) -> None:
    """Set the fixture's places by ruling. If its match is running, end it."""
    division, fixture, seats = context.division, context.fixture, len(context.fixture.entries)
    context.require_unsettled()
    if len(given) != seats or not all(1 <= place <= seats for place in given):
        raise RefusedError(_("Please give each player a place from 1 to %(last)d.", last=seats))
    places, before = (
        list(ranked([-place for place in given])),
        _walkovers_before_ruling(division, fixture),
    )
    fixture.set_places = places
    if fixture.status == FixtureStatus.RUNNING:
        match = results.load_match(context.league, fixture)
        incidents.decide_by_ruling(match, places)
        results.sync_match(division, fixture, match)
    else:
        fixture.status = FixtureStatus.DONE
        fixture.decided_at = fixture.decided_at or context.league.now
        rate(context.league.session, division.terms.game, fixture)
    ruled = record_ruled_result(
        context.league.session, fixture, RulingKind.SET_RESULT, context.reason
    )
    ruled.before = before
    context.publish(RulingKind.SET_RESULT, places=places)
    _restore_walkovers(division, before, context.reason)
    update_after_ruling(division, context.reason)


def undo_result(context: RulingContext) -> None:
    """Remove the result that a ruling set. Reschedule the fixture if it has none of its own."""
    division, fixture = context.division, context.fixture
    if not fixture.set_places:
        raise RefusedError(_("No result has been set for this match."))
    context.require_unsettled()
    before = _walkovers_before_ruling(division, fixture)
    fixture.set_places = None
    context.publish(RulingKind.UNDO, own_places=fixture.places)
    if fixture.places:
        record_ruled_result(context.league.session, fixture, RulingKind.UNDO, context.reason)
        rate(context.league.session, division.terms.game, fixture)
    else:
        dropouts.carry_forfeits(division, fixture)
        results.reschedule(division, fixture, context.reason)
    _restore_walkovers(division, before, context.reason)
    update_after_ruling(division, context.reason)


def play_anew(context: RulingContext) -> None:
    """Schedule a new match for the fixture, and take back whoever was out for forfeits.

    The old one is never reopened, as its seed is public.
    """
    division, fixture, ends_at = context.division, context.fixture, context.division.season.ends_at
    if fixture.status != FixtureStatus.DONE or (ends_at and ends_at <= context.league.now):
        raise RefusedError(_("Only a finished match can be played anew, and before the last day."))
    context.require_unsettled()
    entries = [division.entries[number] for number in fixture.entries]
    excused = [e for e in entries if context.has_forfeited(e) and not context.has_left(e)]
    if sum(e in excused or not (e.out or context.has_left(e)) for e in entries) < 2:
        raise RefusedError(_("Too few of its players are still in the league."))
    context.publish(RulingKind.REPLAY)
    results.reschedule(division, fixture, context.reason)
    for entry in excused:
        dropouts.readmit(division, entry)
    update_after_ruling(division, context.reason)


def _walkovers_before_ruling(division: DivisionContext, fixture: Fixture) -> dict[str, Any]:
    """Return how things stood for the fixture's players who were out before its result was set."""
    # Rulings can be undone in any order, so each keeps a copy of what the earlier ones recorded.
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


def _restore_walkovers(division: DivisionContext, before: dict[str, Any], reason: str) -> None:
    """Give the walkovers their old results, for each player who is now about to be out again."""
    forfeits = dropouts.standing_forfeits(division)
    for entry in (division.entries[int(number)] for number in before):
        was = before[str(entry.id)]
        goes_out = not entry.out and len(forfeits[entry.id]) >= dropouts.FORFEITS_TO_DROP
        if goes_out and entry.player_id == was["player"]:
            _restore_walkovers_of(division, entry, was, reason)


def _restore_walkovers_of(
    division: DivisionContext, entry: Entry, was: dict[str, Any], reason: str
) -> None:
    league = division.league
    for fixture in division.fixtures_of(entry):
        outcome = was["walkovers"].get(str(fixture.id))
        if (
            outcome is None
            or fixture.set_places
            or not _others_are_still_out(division, outcome, entry)
        ):
            continue
        if results.is_settled(division, fixture):
            continue
        results.call_off(division, fixture, reason)
        fixture.sqlmodel_update(outcome | {"decided_at": league.now})
        record_ruled_result(league.session, fixture, RulingKind.UNDO, reason)
        rerate_from_match_end(league.session, division.terms.game, fixture)
    dropouts.review(division, reason)
    member = league.member(entry.player_id)
    if member and member.state == Membership.DROPPED and was["comes_back"]:
        member.state = Membership.ACTIVE


def _others_are_still_out(division: DivisionContext, outcome: dict[str, Any], entry: Entry) -> bool:
    """Return whether the others who were out in that walkover still are."""
    return all(
        division.entries[int(other)].out for other in outcome["gone"].keys() - {str(entry.id)}
    )
