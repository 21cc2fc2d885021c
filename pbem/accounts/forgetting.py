"""Forgetting people who were invited, or asked for a link, and never accepted anything."""

from datetime import timedelta

from sqlmodel import Session, and_, col, exists, or_, select

from pbem.accounts.closure import delete_account
from pbem.db.notices import KEPT_FOR
from pbem.db.tables import Delivery, MailTrouble, Notice, Organiser, Player
from pbem.leagues.membership import memberships_of
from pbem.site import Site

FORGOTTEN_AFTER = timedelta(days=180)
"""From our last mail to them."""

_ORGANISES = exists().where(col(Organiser.player_id) == Player.id, col(Organiser.accepted))
_WAS_MAILED_LATELY = exists().where(col(Notice.player_id) == Player.id)
_IS_SILENT = and_(~col(Player.member), ~col(Player.banned), ~_ORGANISES, ~_WAS_MAILED_LATELY)


def forget_strangers(site: Site) -> None:
    while _set_dates(site):
        pass
    due = col(Player.forget_at) <= site.now(), _IS_SILENT
    with site.db.reading() as session:
        player_ids = session.exec(select(Player.id).where(*due)).all()
    for player_id in player_ids:
        with site.db.writing() as session:
            if player := session.exec(select(Player).where(Player.id == player_id, *due)).first():
                _forget(site, session, player)


def _set_dates(site: Site) -> bool:
    """Give some who have fallen silent their date, and take it from those who no longer are."""
    dated = col(Player.forget_at).is_not(None)
    changed = select(Player.id).where(or_(and_(_IS_SILENT, ~dated), and_(~_IS_SILENT, dated)))
    with site.db.reading() as session:  # The search is too slow to keep the site waiting.
        found = col(Player.id).in_(session.exec(changed.limit(500)).all())
    with site.db.writing() as session:
        still = col(Player.id).in_(changed.where(found))
        players = session.exec(select(Player).where(still)).all()
        for player in players:
            player.forget_at = None if player.forget_at else site.now() + FORGOTTEN_AFTER - KEPT_FOR
    return bool(players)


def _forget(site: Site, session: Session, player: Player) -> None:
    if player.delivery == Delivery.NONE or player.mail_trouble == MailTrouble.COMPLAINT:
        player.refuses_invitations = True
    for member in memberships_of(session, player.id):
        session.delete(member)
    delete_account(site, session, player)
