"""A match's terms in words: variants, the bots' levels, open tables, and the mail to expect."""

from pbem.db.tables import Delivery, InvitationAnswer, Player, Seat
from pbem.display.times import clock_text, likely_length
from pbem.gamekit.contract import AnyGame
from pbem.gamekit.levels import Level
from pbem.language import _, listed, ngettext
from pbem.matches.context import MatchContext
from pbem.matches.invitations import free_seats
from pbem.players.profiles import gets_mail


def variant_lines(game: AnyGame, with_gist: bool = True) -> list[str]:
    """Return a line that says which variant this is, if it is one."""
    if game.variant is None:
        return []
    variant = game.variants[game.variant]
    title = _("Variant: %(title)s.", title=_(variant.title))
    return [title + " " + _(variant.gist) if with_gist else title]


def misses_text(allowed: int) -> str:
    if not allowed:
        return _("If you miss a turn, you lose the match.")
    return ngettext(
        "If you are late, a bot plays that turn. After %(num)d such turn, "
        "missing the next loses you the match.",
        "If you are late, a bot plays that turn. After %(num)d such turns in a row, "
        "missing the next loses you the match.",
        allowed,
    )


def level_names() -> dict[str, str]:
    return {Level.EASY: _("easy"), Level.NORMAL: _("normal"), Level.STRONG: _("strong")}


def turn_promise(player: Player) -> str:
    """Return how the player will learn of their next turn."""
    if not gets_mail(player):
        return _("You get no mail from us, so please look in here for your turns.")
    if player.delivery == Delivery.DIGEST:
        return _("Your daily mail will tell you when it is your turn.")
    return _("You will get a mail when it is your turn.")


def table_title(match: MatchContext) -> str:
    return _("%(game)s, offered by %(host)s", game=match.game.title, host=match.host.name)


def table_facts(match: MatchContext) -> list[str]:
    """Describe an open table, naming nobody who has yet to accept or keeps out of such lists."""
    seated = [
        _("a member") if _is_unlisted(match, seat) else name
        for seat, name in zip(match.seats, match.names, strict=True)
        if seat.answer == InvitationAnswer.ACCEPTED
    ]
    free, seats = len(free_seats(match)), len(match.seats)
    facts = [
        ngettext(
            "%(num)d of %(seats)d seats is free.",
            "%(num)d of %(seats)d seats are free.",
            free,
            seats=seats,
        ),
        *variant_lines(match.game),
    ]
    if seated:
        facts.append(_("Already seated: %(names)s.", names=listed(seated)))
    if len(seated) + free < seats:
        facts.append(_("Invited guests have yet to say yes."))
    facts.append(_("You have %(clock)s.", clock=clock_text(match.clock)))
    if match.row.weekends:
        facts.append(_("Clocks pause at weekends."))
    return [*facts, likely_length(match)]


def _is_unlisted(match: MatchContext, seat: Seat) -> bool:
    player = match.player(seat)
    return player is not None and player.unlisted and player.id != match.row.host_id
