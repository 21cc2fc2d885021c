"""The public log of a league's rulings, and what each did to a result."""

from collections.abc import Iterable
from typing import Any

from sqlmodel import Session, col, select

from pbem.db import mails
from pbem.db.paging import Paged, page_of_rows
from pbem.db.tables import Fixture, RuledResult, Ruling, RulingKind
from pbem.errors import RefusedError
from pbem.language import _
from pbem.leagues.context import LeagueContext
from pbem.text.own_links import without_own_links
from pbem.text.plain import one_line

_LONGEST_REASON = 500


def clean_reason(text: str) -> str:
    if not 1 <= len(reason := one_line(text)) <= _LONGEST_REASON:
        raise RefusedError(
            _("Please give a reason, in at most %(most)d characters.", most=_LONGEST_REASON)
        )
    return without_own_links(reason)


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
    league.notify(mails.Ruling(league=league.id, ruling=ruling.id), told, ruling.id)


def rulings_of(league: LeagueContext, page: int, size: int) -> Paged[Ruling]:
    """Return one page of the league's rulings, newest first."""
    own = select(Ruling).where(Ruling.league_id == league.id).order_by(col(Ruling.id).desc())
    return page_of_rows(league.session, own, page, size)


def record_ruled_result(
    session: Session, fixture: Fixture, kind: RulingKind, reason: str
) -> RuledResult:
    """Record what a ruling does to the fixture's present match, for every page that shows it."""
    ruled = RuledResult(
        fixture_id=fixture.id,
        match_id=fixture.match_id,
        kind=kind,
        reason=reason,
        places=fixture.set_places if kind == RulingKind.SET_RESULT else None,
    )
    session.add(ruled)
    return ruled


def ruled_results(session: Session, fixtures: Iterable[Fixture]) -> dict[int | None, RuledResult]:
    """Return the newest ruling on each of these fixtures that has one, by the fixture's id."""
    own = select(RuledResult).where(col(RuledResult.fixture_id).in_([f.id for f in fixtures]))
    return {ruled.fixture_id: ruled for ruled in session.exec(own.order_by(col(RuledResult.id)))}
