"""Banning, deleting an account, and forgetting those who never accepted anything."""

from datetime import timedelta

from sqlmodel import Session, and_, col, exists, func, or_, select, update

from pbem.accounts.erasing import erase_from_others_rows, erase_own_rows, is_written_by
from pbem.db import mails
from pbem.db.notices import KEPT_FOR, notices_to_change, settle
from pbem.db.tables import (
    Delivery,
    MailTrouble,
    Match,
    MatchStatus,
    Member,
    Notice,
    NoticeStatus,
    Organiser,
    Player,
    Seat,
)
from pbem.leagues import organisers
from pbem.leagues.context import LeagueContext
from pbem.leagues.members import joining
from pbem.matches import invitations
from pbem.matches.context import MatchContext, is_playing
from pbem.matches.incidents import resign
from pbem.matches.listing import unfinished_seats
from pbem.players.invitation_limits import keep_refusal
from pbem.site import Site

FORGOTTEN_AFTER = timedelta(days=180)
"""How long after our last mail someone who never accepted anything is erased."""
_ORGANISES = exists().where(col(Organiser.player_id) == Player.id, col(Organiser.accepted))
_WAS_MAILED_LATELY = exists().where(col(Notice.player_id) == Player.id)
_IS_IDLE_STRANGER = and_(~col(Player.member), ~col(Player.banned), ~_ORGANISES, ~_WAS_MAILED_LATELY)


def ban(site: Site, session: Session, player: Player) -> None:
    """Void the player's links, and take them out of all their matches and leagues."""
    player.banned = True
    player.link_generation += 1
    player.tables_told_at = None
    hosted = select(Match).where(Match.host_id == player.id, Match.status == MatchStatus.OPEN)
    for row in session.exec(hosted.order_by(col(Match.id))).all():
        invitations.cancel(MatchContext(session, row, site.now()))
    for member in joining.memberships_of(session, player.id):
        joining.withdraw(LeagueContext(site, session, member.league_id), member)
    organisers.stop_organising_all(site, session, player)
    for match, seat in unfinished_seats(session, player.id, site.now()):
        if match.row.status == MatchStatus.OPEN:
            invitations.decline(match, seat)
        elif match.running and is_playing(seat):
            resign(match, seat)


def lift_ban(player: Player) -> None:
    player.banned = False


def delete_account(site: Site, session: Session, player: Player) -> None:
    """Take the player out of everything, and erase their name, address and words."""
    # Stored data may hold a guest with this address, from before guests were absorbed.
    same = select(Player).where(func.lower(Player.address) == player.address.lower())
    for one in session.exec(same).all():
        erase_from_others_rows(session, one)
        _close(site, session, one)


def absorb_guest(site: Site, session: Session, player: Player, guest: Player) -> None:
    """Give a player the invitations of a guest whose address they take, and erase the guest.

    Where both are in one match or league, the guest says no.
    """
    for table, place in (
        (Seat, col(Seat.match_id)),
        (Member, col(Member.league_id)),
        (Organiser, col(Organiser.league_id)),
    ):
        owner = col(table.player_id)
        both = session.exec(select(place).where(owner == player.id)).all()
        moving = update(table).where(owner == guest.id, place.not_in(both))
        session.exec(moving.values(player_id=player.id))
    for notice in notices_to_change(session, is_written_by(guest)):
        notice.details = notice.details | {"sender": player.id}
    # They say who invited, for the mail that is sent afresh.
    asking = Notice.player_id == guest.id, Notice.kind == mails.LeagueInvitation.kind
    for notice in notices_to_change(session, *asking):
        notice.player_id, notice.link_generation = player.id, None
        settle(notice, NoticeStatus.DROPPED, site.now())
    guest.refuses_invitations = False
    _close_and_unlist(site, session, guest)


def forget_strangers(site: Site) -> None:
    """Erase those who never accepted anything, and have had no mail for `FORGOTTEN_AFTER`."""
    while _update_forget_dates(site):
        pass
    due = col(Player.forget_at) <= site.now(), _IS_IDLE_STRANGER
    with site.db.reading() as session:
        player_ids = session.exec(select(Player.id).where(*due)).all()
    for player_id in player_ids:
        with site.db.writing() as session:
            if player := session.exec(select(Player).where(Player.id == player_id, *due)).first():
                _forget(site, session, player)


def _update_forget_dates(site: Site) -> bool:
    """Set `forget_at` for a batch of idle strangers, and clear it for those who no longer are.

    Return whether anything changed.
    """
    dated = col(Player.forget_at).is_not(None)
    changed = select(Player.id).where(
        or_(and_(_IS_IDLE_STRANGER, ~dated), and_(~_IS_IDLE_STRANGER, dated))
    )
    with site.db.reading() as session:  # The search is too slow to keep the site waiting.
        found = col(Player.id).in_(session.exec(changed.limit(500)).all())
    with site.db.writing() as session:
        still = col(Player.id).in_(changed.where(found))
        players = session.exec(select(Player).where(still)).all()
        for player in players:
            # Their last notice has just been pruned, so it was sent `KEPT_FOR` ago.
            player.forget_at = None if player.forget_at else site.now() + FORGOTTEN_AFTER - KEPT_FOR
    return bool(players)


def _forget(site: Site, session: Session, player: Player) -> None:
    if player.delivery == Delivery.NONE or player.mail_trouble == MailTrouble.COMPLAINT:
        player.refuses_invitations = True
    _close_and_unlist(site, session, player)


def _close_and_unlist(site: Site, session: Session, player: Player) -> None:
    for member in joining.memberships_of(session, player.id):
        session.delete(member)
    _close(site, session, player)


def _close(site: Site, session: Session, player: Player) -> None:
    ban(site, session, player)
    if player.refuses_invitations:
        keep_refusal(session, player.address)
    erase_own_rows(session, player)
