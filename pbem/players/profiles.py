"""Finding and describing players."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from zoneinfo import available_timezones

from sqlmodel import Session, select

from pbem.db.limits import DAY
from pbem.db.notices import failing_since
from pbem.db.tables import Delivery, Player
from pbem.errors import RefusedError
from pbem.language import LANGUAGES, N_, _, current_language
from pbem.players.invitation_limits import find_refusals
from pbem.text.own_links import without_own_links
from pbem.text.plain import LONGEST_NAME, one_line

NEUTRAL_NAME = N_("Former player")


def find_player(session: Session, address: str) -> Player | None:
    return session.exec(select(Player).where(Player.address_key == address.lower())).first()


def blank_address(player: Player) -> str:
    """Return what stands in place of the address of a deleted account."""
    return f"deleted-{player.id}@pbem.invalid"


def is_deleted(player: Player) -> bool:
    return player.address == blank_address(player)


def player_for(session: Session, address: str, zone: str = "UTC") -> Player:
    """Find or add the player with this clean address."""
    return find_player(session, address) or add_players(session, [new_player(address, zone)])[0]


def new_player(address: str, zone: str) -> Player:
    """Return a player with the current language, who is not stored yet."""
    name, language = guessed_name(address), current_language()
    return Player(
        address=address, address_key=address.lower(), name=name, zone=zone, language=language
    )


def add_players(session: Session, players: Sequence[Player]) -> Sequence[Player]:
    """Store new players. Whoever refused invitations before they were erased still does."""
    refusals = find_refusals(session, [player.address for player in players])
    for player in players:
        if refusal := refusals.get(player.address):
            player.refuses_invitations = True
            session.delete(refusal)
    session.add_all(players)
    session.flush()
    return players


def introduce(player: Player, name: str, zone: str, language: str | None = None) -> None:
    player.name, player.zone = clean_name(name), clean_zone(zone)
    player.language = language if language and language in LANGUAGES else player.language
    player.introduced = True


def shown_name(player: Player) -> str:
    return _(NEUTRAL_NAME) if player.banned and player.name == NEUTRAL_NAME else player.name


def clean_name(text: str) -> str:
    name = one_line(text)
    if not name:
        raise RefusedError(_("Please give a name."))
    if len(name) > LONGEST_NAME:
        raise RefusedError(_("A name can have at most %(most)d characters.", most=LONGEST_NAME))
    if looks_like_address(name):
        raise RefusedError(_("Other players see your name, so it cannot be an email address."))
    return without_own_links(name)


def looks_like_address(text: str) -> bool:
    return bool(re.search(r"\S@\S+\.\S", text))


def guessed_name(address: str) -> str:
    """Return a name that does not give the address away: `Ada` for `ada.lovelace@…`."""
    first = re.search(r"[a-zA-Z][a-zA-Z0-9]*", address.partition("@")[0])
    return first[0].capitalize()[:LONGEST_NAME] if first else _("Player")


@cache
def all_zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def clean_zone(text: str) -> str:
    if text.strip() not in all_zones():
        raise RefusedError(
            _("“%(zone)s” is not a time zone. Pick one from the list.", zone=text[:60])
        )
    return text.strip()


def is_reached(session: Session, player: Player, now: datetime) -> bool:
    """Return whether we mail the player, and no mail to them has been failing for a day."""
    return gets_mail(player) and now - (failing_since(session, player.id) or now) < DAY


def gets_mail(player: Player) -> bool:
    return player.delivery != Delivery.NONE and not player.mail_trouble and not player.banned
