"""A match, and all that we hold about one player, as JSON."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, select

from pbem.accounts.erasing import is_written_by, offers_made_by, typed_by_others
from pbem.db.tables import (
    ApiToken,
    ChatMessage,
    KeptReply,
    League,
    Match,
    MatchStatus,
    Member,
    Notice,
    Organiser,
    Player,
    Rating,
    Row,
    Ruling,
    Seat,
    Vacation,
)
from pbem.display.story import Story
from pbem.matches import exports
from pbem.matches.context import BrokenMatchError, MatchContext
from pbem.matches.faults import blaming
from pbem.matches.invitations import guest_name
from pbem.matches.moving import may_move
from pbem.matches.plans import Plan
from pbem.times import iso

_JSON_SCALARS = {str, int, bool, float, type(None)}


def match_data(match: MatchContext, player: Player) -> dict[str, Any]:
    """Return the match's public data, plus the view and legal moves if the player has a seat."""
    shown, game = exports.summary(match), match.game
    if match.row.started_at is None:
        for row, seat in zip(shown["seats"], match.seats, strict=True):
            row["name"] = guest_name(match, seat)
    own = match.seat_of_player(player.id)
    if own is None:
        return shown
    legal = game.legal(match.state, own.number) if may_move(match, own) else ()
    view = plain(game.view(match.state, own.number)) if match.row.started_at else None
    return {**shown, "you": own.number, "view": view, "legal": list(map(str, legal))}


def player_data(session: Session, player: Player, now: datetime) -> dict[str, Any]:
    """Return all that is stored about the player, for them to download."""

    def own(model: type[Rating | ChatMessage | Vacation]) -> list[Any]:
        rows = session.exec(select(model).where(model.player_id == player.id))
        return [row.model_dump(exclude={"id", "player_id", "nonce"}) for row in rows]

    def some(model: type[Row], whose: ColumnElement[bool] | bool, *fields: str) -> list[Any]:
        rows = session.exec(select(model).where(whose))
        return [row.model_dump(include=set(fields)) for row in rows]

    is_own_mail, is_own_key = Notice.player_id == player.id, ApiToken.player_id == player.id

    seats = session.exec(select(Match, Seat).join(Seat).where(Seat.player_id == player.id)).all()
    leagues = select(League, Member).join(Member).where(Member.player_id == player.id)
    data = {
        "player": player.model_dump(exclude={"address_key", "link_generation", "nonce"}),
        "matches": [
            _own_match(MatchContext(session, row, now), seat, player) for row, seat in seats
        ],
        "leagues": [
            {"id": league.id, "name": league.name, "state": member.state}
            for league, member in session.exec(leagues)
        ],
        "ratings": own(Rating),
        "table_talk": own(ChatMessage),
        "vacations": own(Vacation),
        "api_keys": some(ApiToken, is_own_key, "label", "created_at"),
        "typed_by_others": typed_by_others(session, player),
        "mail": some(Notice, is_own_mail, "kind", "created_at", "status", "details"),
        "written_to_others": _written_to_others(session, player),
        "rulings": some(
            Ruling, Ruling.organiser_id == player.id, "league_id", "kind", "reason", "at"
        ),
        "kept_replies": some(KeptReply, KeptReply.player_id == player.id, "lines", "received_at"),
    }
    return dict(plain(data))


def plain(value: Any) -> Any:
    """Return the value converted to types that JSON can hold."""
    if type(value) in _JSON_SCALARS:
        return value
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    if isinstance(value, frozenset):
        return sorted(map(plain, value))
    if isinstance(value, Mapping) or is_dataclass(value):
        parts = value if isinstance(value, Mapping) else vars(value)
        return {str(key): plain(item) for key, item in parts.items()}
    return iso(value) if isinstance(value, datetime) else value


def _written_to_others(session: Session, player: Player) -> list[str]:
    """Return the player's messages, announcements, reasons and notes to guests, each once."""
    mailed = session.exec(select(Notice.details).where(is_written_by(player)))
    offers = (member.offer or {} for member in offers_made_by(session, player))
    texts = (fields.get("text") or fields.get("reason") for fields in (*mailed, *offers))
    hosted = select(Match.note).where(Match.host_id == player.id)
    organised = select(Organiser.note).where(Organiser.player_id == player.id)
    return sorted(set(filter(None, (*texts, *session.exec(hosted), *session.exec(organised)))))


def _own_match(match: MatchContext, seat: Seat, player: Player) -> dict[str, Any]:
    try:
        with blaming(match.id):
            return _whole_match(match, seat, player)
    except BrokenMatchError:
        return {**exports.summary(match), "notes": seat.notes}


def _whole_match(match: MatchContext, seat: Seat, player: Player) -> dict[str, Any]:
    shown = {**match_data(match, player), "notes": seat.notes}
    if match.row.status == MatchStatus.OVER:
        return {**shown, "record": exports.record(match)}
    history = [passage.text for passage in Story(match, seat.number, 0).passages]
    return {**shown, "history": history, "plan": Plan.of(seat).waiting}
