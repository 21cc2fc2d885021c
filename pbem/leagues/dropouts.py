"""Who is out of a season, and whose results are struck. Both follow from the facts alone.

Someone is out if they have left or been removed, or if two of their forfeits stand. So a ruling
only changes a fact, and undoing it changes that back.
"""

from datetime import datetime

from pbem.db import mails
from pbem.db.tables import Entry, Fixture, IncidentKind, Membership
from pbem.leagues import results
from pbem.leagues.context import DivisionContext
from pbem.leagues.members.news import still_playing, tell
from pbem.matches.incidents import leave, restore

FORFEITS_TO_DROP = 2
_NOT_PLAYED_OUT = (IncidentKind.FORFEITED, IncidentKind.WITHDRAWN)


def review(division: DivisionContext, reason: str = "") -> None:
    """Take out, put back and strike as the facts say, and tell whoever that affects.

    `reason` is that of the ruling which has changed the facts.
    """
    forfeits = standing_forfeits(division)
    for entry in division.entries.values():
        is_out = entry.left or len(forfeits[entry.id]) >= FORFEITS_TO_DROP
        if is_out and not entry.out:
            _drop(division, entry)
        elif entry.out and not is_out:
            reinstate(division, entry, reason)
            _tell_division(division, entry, mails.BackInTheSeason)
        elif is_out and entry.struck != _has_played_little(division, entry):
            entry.struck = not entry.struck
            _tell_division(division, entry, mails.Recounted)


def standing_forfeits(division: DivisionContext) -> dict[int, list[str]]:
    """Return the matches that count as forfeited on time, by entry."""
    forfeits = {
        entry.id: [match_id for match_id in entry.carried if match_id not in entry.excused]
        for entry in division.entries.values()
    }
    for fixture in (fixture for fixture in division.fixtures if fixture.gone):
        for entry in (division.entries[number] for number in fixture.entries):
            if (
                fixture.gone.get(str(entry.id)) == IncidentKind.FORFEITED
                and fixture.match_id
                and fixture.match_id not in entry.excused
                and str(entry.id) not in fixture.played_by
                and not _is_overruled(fixture, entry)
            ):
                forfeits[entry.id].append(fixture.match_id)
    return forfeits


def carry_forfeits(division: DivisionContext, fixture: Fixture) -> None:
    """Let the forfeits in the fixture's match go on counting, once another takes its place."""
    for number, match_ids in standing_forfeits(division).items():
        if fixture.match_id in match_ids and fixture.match_id:
            entry = division.entries[number]
            entry.carried = [*entry.carried, fixture.match_id]


def readmit(division: DivisionContext, entry: Entry) -> None:
    """Excuse all that would keep the entry out. One more forfeit then puts it out again."""
    too_many = standing_forfeits(division)[entry.id][FORFEITS_TO_DROP - 1 :]
    entry.left, entry.excused = False, [*entry.excused, *too_many]


def reinstate(division: DivisionContext, entry: Entry, reason: str) -> None:
    """Put a readmitted entry back in, with its seats and the matches that were given away."""
    entry.out = entry.struck = False
    member = division.league.member(entry.player_id)
    if member and member.state == Membership.DROPPED:
        member.state = Membership.ACTIVE
    for fixture, match, seat in results.running_seats_of(division, entry):
        if fixture.gone.get(str(entry.id)) == IncidentKind.WITHDRAWN:
            seat.player_id = entry.player_id
            restore(match, seat)
            results.sync_match(division, fixture, match)
    for fixture in walkovers_of(division, entry):
        results.reschedule(division, fixture, reason)


def start_afresh(division: DivisionContext, entry: Entry) -> None:
    """Put an entry back in with no forfeit against it. What was given away stays so."""
    entry.excused = [*entry.excused, *standing_forfeits(division)[entry.id]]
    entry.left = entry.out = False


def walkovers_of(division: DivisionContext, entry: Entry) -> list[Fixture]:
    """Return the matches that were given away because the entry was out, since it last joined."""
    joined = [datetime.fromisoformat(at) for at in entry.joined_at[-1:]]
    return [
        fixture
        for fixture in division.fixtures_of(entry)
        if fixture.gone.get(str(entry.id)) == IncidentKind.WITHDRAWN
        and _is_walkover(fixture)
        and not any(fixture.decided_at and fixture.decided_at <= at for at in joined)
        and not fixture.set_places
        and not results.is_settled(division, fixture)
    ]


def can_be_resumed(division: DivisionContext, entry: Entry) -> bool:
    """Return whether the entry is worth returning to or taking over, with matches still to play."""
    if entry.out and division.format.takes_latecomers:
        return False  # Whoever comes back starts afresh.
    is_eliminated = division.format.is_eliminated(division.field(), entry.id)
    return not is_eliminated or bool(walkovers_of(division, entry))


def _drop(division: DivisionContext, entry: Entry) -> None:
    league = division.league
    entry.out, entry.struck = True, _has_played_little(division, entry)
    for fixture, match, seat in results.running_seats_of(division, entry):
        if not seat.leave_order:
            leave(match, seat, IncidentKind.WITHDRAWN)
            results.sync_match(division, fixture, match)
    if entry.left:
        return  # Whoever made them leave tells of it, and knows why.
    if (member := league.member(entry.player_id)) and member.state == Membership.ACTIVE:
        member.state = Membership.DROPPED
    league.notify(mails.Out(league=league.id), [entry.player_id], league.site.random_id(12))
    _tell_division(division, entry, mails.Forfeited)


def _tell_division(division: DivisionContext, entry: Entry, kind: type[mails.EntryNews]) -> None:
    """Mail news about the entry to all who still play in its division."""
    news = kind(league=division.league.id, about=entry.player_id, entry=entry.id)
    tell(division.league, news, still_playing(division))


def _has_played_little(division: DivisionContext, entry: Entry) -> bool:
    """Return whether the entry's results are struck, as it finished under half of its matches."""
    if not division.format.strikes_dropouts:
        return False
    # A win because the others left says nothing about how much this player has played.
    own = [f for f in division.fixtures_of(entry) if str(entry.id) in f.gone or not _is_walkover(f)]
    return 2 * sum(_has_finished(fixture, entry) for fixture in own) < len(own)


def _has_finished(fixture: Fixture, entry: Entry) -> bool:
    if (how := fixture.gone.get(str(entry.id))) is None:
        return bool(fixture.result)
    return how not in _NOT_PLAYED_OUT or _is_overruled(fixture, entry)


def _is_overruled(fixture: Fixture, entry: Entry) -> bool:
    """Return whether a set result puts the entry level with someone who stayed, or ahead."""
    places = dict(zip(fixture.entries, fixture.set_places or (), strict=False))
    stayed = (place for other, place in places.items() if str(other) not in fixture.gone)
    return any(places[entry.id] <= place for place in stayed)


def _is_walkover(fixture: Fixture) -> bool:
    """Return whether at most one of the fixture's entries did not withdraw."""
    withdrawn = sum(how == IncidentKind.WITHDRAWN for how in fixture.gone.values())
    return withdrawn >= len(fixture.entries) - 1
