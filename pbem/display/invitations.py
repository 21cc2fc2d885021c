"""A match that has not begun, in words: its terms, its host's note, and whom it waits for."""

from typing import NamedTuple

from pbem.db.tables import InvitationAnswer, MatchStatus, Player, Seat
from pbem.display.match_terms import misses_text, variant_lines
from pbem.display.times import brief_clock_text, clock_text, likely_length
from pbem.language import _, listed, ngettext
from pbem.matches.context import MatchContext
from pbem.matches.invitations import free_seats, guest_name, is_unreached_guest


class LobbyStatus(NamedTuple):
    text: str
    needs_reader: bool = False


def brief_terms(match: MatchContext, seat: Seat) -> list[str]:
    """Return three lines: with whom, for how long, and at what pace."""
    return [
        _other_players_text(match, seat),
        " ".join([*variant_lines(match.game, with_gist=False), likely_length(match)]),
        _("You have %(clock)s.", clock=brief_clock_text(match.clock)),
    ]


def all_terms(match: MatchContext) -> list[str]:
    return [
        *variant_lines(match.game),
        _("You have %(clock)s.", clock=clock_text(match.clock)),
        _("Clocks pause at weekends.") if match.row.weekends else _("Clocks run at weekends too."),
        misses_text(match.row.misses_allowed),
    ]


def note_for(match: MatchContext, reader: Player) -> str:
    return "" if match.row.host_id in reader.muted else match.row.note


def lobby_status(match: MatchContext, reader: Player) -> LobbyStatus:
    """Return what keeps the match from beginning. Only its host is told names."""
    if match.row.status == MatchStatus.CANCELLED:
        return LobbyStatus(_("This match was called off"))
    is_host = match.row.host_id == reader.id
    declined = [guest_name(match, s) for s in match.seats if s.answer == InvitationAnswer.DECLINED]
    if declined and is_host:
        count, names = len(declined), listed(declined)
        text = ngettext("%(names)s can’t play", "%(names)s can’t play", count, names=names)
        return LobbyStatus(text, needs_reader=True)
    if declined:
        return LobbyStatus(_("Waiting for %(host)s to fill a seat", host=match.host.name))
    if lost := [
        guest_name(match, s) for s in match.seats if is_host and is_unreached_guest(match, s)
    ]:
        return LobbyStatus(_("Our mail doesn’t reach %(name)s", name=listed(lost)), True)
    if match.row.lapses_at:
        return LobbyStatus(_("Waiting for more players"))
    return LobbyStatus(_("Waiting for everyone to accept"))


def _other_players_text(match: MatchContext, seat: Seat) -> str:
    """Return a sentence that names the other players who have not declined."""
    coming = (InvitationAnswer.INVITED, InvitationAnswer.ACCEPTED)
    names = [guest_name(match, o) for o in match.seats if o.id != seat.id and o.answer in coming]
    if free := len(free_seats(match)):
        names.append(ngettext("%(num)d more, not yet known", "%(num)d more, not yet known", free))
    others = _("Also at the table: %(names)s.", names=listed(names))
    arranges = _("%(host)s arranges it, and doesn’t play.", host=match.host.name)
    return f"{others} {arranges}" if match.has_absent_host else others
