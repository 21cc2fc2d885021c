"""What a page may promise about mail, which depends on what its reader gets."""

from pbem.db.tables import Delivery, Player
from pbem.language import _
from pbem.players.profiles import gets_mail


def turn_promise(player: Player) -> str:
    """Return how the player will learn of their next turn."""
    if not gets_mail(player):
        return _("You get no mail from us, so please look in here for your turns.")
    if player.delivery == Delivery.DIGEST:
        return _("Your daily mail will tell you when it is your turn.")
    return _("You will get a mail when it is your turn.")
