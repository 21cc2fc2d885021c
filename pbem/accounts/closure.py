"""A ban, and deleting an account. Both take the player out of everything that is under way."""

from sqlmodel import Session, col, delete, select, update

from pbem.db.limits import inbox_of
from pbem.db.tables import (
    ApiToken,
    ChatMessage,
    Delivery,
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
from pbem.leagues import membership, organisers
from pbem.leagues.context import LeagueContext
from pbem.matches import invitations
from pbem.matches.context import MatchContext, is_playing
from pbem.matches.incidents import resign
from pbem.matches.listing import all_current_seats
from pbem.players.profiles import NEUTRAL_NAME, blank_address
from pbem.players.refusals import keep_refusal
from pbem.site import Site


def ban(site: Site, session: Session, player: Player) -> None:
    player.banned = True
    player.link_generation += 1
    player.tables_told_at = None
    hosted = select(Match).where(Match.host_id == player.id, Match.status == MatchStatus.OPEN)
    for row in session.exec(hosted.order_by(col(Match.id))).all():
        invitations.cancel(MatchContext(session, row, site.now()))
    for member in membership.memberships_of(session, player.id):
        membership.withdraw(LeagueContext(site, session, member.league_id), member)
    organisers.give_up_all(site, session, player)
    for match, seat in all_current_seats(session, player.id, site.now()):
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
