"""Whether what is stored about a match agrees with its log."""

from collections.abc import Iterator

from sqlmodel import col, select

from pbem.db.engine import PASSING_FAULTS
from pbem.db.tables import IncidentKind, Match, MatchStatus
from pbem.gamekit.dice import chance_dice
from pbem.gamekit.log import apply_entry
from pbem.gamekit.registry import MissingGameError
from pbem.matches.context import MatchContext, read_match
from pbem.matches.flow import final_places
from pbem.site import Site

_BATCH = 1000


def check_all(site: Site) -> Iterator[tuple[str, str | None]]:
    """Yield each match's id with its first fault, or with None if it has none."""
    last = ""
    while True:
        with site.db.reading() as session:
            later = select(Match.id).where(Match.id > last).order_by(col(Match.id))
            match_ids = session.exec(later.limit(_BATCH)).all()
        if not match_ids:
            return
        for match_id in match_ids:
            with read_match(site, match_id) as match:
                yield match_id, _first_fault(match)
        last = match_ids[-1]


def _first_fault(match: MatchContext) -> str | None:
    match.ignores_fault = True
    try:
        return next(_faults(match), None) if match.row.started_at else None
    except MissingGameError as error:
        return str(error)
    except PASSING_FAULTS:
        raise
    except Exception as error:  # A game can raise anything.
        return f"its log does not replay: {error}"


def _faults(match: MatchContext) -> Iterator[str]:
    game, row, log = match.game, match.row, match.log()
    if [entry.step for entry in log] != list(range(row.step)):
        yield f"it is at step {row.step}, but its log has other entries"
    state, rolls = match.first_state(), 0
    for entry in log:
        before = state
        state, _events = apply_entry(game, before, entry.body)
        if "chance" in entry.body:
            if entry.body != game.roll(before, chance_dice(row.seed, rolls)):
                yield f"entry {entry.step} is not what its seed gives"
            rolls += 1
    if rolls != row.chance_entries:
        yield "its count of chance entries is wrong"
    if state != match.state:
        yield "its snapshot is not the state that its log gives"
    stops = {incident.kind for incident in match.incidents() if not incident.seat}
    scores = tuple(seat.score for seat in match.seats)
    if IncidentKind.LAST_DAY not in stops and scores != game.scores(state):
        yield "its scores are not those that its log gives"
    if sorted(match.turns) != (sorted(game.waiting(state)) if match.running else []):
        yield "its open turns are not those of the seats that it waits for"
    if match.running and not match.awaited:
        yield "it is running, and waits for nobody"
    if row.status == MatchStatus.OVER and not (game.over(state) or stops or match.departures()):
        yield "it is over, though its game is not"
    by_the_rules = row.status == MatchStatus.OVER and IncidentKind.RULED not in stops
    if by_the_rules and tuple(seat.place for seat in match.seats) != final_places(match):
        yield "its places do not follow from its scores"
