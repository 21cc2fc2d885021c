"""Putting people on a league's list, inviting them, and mending or withdrawing an invitation."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sqlmodel import Session, col, select

from pbem.db import mails
from pbem.db.limits import DAY, MONTH, Limit
from pbem.db.tables import NEVER_IN, Entry, Member, Membership, Notice, Player
from pbem.errors import RefusedError, TooOftenError
from pbem.language import _
from pbem.leagues.context import LeagueContext
from pbem.leagues.members import joining
from pbem.leagues.members.news import tell
from pbem.players.contacts import Contact, enrol_contacts, player_for_contact, players_for_contacts
from pbem.players.invitation_limits import spend_invitation
from pbem.players.profiles import gets_mail, player_for
from pbem.players.signing_in import spend_link_mail

_INVITED_BY_ONE = Limit("league-invitation-from", {DAY: 1000, MONTH: 3000})


@dataclass
class Outcome:
    """What came of inviting several people, by the names that the organiser knows."""

    mailed: int = 0
    already_in: int = 0
    not_asked: list[str] = field(default_factory=list)
    """Those who have said no, have left, or want no invitations."""
    not_mailed: list[str] = field(default_factory=list)


def enrol_all(league: LeagueContext, roster: Sequence[Contact]) -> None:
    """Make everyone on the roster a member, without asking them."""
    members = joining.members_for(league, enrol_contacts(league.session, roster), roster)
    for member in members:
        member.state = Membership.ACTIVE
    league.format.take_roster(league, members, roster)


def invite_all(
    league: LeagueContext, by: Player, roster: Sequence[Contact], plays: bool
) -> Outcome:
    """Invite the roster. If `by` is on it, they join at once, but only if they play."""
    league.require_room()
    roster = [one for one in roster if plays or one.address.lower() != by.address_key]
    _spend_invitations(league, by, len(roster))
    players = players_for_contacts(league.session, roster, league.row.zone)
    members = joining.members_for(league, players, roster)
    league.format.take_roster(league, members, roster)
    outcome = Outcome()
    for member, contact in zip(members, roster, strict=True):
        if member.player_id == by.id:
            member.state = Membership.ACTIVE
            league.review_soon()
        else:
            _invite_listed(league, by, member, contact.name or "", outcome)
    return outcome


def remind_all(league: LeagueContext, by: Player) -> Outcome:
    """Invite everyone again who has not answered."""
    league.require_room()
    silent, outcome = league.members(Membership.INVITED), Outcome()
    _spend_invitations(league, by, len(silent))
    for member in silent:
        player = league.session.get_one(Player, member.player_id)
        _invite_listed(league, by, member, joining.known_as(member, player, ""), outcome)
    return outcome


def invite(league: LeagueContext, by: Player, member: Member) -> bool:
    """Invite one member, or invite them again. Return whether our mail can reach them."""
    if not member.offer:
        league.require_room()
    _spend_invitations(league, by, 1)
    return _send_invitation(league, by, member)


def add_to_list(league: LeagueContext, contact: Contact) -> Member:
    """Return the contact's membership. A new one is marked as invited, but is not mailed."""
    player = player_for_contact(league.session, contact, league.row.zone)
    return joining.member_for(league, player, contact)


def ask_to_join(league: LeagueContext, address: str, sender: str) -> None:
    """Mail an invitation to an address from the sign-up page. The mail proves the address."""
    league.require_room()
    spend_link_mail(league.session, address, sender, league.now)
    player = player_for(league.session, address, league.row.zone)
    joining.member_for(league, player).invited_at = league.now
    league.notify(mails.LeagueInvitation(league=league.id), [player.id], league.site.random_id(12))


def may_correct(league: LeagueContext, member: Member) -> bool:
    """Return whether an organiser typed the member's address, and nobody has used it since."""
    if member.typed_address is None:
        return False
    if member.state != Membership.ACTIVE:
        return member.state == Membership.INVITED
    # The command enrols people without asking them.
    has_played = league.session.exec(select(Entry.id).where(Entry.player_id == member.player_id))
    is_known = league.session.get_one(Player, member.player_id).introduced or member.answered_at
    return not (is_known or has_played.first())


def replace_address(league: LeagueContext, member: Member, typed: Contact) -> Member:
    """Put another address on the list in the member's place, and return its membership.

    No player's own address ever changes by this, so it opens no account and no seat.
    """
    if not may_correct(league, member):
        raise RefusedError(_("Only its owner can change an address that is in use."))
    if typed.address.lower() == (member.typed_address or "").lower():
        raise RefusedError(_("That is the same address."))
    old = league.session.get_one(Player, member.player_id)
    # What an account has chosen for itself must not pass to someone else.
    contact = typed if old.introduced else replace(typed, language=old.language, zone=old.zone)
    player = player_for_contact(league.session, contact, league.row.zone)
    if league.member(player.id):
        raise RefusedError(_("That address is already on the list."))
    new = joining.member_for(league, player, replace(typed, name=typed.name or member.typed_name))
    new.next_level, new.offer = member.next_level, member.offer
    league.session.delete(member)
    league.session.flush()
    return new


def uninvite(league: LeagueContext, by: Player, member: Member) -> None:
    """Take someone off the list who has never been in. Their link stops working."""
    if member.state not in NEVER_IN:
        raise RefusedError(_("They have already said yes. You can remove them instead."))
    if member.state == Membership.INVITED:
        kind = mails.PlaceGone if member.offer else mails.Uninvited
        news = kind(league=league.id, about=member.player_id, by=by.id)
        tell(league, news, [member.player_id], organisers=False)
    league.session.delete(member)


def unanswered_leagues(session: Session, player_id: int) -> list[str]:
    """Return the ids of the leagues that have asked the player in, or offered them a place."""
    own = session.exec(select(Member).where(Member.player_id == player_id))
    return [m.league_id for m in own if m.state == Membership.INVITED or m.offer]


def last_invitation(session: Session, player: Player, league_id: str) -> mails.LeagueInvitation:
    """Return the player's last invitation to a league, which says who sent it."""
    own = select(Notice).where(
        Notice.player_id == player.id, Notice.kind == mails.LeagueInvitation.kind
    )
    newest_first = session.exec(own.order_by(col(Notice.id).desc()))
    sent = (mails.LeagueInvitation.model_validate(notice.details) for notice in newest_first)
    found = (mail for mail in sent if mail.league == league_id)
    return next(found, mails.LeagueInvitation(league=league_id))


def _invite_listed(
    league: LeagueContext, by: Player, member: Member, name: str, outcome: Outcome
) -> None:
    """Invite the member if they have not answered, and add what came of it to `outcome`."""
    if member.state == Membership.ACTIVE:
        outcome.already_in += 1
    elif member.state != Membership.INVITED:
        outcome.not_asked.append(name)
    else:
        try:
            if _send_invitation(league, by, member):
                outcome.mailed += 1
            else:
                outcome.not_mailed.append(name)
        except TooOftenError:
            outcome.not_mailed.append(name)
        except RefusedError:
            member.state = Membership.DECLINED
            outcome.not_asked.append(name)


def _send_invitation(league: LeagueContext, by: Player, member: Member) -> bool:
    player = league.session.get_one(Player, member.player_id)
    called = member.typed_address or joining.known_as(member, player, player.name)
    spend_invitation(league.session, player, called, league.now)
    member.invited_at = league.now
    mail = mails.LeagueInvitation(
        league=league.id, by=by.id, is_for_a_place=member.offer is not None
    )
    league.notify(mail, [player.id], league.site.random_id(12))
    return gets_mail(player)


def _spend_invitations(league: LeagueContext, by: Player, invitations: int) -> None:
    too_many = _(
        "You can invite 1,000 people a day, and 3,000 a month. "
        "For more, share the sign-up link, or ask the site’s operator."
    )
    _INVITED_BY_ONE.spend(league.session, by.id, league.now, too_many, invitations)
