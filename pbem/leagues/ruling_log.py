"""The public log of a league's rulings."""

from collections.abc import Iterable
from typing import Any

from sqlmodel import Session, col, func, select

from pbem.db import mails
from pbem.db.paging import Paged, page_of_rows
from pbem.db.tables import Division, Fixture, RuledResult, Ruling, RulingKind, Season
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
) -> Ruling:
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
    return ruling


def rulings_of(league: LeagueContext, page: int, size: int) -> Paged[Ruling]:
    """Return one page of the league's rulings, newest first."""
    own = select(Ruling).where(Ruling.league_id == league.id).order_by(col(Ruling.id).desc())
    return page_of_rows(league.session, own, page, size)


def last_ruling_on_a_result(session: Session, season: Season) -> int | None:
    """Return the id of the newest ruling that has changed one of the season's results."""
    newest = select(func.max(RuledResult.ruling_id)).join(Fixture).join(Division)
    return session.exec(newest.where(Division.season_id == season.id)).one()
