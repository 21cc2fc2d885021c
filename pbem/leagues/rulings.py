"""What an organiser can decide about a match. Each ruling has a reason, is logged and mailed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from pbem.db.tables import (
    ClockChangeCause,
    Entry,
    Fixture,
    IncidentKind,
    Membership,
    Player,
    Ruling,
    RulingKind,
    Seat,
)
from pbem.errors import NotFoundError, RefusedError
from pbem.gamekit.moves import places as ranked
from pbem.language import _
from pbem.leagues import dropouts, fixtures, rescheduling
from pbem.leagues.context import LeagueContext
from pbem.leagues.division import DivisionContext
from pbem.leagues.results import Result, Status
from pbem.leagues.ruling_log import clean_reason, publish
from pbem.leagues.seasons import update_after_ruling
from pbem.matches import clocks, incidents
from pbem.matches.context import MatchContext

_LONGEST_EXTENSION_DAYS = 60


@dataclass(frozen=True)
class RulingContext:
    """A fixture that an organiser rules on."""

    league: LeagueContext
    division: DivisionContext
    fixture: Result
    """As it stood before the ruling."""
    organiser: Player
    reason: str

    @classmethod
    def open(
        cls, league: LeagueContext, fixture_id: int, organiser: Player, reason: str
    ) -> "RulingContext":
        division = division_with(league, fixture_id)
        if division.season is not league.seasons[-1]:
            raise RefusedError(
                _("A later %(season)s has begun, so this result stands.", **league.words)
            )
        fixtures.advance(division)
        return cls(league, division, division.results[fixture_id], organiser, clean_reason(reason))

    def require_unsettled(self) -> None:
        if rescheduling.is_settled(self.division, self.fixture):
            raise RefusedError(
                _(
                    "This result stands, as someone has already moved "
                    "in a match that follows from it, or has lost that."
                )
            )
        if self.fixture.status == Status.VOID and self.fixture.slot:
            raise RefusedError(_("A ruling has made this match needless."))

    def running_seat(self, number: int) -> tuple[MatchContext, Seat]:
        if self.fixture.status != Status.RUNNING:
            raise RefusedError(_("This match is not running."))
        match = rescheduling.load_match(self.division, self.fixture)
        if not 1 <= number <= len(match.seats):
            raise NotFoundError(_("There is no such seat."))
        return match, match.seat(number)

    def publish(self, kind: RulingKind, **details: Any) -> Ruling:
        """Log the ruling. Tell those who played the match, and whoever holds their places now."""
        seated = self.division.seated(self.fixture)
        holders = [self.division.entries[entry].player_id for entry in self.fixture.entries]
        details |= {"table": seated, "match": self.fixture.match_id}
        told = dict.fromkeys([*seated, *holders])
        return publish(self.league, self.organiser.id, kind, self.reason, told, **details)

    def has_left(self, entry: Entry) -> bool:
        member = self.league.member(entry.player_id)
        return member is None or member.state in (Membership.WITHDRAWN, Membership.REMOVED)

    def has_forfeited(self, entry: Entry) -> bool:
        """Return whether the entry lost its seat on time, or by being out."""
        return self.fixture.gone.get(entry.id) not in (None, IncidentKind.RESIGNED)


def division_with(league: LeagueContext, fixture_id: int) -> DivisionContext:
    fixture = league.session.get(Fixture, fixture_id)
    if fixture is None:
        raise NotFoundError(_("That is not part of this %(league)s.", **league.words))
    return league.division(fixture.division_id)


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
        raise RefusedError(
            _("That player is not in the %(league)s. Take them back first.", **context.league.words)
        )
    seat.player_id = entry.player_id
    incidents.restore(match, seat)
    context.division.reload(context.fixture.id)
    dropouts.readmit(context.division, entry)
    ruling = context.publish(RulingKind.RESTORE, player=entry.player_id)
    update_after_ruling(context.division, ruling)


def set_result(context: RulingContext, given: Sequence[int]) -> None:
    """Set the fixture's places by ruling. If its match is running, end it."""
    division, fixture, seats = context.division, context.fixture, len(context.fixture.entries)
    context.require_unsettled()
    if len(given) != seats or not all(1 <= place <= seats for place in given):
        raise RefusedError(_("Please give each player a place from 1 to %(last)d.", last=seats))
    rescheduling.end_match(division, fixture)
    ruling = context.publish(RulingKind.SET_RESULT, places=list(ranked([-n for n in given])))
    rescheduling.record_ruled_result(division, fixture, RulingKind.SET_RESULT, ruling)
    update_after_ruling(division, ruling)


def undo_result(context: RulingContext) -> None:
    """Remove the result that a ruling set. Reschedule the fixture if it has none of its own."""
    division, fixture = context.division, context.fixture
    if not fixture.is_set:
        raise RefusedError(_("No result has been set for this match."))
    context.require_unsettled()
    ruling = context.publish(RulingKind.UNDO, own_places=fixture.own_places)
    if fixture.own_places:
        rescheduling.record_ruled_result(division, fixture, RulingKind.UNDO, ruling)
    else:
        rescheduling.reschedule(division, fixture, ruling)
    update_after_ruling(division, ruling)


def play_anew(context: RulingContext) -> None:
    """Schedule a new match for the fixture, and take back whoever was out for forfeits.

    The old one is never reopened, as its seed is public.
    """
    division, fixture = context.division, context.fixture
    if fixture.status != Status.DONE or division.is_past_last_day:
        raise RefusedError(_("Only a finished match can be played anew, and before the last day."))
    context.require_unsettled()
    entries = [division.entries[number] for number in fixture.entries]
    staying = [entry for entry in entries if not context.has_left(entry)]
    excused = [entry for entry in staying if context.has_forfeited(entry)]
    if sum(entry in excused or entry.id not in division.out for entry in staying) < 2:
        raise RefusedError(
            _("Too few of its players are still in the %(league)s.", **context.league.words)
        )
    ruling = context.publish(RulingKind.REPLAY)
    rescheduling.reschedule(division, fixture, ruling)
    for entry in excused:
        dropouts.readmit(division, entry)
    update_after_ruling(division, ruling)
