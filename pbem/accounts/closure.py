"""A ban, and deleting an account. Both take the player out of everything that is under way."""

from sqlmodel import Session, and_, col, delete, or_, select, update

from pbem.leagues import membership, organisers
from pbem.leagues.context import LeagueContext, is_running_in
from pbem.matches import invitations
from pbem.matches.context import MatchContext, is_playing
from pbem.matches.listing import is_current_match_of, locked_seats
from pbem.matches.resignation import resign
from pbem.players.profiles import NEUTRAL_NAME, blank_address
from pbem.players.refusals import keep_refusal
from pbem.store.limits import inbox_of
from pbem.store.locks import Lock, lock, lock_matches
from pbem.store.site import Site
from pbem.store.tables import (
    ApiToken,
    ChatMessage,
    Delivery,
    Entry,
    MailboxMessage,
    Match,
    MatchStatus,
    Member,
    Notice,
    Player,
    RateLimitHit,
    Seat,
    Vacation,
)


def ban(site: Site, session: Session, player: Player) -> None:
    """Close the account of a locked player. The caller holds the address book's lock."""
    lock(session, Lock.ADDRESS_BOOK)
    player.banned = True
    player.link_generation += 1
    player.tables_told_at = None
    memberships = membership.locked_memberships(session, player.id)
    # Leaving a league reaches into the whole division, and matches are locked all at once.
    divisions = session.exec(select(Entry.division_id).where(Entry.player_id == player.id)).all()
    lock(session, Lock.RATINGS)
    hosted = and_(Match.host_id == player.id, Match.status == MatchStatus.OPEN)
    rows = lock_matches(
        session, or_(is_current_match_of(player.id), is_running_in(divisions), hosted)
    )
    for row in rows:
        if row.host_id == player.id and row.status == MatchStatus.OPEN:
            invitations.cancel(MatchContext(session, row, site.now()))
    for member in memberships:
        membership.withdraw(LeagueContext(site, session, member.league_id), member)
    organisers.give_up_all(site, session, player)
    for match, seat in locked_seats(session, player.id, site.now()):
        if match.row.status == MatchStatus.OPEN:
            invitations.decline(match, seat)
        elif match.running and is_playing(seat):
            resign(match, seat)


def lift_ban(player: Player) -> None:
    player.banned = False


def delete_account(site: Site, session: Session, player: Player) -> None:
    """Erase the player's personal data.

    Their row stays, blank, to keep matches and standings whole.
    """
    ban(site, session, player)
    if player.refuses_invitations:
        keep_refusal(session, player.address)
    session.flush()
    for model in (Notice, ChatMessage, Vacation):
        session.exec(delete(model).where(col(model.player_id) == player.id))
    for typed in (Seat, Member):
        own = update(typed).where(col(typed.player_id) == player.id)
        session.exec(own.values(typed_name=None, typed_address=None))
    session.exec(update(Seat).where(col(Seat.player_id) == player.id).values(notes=None))
    session.exec(update(ApiToken).where(col(ApiToken.player_id) == player.id).values(label=""))
    session.exec(delete(MailboxMessage).where(col(MailboxMessage.recipient) == player.address))
    session.exec(
        delete(RateLimitHit).where(
            col(RateLimitHit.key).endswith(f":{inbox_of(player.address)}", autoescape=True)
        )
    )
    address = blank_address(player)
    blank = Player(address=address, address_key=address, name=NEUTRAL_NAME, delivery=Delivery.NONE)
    player.sqlmodel_update(blank.model_dump(exclude={"id", "banned", "link_generation"}))
