"""Inviting a finished match's players to another."""

from pbem.db.tables import MatchStatus, Player, Seat
from pbem.errors import RefusedError
from pbem.language import _
from pbem.matches.context import MatchContext
from pbem.matches.invitations import accept, decline, invite_guests
from pbem.matches.starting import create_match
from pbem.matches.terms import Terms
from pbem.site import Site


def ask_for_rematch(site: Site, old: MatchContext, seat: Seat) -> str:
    """Invite the same players under the same terms, and return the rematch's id.

    A match has only one rematch, and whoever else asks for it accepts it.
    """
    if old.row.status != MatchStatus.OVER:
        raise RefusedError(_("You can ask for a rematch once this match is over."))
    player = old.session.get_one(Player, seat.player_id)
    match = rematch_of(old)
    if match is None or match.row.status == MatchStatus.CANCELLED:
        match = _create_rematch(site, old, player)
    own = match.seat_of_player(player.id)
    if own is None:
        raise RefusedError(_("A rematch has been set up without you."))
    accept(match, own, player)
    return match.id


def rematch_of(match: MatchContext) -> MatchContext | None:
    rematch_id = match.row.rematch_id
    return MatchContext.load(match.session, rematch_id, match.now) if rematch_id else None


def has_opponents_left(match: MatchContext, seat: Seat) -> bool:
    """Return whether a rematch would have anyone to play against."""
    others = (match.player(other) for other in match.seats if other.id != seat.id)
    return any(player is None or not player.banned for player in others)


def _create_rematch(site: Site, old: MatchContext, host: Player) -> MatchContext:
    row = old.row
    others = [old.player(s) or old.level(s) for s in old.seats if s.player_id != host.id]
    terms = Terms(row.game, old.clock, row.misses_allowed, row.weekends, row.variant)
    match = create_match(site, old.session, terms, [host, *others], host)
    for seat in match.seats[1:]:
        guest = match.player(seat)
        if guest and (guest.refuses_invitations or guest.banned or host.id in guest.muted):
            decline(match, seat)
    invite_guests(match)
    row.rematch_id = match.id
    return match
