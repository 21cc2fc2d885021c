"""Who counts as a member of the site, and so may see what it keeps from strangers."""

from sqlmodel import Session, col, exists, or_, select

from pbem.db.tables import NEVER_IN, InvitationAnswer, Match, Member, Organiser, Player, Seat
from pbem.site import Site


def is_member(site: Site, session: Session, player: Player) -> bool:
    """Return whether the player has accepted a match or a league, or runs one, or the site."""
    has_accepted = or_(
        exists().where(
            col(Seat.player_id) == player.id, col(Seat.answer) == InvitationAnswer.ACCEPTED
        ),
        exists().where(col(Match.host_id) == player.id),
        exists().where(col(Member.player_id) == player.id, col(Member.state).not_in(NEVER_IN)),
        exists().where(col(Organiser.player_id) == player.id, col(Organiser.accepted)),
    )
    return site.settings.is_operator(player.address) or session.exec(select(has_accepted)).one()
