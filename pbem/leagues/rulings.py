"""What an organiser can decide. Each ruling has a reason, is logged, and is mailed to players."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlmodel import col, select

from pbem.gamekit.moves import places as ranked
from pbem.language import _
from pbem.leagues import fixtures
from pbem.leagues.context import DivisionContext, LeagueContext
from pbem.leagues.paging import Paged, page_of_rows
from pbem.leagues.ratings import rate
from pbem.leagues.seasons import update_ended_season
from pbem.matches import league_actions, timing
from pbem.matches.context import MatchContext
from pbem.players.profiles import one_line
from pbem.store.errors import NotFoundError, RefusedError
from pbem.store.tables import (
    ClockChangeCause,
    Entry,
    Fixture,
    FixtureStatus,
    IncidentKind,
    Membership,
    NoticeKind,
    Player,
    Ruling,
    RulingKind,
    Seat,
)

LONGEST_REASON = 500
LONGEST_EXTENSION_DAYS = 60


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
        fixtures.sync_matches(league, division)
        return cls(league, division, fixture, organiser, clean_reason(reason))

    def running_seat(self, number: int) -> tuple[MatchContext, Seat]:
        if self.fixture.status != FixtureStatus.RUNNING:
            raise RefusedError(_("This match is not running."))
        match = fixtures.load_match(self.league, self.fixture)
        if not 1 <= number <= len(match.seats):
            raise NotFoundError(_("There is no such seat."))
        return match, match.seat(number)

    def close(self, kind: RulingKind, **details: Any) -> None:
        """Publish the ruling, and bring the division up to date."""
        seated = [self.division.entries[entry].player_id for entry in self.fixture.entries]
        publish(
            self.league, self.organiser.id, kind, self.reason, seated, **details | {"table": seated}
        )
        if self.division.season.ended_at:
            update_ended_season(self.league, self.division)
        fixtures.advance(self.league, self.division)


def find_fixture(league: LeagueContext, fixture_id: int) -> tuple[DivisionContext, Fixture]:
    fixture = league.session.get(Fixture, fixture_id)
    if fixture is None:
        raise NotFoundError(_("That is not part of this league."))
    return league.division(fixture.division_id), fixture


def clean_reason(text: str) -> str:
    if not 1 <= len(reason := one_line(text)) <= LONGEST_REASON:
        raise RefusedError(
            _("Please give a reason, in at most %(most)d characters.", most=LONGEST_REASON)
        )
    return reason


def publish(
    league: LeagueContext,
    by: int,
    kind: RulingKind,
    reason: str,
    told: Iterable[int],
    **details: Any,
) -> None:
    """Add a ruling to the league's log, and notify the players in `told`."""
    ruling = Ruling(
        league_id=league.id,
        organiser_id=by,
        kind=kind,
        reason=reason,
        details=details,
        at=league.now,
    )
    league.session.add(ruling)
    league.session.flush()
    for player_id in told:
        league.notify(player_id, NoticeKind.RULING, ruling.id, ruling=ruling.id)


def rulings_of(league: LeagueContext, page: int, size: int) -> Paged[Ruling]:
    """Return one page of the league's rulings, newest first."""
    own = select(Ruling).where(Ruling.league_id == league.id).order_by(col(Ruling.id).desc())
    return page_of_rows(league.session, own, page, size)


def extend_clock(context: RulingContext, number: int, days: int) -> None:
    match, seat = context.running_seat(number)
    turn = match.pending_turn(seat)
    if not 1 <= days <= LONGEST_EXTENSION_DAYS:
        raise RefusedError(_("Please give 1 to %(most)d days.", most=LONGEST_EXTENSION_DAYS))
    if turn is None:
        raise RefusedError(_("The match is not waiting for that player."))
    timing.add_time(match, turn, timedelta(days=days), ClockChangeCause.RULING)
    context.close(RulingKind.EXTEND, player=seat.player_id, days=days)


def restore_seat(context: RulingContext, number: int) -> None:
    match, seat = context.running_seat(number)
    entry = context.division.entries[context.fixture.entries[number - 1]]
    member, how = context.league.member(entry.player_id), context.fixture.gone.get(str(entry.id))
    if how not in (IncidentKind.FORFEITED, IncidentKind.WITHDRAWN) or member is None:
        raise RefusedError(_("That seat has not been forfeited."))
    if member.state == Membership.WITHDRAWN:
        raise RefusedError(_("That player has left the league, and must ask to come back first."))
    seat.player_id = entry.player_id
    league_actions.restore(match, seat)
    fixtures.sync_match(context.league, context.division, context.fixture, match)
    _pardon(context, entry)
    context.close(RulingKind.RESTORE, player=entry.player_id)


def _pardon(context: RulingContext, entry: Entry) -> None:
    """Stop counting the match as a forfeit, and readmit the entry if it was out for forfeits."""
    entry.forfeits = [match for match in entry.forfeits if match != context.fixture.match_id]
    member = context.league.member(entry.player_id)
    if entry.out and member and member.state != Membership.WITHDRAWN:
        member.state = Membership.ACTIVE
        entry.forfeits = entry.forfeits[: fixtures.FORFEITS_TO_DROP - 1]
        fixtures.reinstate_entry(context.league, context.division, entry)


def _forfeiters(context: RulingContext) -> list[Entry]:
    gone = context.fixture.gone.items()
    return [
        context.division.entries[int(entry)] for entry, how in gone if how != IncidentKind.RESIGNED
    ]


def set_result(context: RulingContext, given: Sequence[int]) -> None:
    """Set the fixture's places by ruling. If its match is running, end it."""
    fixture, seats = context.fixture, len(context.fixture.entries)
    if len(given) != seats or not all(1 <= place <= seats for place in given):
        raise RefusedError(_("Please give each player a place from 1 to %(last)d.", last=seats))
    places = list(ranked([-place for place in given]))
    fixture.set_places = places
    if fixture.status == FixtureStatus.RUNNING:
        match = fixtures.load_match(context.league, fixture)
        league_actions.decide_by_ruling(match, places)
        fixtures.sync_match(context.league, context.division, fixture, match)
    else:
        fixture.status = FixtureStatus.DONE
        rate(context.league.session, context.division.terms.game, fixture)
    for entry in _forfeiters(context):
        if places[fixture.entries.index(entry.id)] < seats:
            _pardon(context, entry)
    context.close(RulingKind.SET_RESULT, places=places)


def undo_result(context: RulingContext) -> None:
    """Remove the result that a ruling set. Reschedule the fixture if it has none of its own."""
    fixture = context.fixture
    if not fixture.set_places:
        raise RefusedError(_("No result has been set for this match."))
    fixture.set_places = None
    if not fixture.places:
        fixtures.reschedule(fixture)
    rate(context.league.session, context.division.terms.game, fixture)
    context.close(RulingKind.UNDO)


def play_anew(context: RulingContext) -> None:
    """Schedule a new match for the fixture.

    The old one is never reopened, as its seed is public.
    """
    ends_at = context.division.season.ends_at
    if context.fixture.status != FixtureStatus.DONE or (ends_at and ends_at <= context.league.now):
        raise RefusedError(_("Only a finished match can be played anew, and before the last day."))
    for entry in _forfeiters(context):
        _pardon(context, entry)
    if sum(not context.division.entries[entry].out for entry in context.fixture.entries) < 2:
        raise RefusedError(_("Too few of its players are still in the league."))
    fixtures.reschedule(context.fixture)
    rate(context.league.session, context.division.terms.game, context.fixture)
    context.close(RulingKind.REPLAY)
