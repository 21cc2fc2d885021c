"""Enrolling someone whose answer to an invitation only a person could read as a yes."""

from sqlmodel import Session

from pbem.db import mails
from pbem.db.tables import Member, Membership, Player
from pbem.db.tokens import DeadLinkError, Purpose
from pbem.errors import RefusedError
from pbem.language import _
from pbem.leagues.context import LeagueContext
from pbem.leagues.members import joining
from pbem.leagues.members.news import tell
from pbem.players.contacts import adopt_typed_name
from pbem.site import Site


def note_unclear_answer(league: LeagueContext, player_id: int) -> None:
    """Let the organisers enrol someone who is invited, and has written to them."""
    if (member := league.member(player_id)) and member.state == Membership.INVITED:
        member.answered_at = league.now


def may_enrol(league: LeagueContext, member: Member) -> bool:
    has_written = member.state == Membership.INVITED and member.answered_at and not member.offer
    return bool(has_written and league.can_be_joined)


def enrol(league: LeagueContext, by: Player, member: Member) -> None:
    if member.state == Membership.ACTIVE:
        raise RefusedError(_("They are in the %(league)s already.", **league.words))
    league.require_room()
    if not may_enrol(league, member):
        raise RefusedError(_("They must say yes themselves. You can invite them."))
    player = league.session.get_one(Player, member.player_id)
    adopt_typed_name(player, member.typed_name)
    member.state = Membership.ACTIVE  # So joining reports no answer to the organiser.
    joining.join(league, player)
    tell(league, mails.Enrolled(league=league.id, about=player.id, by=by.id), [player.id])


def enrolment_token(site: Site, organiser: Player, member: Member) -> str:
    return site.signer.sign(Purpose.ENROL, organiser, member.id, nonces=[member.nonce])


def open_enrolment(
    site: Site, session: Session, token: str
) -> tuple[LeagueContext, Player, Member]:
    """Check an organiser's link, and return what it opens. It is for this one act alone."""
    claim = site.signer.read(session, Purpose.ENROL, token)
    member = session.get_one(Member, claim.numbers[0])
    league = LeagueContext(site, session, member.league_id)
    if not league.is_run_by(claim.holder):
        raise DeadLinkError(_("You are no longer an organiser") + ".")
    return league, claim.holder, member
