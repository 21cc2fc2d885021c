"""The people whom a player can invite by name: earlier opponents, and those in their leagues."""

from collections.abc import Collection

from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, or_, select
from sqlmodel.sql.expression import SelectOfScalar

from pbem.db.tables import Match, Member, Membership, Organiser, Player, Seat
from pbem.errors import RefusedError
from pbem.language import _
from pbem.players.muting import has_muted

MOST_SHOWN = 100


def acquaintances(session: Session, player_id: int, wanted: str) -> list[Player]:
    """Return those with `wanted` in their names. More than `MOST_SHOWN` means the list is cut."""
    found = _acquaintances_of(player_id).where(col(Player.name).icontains(wanted, autoescape=True))
    by_name = found.order_by(func.lower(Player.name), col(Player.id))
    return list(session.exec(by_name.limit(MOST_SHOWN + 1)))


def chosen_acquaintances(session: Session, player_id: int, ids: Collection[int]) -> list[Player]:
    chosen = _acquaintances_of(player_id).where(col(Player.id).in_(ids)).order_by(col(Player.id))
    found = list(session.exec(chosen)) if ids else []
    if len(found) < len(set(ids)):
        raise RefusedError(_("Someone you chose can no longer be invited by name."))
    return found


def _acquaintances_of(player_id: int) -> SelectOfScalar[Player]:
    own = aliased(Seat)
    played = select(Match.id).join(own).where(own.player_id == player_id)
    played = played.where(col(Match.started_at).is_not(None))
    opponents = select(Seat.player_id).where(col(Seat.match_id).in_(played))
    is_in = Member.state == Membership.ACTIVE
    joined = select(Member.league_id).where(Member.player_id == player_id, is_in).correlate(None)
    run = select(Organiser.league_id).where(
        Organiser.player_id == player_id, col(Organiser.accepted)
    )
    fellows = select(Member.player_id).where(col(Member.league_id).in_(joined.union(run)), is_in)
    keeps_out = or_(col(Player.unlisted), col(Player.refuses_invitations), col(Player.banned))
    known = col(Player.id).in_(opponents.union(fellows))
    return select(Player).where(known, Player.id != player_id, ~keeps_out, ~has_muted(player_id))
