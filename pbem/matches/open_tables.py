"""Matches with free seats: listing them, taking a seat, their lapsing, and the mail about them."""

from datetime import datetime

from sqlmodel import Session, col, exists, select

from pbem.db import mails
from pbem.db.limits import DAY
from pbem.db.notices import notify
from pbem.db.tables import InvitationAnswer, Match, MatchStatus, Player, Seat
from pbem.errors import RefusedError
from pbem.language import _
from pbem.matches.context import MatchContext, edit_match, is_playable
from pbem.matches.invitations import TABLES_OPEN_FOR, begin_if_full, cancel, free_seats
from pbem.matches.listing import has_seat
from pbem.site import Site

_MOST_LISTED = 50
_HAS_ROOM = exists().where(
    col(Seat.match_id) == Match.id, col(Seat.answer) == InvitationAnswer.FREE
)


def open_tables(session: Session, player_id: int, now: datetime) -> list[MatchContext]:
    """Return the newest tables at which the player could take a seat."""
    others = select(Match).where(
        col(Match.lapses_at) > now,
        Match.host_id != player_id,
        _HAS_ROOM,
        is_playable(),
        ~has_seat(player_id),
    )
    newest = others.order_by(col(Match.lapses_at).desc(), col(Match.id)).limit(_MOST_LISTED)
    tables = (MatchContext(session, row, now) for row in session.exec(newest).all())
    return [table for table in tables if is_welcome(table, player_id)]


def is_welcome(match: MatchContext, player_id: int) -> bool:
    """Return whether the host would have the player. Others see the table as no longer open."""
    return player_id not in (*match.host.muted, *match.row.turned_away)


def take_seat(match: MatchContext, player: Player) -> None:
    """Seat the player. Whoever has one at this table keeps it."""
    own = match.seat_of_player(player.id)
    is_kept_out = not own and free_seats(match) and not is_welcome(match, player.id)
    if match.row.status == MatchStatus.CANCELLED or is_kept_out:
        raise RefusedError(_("This table is no longer open."))
    seat = own or next(iter(free_seats(match)), None)
    if seat is None:
        raise RefusedError(_("Someone else was quicker: this table is full."))
    if seat.answer != InvitationAnswer.ACCEPTED:
        seat.player_id, seat.answer = player.id, InvitationAnswer.ACCEPTED
        seat.was_free, player.member = own is None, True
        begin_if_full(match)


def close_lapsed_tables(site: Site) -> None:
    with site.db.reading() as session:
        lapsed = session.exec(select(Match.id).where(col(Match.lapses_at) <= site.now())).all()
    for match_id in lapsed:
        with edit_match(site, match_id) as match:
            if match.row.lapses_at and match.row.lapses_at <= match.now:
                cancel(match, has_lapsed=True)
                match.tell_host()


def set_new_table_mails(player: Player, wanted: bool, now: datetime) -> None:
    """Turn the mail about new tables on or off. Once it is on, the first can come at once."""
    player.tables_told_at = (player.tables_told_at or now - DAY) if wanted else None


def queue_new_table_mails(site: Site) -> None:
    """Mail those who asked for it about new tables, at most once a day."""
    now = site.now()
    with site.db.reading() as session:
        newest = select(Match.lapses_at, Match.host_id).where(col(Match.lapses_at) > now, _HAS_ROOM)
        tables = session.exec(
            newest.order_by(col(Match.lapses_at).desc()).limit(_MOST_LISTED)
        ).all()
    # The newest table is news to all but its host, for whom the next host's newest counts.
    newest_by_host: dict[int | None, datetime | None] = {}
    for lapses_at, host_id in tables:
        newest_by_host.setdefault(host_id, lapses_at)
    for host_id, lapses_at in list(newest_by_host.items())[:2]:
        assert lapses_at is not None
        told_at = col(Player.tables_told_at)
        is_due = told_at <= now - DAY, told_at < lapses_at - TABLES_OPEN_FOR, Player.id != host_id
        with site.db.writing() as session:
            for player in session.exec(select(Player).where(*is_due).limit(200)).all():
                player.tables_told_at = now
                notify(session, now, mails.Tables(), [player.id], now.date())
