"""Telling apart the members of a league who have the same name."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from sqlalchemy import bindparam
from sqlmodel import Session, col, func, or_, select

from pbem.db.tables import NEVER_IN, Member, Player
from pbem.players.profiles import shown_name

# Every page and mail of a league's match runs this, so it is built once.
_MEMBERS_WITH_NAMES = (
    select(Player.id, Player.name)
    .join(Member)
    .where(Member.league_id == bindparam("league"), col(Member.state).not_in(NEVER_IN))
    .where(
        or_(
            col(Player.name).in_(bindparam("names", expanding=True)),
            func.lower(Player.name).in_(bindparam("lowered", expanding=True)),
        )
    )
    .order_by(col(Member.id))
)


def names_in_league(
    session: Session, league_id: str, players: Collection[Player]
) -> dict[int, str]:
    """Return the players' names by id. Namesakes are numbered in the order of the league's list."""
    names = [player.name for player in players]
    values = {"league": league_id, "names": names, "lowered": [name.lower() for name in names]}
    return _numbered(players, session.exec(_MEMBERS_WITH_NAMES, params=values))


def names_in_list(players: Collection[Player]) -> dict[int, str]:
    """Like `names_in_league`, for players who share only a list. The oldest account is 1."""
    return _numbered(players, sorted((player.id, player.name) for player in players))


def _numbered(players: Collection[Player], in_order: Iterable[tuple[int, str]]) -> dict[int, str]:
    ids_by_name = defaultdict(list)
    for player_id, name in in_order:
        ids_by_name[name.lower()].append(player_id)
    numbers: dict[int, str] = {}
    for ids in ids_by_name.values():
        if len(ids) > 1:
            numbers |= {player_id: f" ({number})" for number, player_id in enumerate(ids, 1)}
    return {player.id: shown_name(player) + numbers.get(player.id, "") for player in players}
