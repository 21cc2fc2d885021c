"""Whether we mail a player."""

from pbem.db.tables import Delivery, Player


def gets_mail(player: Player) -> bool:
    return player.delivery != Delivery.NONE and not player.mail_trouble and not player.banned
