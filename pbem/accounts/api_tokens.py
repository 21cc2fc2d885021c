"""The tokens with which a player's programs use the API."""

from sqlmodel import Session, col, select

from pbem.db.tables import ApiToken, Player
from pbem.db.tokens import DeadLinkError, Purpose
from pbem.errors import RefusedError
from pbem.language import _
from pbem.site import Site
from pbem.text.plain import LONGEST_NAME, one_line

_MOST_TOKENS = 100


def tokens_of(session: Session, player: Player) -> list[ApiToken]:
    own = select(ApiToken).where(ApiToken.player_id == player.id).order_by(col(ApiToken.id))
    return list(session.exec(own.where(ApiToken.link_generation == player.link_generation)))


def make_token(site: Site, session: Session, player: Player, label: str) -> str:
    """Add a token, and return it as a program sends it."""
    row = session.get_one(ApiToken, add_token(site, session, player, label))
    return signed_token(site, player, row)


def add_token(site: Site, session: Session, player: Player, label: str) -> int:
    """Add a token's row, and return its id."""
    if len(tokens_of(session, player)) >= _MOST_TOKENS:
        raise RefusedError(
            _("You can have %(most)d keys. Please revoke one first.", most=_MOST_TOKENS)
        )
    row = ApiToken(
        player_id=player.id,
        label=one_line(label)[:LONGEST_NAME],
        link_generation=player.link_generation,
        created_at=site.now(),
    )
    session.add(row)
    session.flush()
    return row.id


def signed_token(site: Site, player: Player, row: ApiToken) -> str:
    """Return the token as a program sends it. Only its number is stored."""
    return site.signer.sign(Purpose.API, player, row.id, nonces=[row.nonce])


def revoke_token(session: Session, player: Player, token_id: int) -> None:
    for row in tokens_of(session, player):
        if row.id == token_id:
            row.link_generation = None


def player_of_token(site: Site, session: Session, token: str) -> Player:
    claim = site.signer.read(session, Purpose.API, token)
    holder, row = claim.holder, session.get(ApiToken, claim.numbers[0])
    if row is None or row.player_id != holder.id or row.link_generation != holder.link_generation:
        raise DeadLinkError("this token has been revoked")
    return holder
