"""A league's second organiser: asking one, removing one, and handing the league over."""

from sqlmodel import Session, col, select

from pbem.db import mails
from pbem.db.tables import Membership, Organiser, Player
from pbem.db.tokens import DeadLinkError, Purpose
from pbem.errors import RefusedError
from pbem.language import _
from pbem.leagues.context import LeagueContext
from pbem.leagues.members.news import queue_answers, tell
from pbem.players.contacts import Contact, player_for_contact
from pbem.players.invitation_limits import clean_note, spend_invitation
from pbem.players.profiles import gets_mail
from pbem.site import Site


def other_than(league: LeagueContext, organiser: Player) -> Organiser | None:
    """Return the other organiser, or whoever has been asked to be that."""
    others = select(Organiser).where(Organiser.league_id == league.id)
    return league.session.exec(others.where(Organiser.player_id != organiser.id)).first()


def may_remove(league: LeagueContext, by: Player, other: Organiser) -> bool:
    own = league.session.get(Organiser, (league.id, by.id))
    return not other.accepted or not other.leads or own is None or own.leads


def ask(league: LeagueContext, by: Player, contact: Contact) -> bool:
    """Ask someone to be the second organiser, or ask them again. Return whether mail gets there."""
    player = player_for_contact(league.session, contact, league.row.zone)
    other = other_than(league, by)
    if player.id == by.id or (other and other.accepted and other.player_id == player.id):
        raise RefusedError(_("That is already an organiser’s address."))
    if other and other.accepted:
        raise RefusedError(_("This %(league)s already has two organisers.", **league.words))
    spend_invitation(league.session, player, contact.address, league.now)
    if other and other.player_id != player.id:
        remove(league, by)
    _own_row(league, by)
    asked = Organiser(league_id=league.id, player_id=player.id, accepted=False, leads=False)
    asked.typed_address = contact.address
    league.session.merge(asked)
    tell(league, mails.OrganiserAsked(league=league.id, about=player.id, by=by.id), [player.id])
    return gets_mail(player)


def answer(league: LeagueContext, asked: Organiser, player: Player, accepts: bool) -> None:
    if asked.accepted:
        return
    kind = mails.OrganiserYes if accepts else mails.OrganiserNo
    tell(league, kind(league=league.id, about=player.id))
    if accepts:
        asked.accepted = player.member = True
        queue_answers(league)
    else:
        league.session.delete(asked)


def remove(league: LeagueContext, by: Player) -> None:
    """Remove the other organiser, or withdraw the question to them."""
    other = other_than(league, by)
    if other is None:
        raise RefusedError(_("This %(league)s has no second organiser.", **league.words))
    if not may_remove(league, by, other):
        raise RefusedError(_("Only the first organiser can remove the other."))
    kind = mails.OrganiserRemoved if other.accepted else mails.OrganiserUnasked
    league.session.delete(other)
    tell(league, kind(league=league.id, about=other.player_id, by=by.id), [other.player_id])


def hand_over(league: LeagueContext, by: Player) -> None:
    """Stop being an organiser, and leave the league to the other."""
    other = other_than(league, by)
    if other is None or not other.accepted:
        raise RefusedError(_("Name a second organiser first, and wait for their yes."))
    own = league.session.get_one(Organiser, (league.id, by.id))
    league.session.delete(own)
    members = [member.player_id for member in league.members(Membership.ACTIVE)]
    news = mails.HandedOver(league=league.id, about=other.player_id, by=by.id)
    tell(league, news, members if own.leads else ())
    other.leads = True


def stop_organising_all(site: Site, session: Session, player: Player) -> None:
    """Take a player off every league that they organise or were asked to."""
    for own in session.exec(select(Organiser).where(col(Organiser.player_id) == player.id)).all():
        league = LeagueContext(site, session, own.league_id)
        other = other_than(league, player)
        if not own.accepted:
            answer(league, own, player, accepts=False)
        elif other and other.accepted:
            hand_over(league, player)
        else:
            session.delete(own)
            queue_answers(league)
            if league.running_season or league.has_next_season:
                members = [member.player_id for member in league.members(Membership.ACTIVE)]
                tell(league, mails.NoOrganiser(league=league.id), members)


def note_of(league: LeagueContext, player_id: int | None) -> str:
    """Return an organiser's own words for their invitations, if they have written any."""
    own = league.session.get(Organiser, (league.id, player_id)) if player_id else None
    return own.note if own else ""


def set_note(league: LeagueContext, by: Player, typed: str) -> None:
    _own_row(league, by).note = clean_note(typed)


def _own_row(league: LeagueContext, by: Player) -> Organiser:
    """Return an organiser's row. The operator, who runs a league that has none, gets one."""
    own = league.session.get(Organiser, (league.id, by.id))
    return own or league.session.merge(Organiser(league_id=league.id, player_id=by.id))


def unanswered_questions(session: Session, player_id: int) -> list[tuple[str, int]]:
    """Return each league that the player is asked to organise, with the id of who asks."""
    asked = select(Organiser.league_id).where(
        Organiser.player_id == player_id, ~col(Organiser.accepted)
    )
    askers = select(Organiser.league_id, Organiser.player_id).where(col(Organiser.accepted))
    return list(session.exec(askers.where(col(Organiser.league_id).in_(asked.correlate(None)))))


def organiser_token(site: Site, player: Player, league_id: str) -> str:
    return site.signer.sign(Purpose.ORGANISER, player, text=league_id)


def open_question(
    site: Site, session: Session, token: str
) -> tuple[LeagueContext, Organiser, Player]:
    """Check the link that asks someone to organise a league. It opens nothing but that question."""
    claim = site.signer.read(session, Purpose.ORGANISER, token)
    league = LeagueContext(site, session, claim.text)
    asked = session.get(Organiser, (league.id, claim.holder.id))
    if asked is None:
        raise DeadLinkError(
            _("You are no longer being asked to organise this %(league)s.", **league.words)
        )
    return league, asked, claim.holder
