"""An open table in words, for the list of them and for the mail."""

from pbem.db.tables import InvitationAnswer, Player
from pbem.display.games import variant_lines
from pbem.display.times import clock_text, likely_length
from pbem.language import _, listed, ngettext
from pbem.matches.context import MatchContext
from pbem.matches.invitations import free_seats


def table_title(match: MatchContext) -> str:
    host = match.session.get_one(Player, match.row.host_id)
    return _("%(game)s, offered by %(host)s", game=match.game.title, host=host.name)


def table_facts(match: MatchContext) -> list[str]:
    """It names nobody who has yet to accept, or who keeps out of such lists."""
    seated = [
        _("a member") if (player := match.player(seat)) and _is_hidden(match, player) else name
        for seat, name in zip(match.seats, match.names, strict=True)
        if seat.answer == InvitationAnswer.ACCEPTED
    ]
    free = ngettext(
        "%(num)d of %(seats)d seats is free.",
        "%(num)d of %(seats)d seats are free.",
        len(free_seats(match)),
        seats=len(match.seats),
    )
    is_waiting = len(seated) + len(free_seats(match)) < len(match.seats)
    return [
        free,
        *variant_lines(match.game),
        *([_("Already seated: %(names)s.", names=listed(seated))] if seated else []),
        *([_("Invited guests have yet to say yes.")] if is_waiting else []),
        _("You have %(clock)s.", clock=clock_text(match.clock)),
        *([_("Clocks pause at weekends.")] if match.row.weekends else []),
        likely_length(match),
    ]


def _is_hidden(match: MatchContext, player: Player) -> bool:
    return player.unlisted and player.id != match.row.host_id
