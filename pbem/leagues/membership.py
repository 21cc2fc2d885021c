"""Joining a league, sitting out, leaving, and coming back."""

from collections.abc import Sequence

from sqlmodel import Session, col, select

from pbem.language import _
from pbem.leagues import fixtures
from pbem.leagues.context import LeagueContext
from pbem.players.contacts import Contact, enrol
from pbem.players.inviting import spend_invitation
from pbem.players.profiles import guessed_name, player_for
from pbem.players.signing_in import spend_link_mail
from pbem.store.errors import NotFoundError, RefusedError
from pbem.store.limits import DAY, MONTH, Limit
from pbem.store.locks import lock_leagues
from pbem.store.site import Site
from pbem.store.tables import League, Member, Membership, NoticeKind, Organiser, Player
from pbem.store.tokens import Purpose

_INVITED_BY_ONE = Limit("league-invitation-from", {DAY: 1000, MONTH: 3000})


def enrol_all(league: LeagueContext, roster: Sequence[Contact]) -> None:
    for contact in roster:
        _member(league, enrol(league.session, contact), contact).state = Membership.ACTIVE


def invite_all(league: LeagueContext, by: Player, roster: Sequence[Contact]) -> None:
    """Invite the roster, skipping those who have answered and those who may not be mailed."""
    _require_open(league)
    too_many = _(
        "You can invite 1,000 people a day, and 3,000 a month. "
        "For more, share the sign-up link, or ask the site’s operator."
    )
    _INVITED_BY_ONE.spend(league.session, by.id, league.now, too_many, len(roster))
    for contact in roster:
        player = player_for(league.session, contact.address, league.row.zone)
        member = _member(league, player, contact)
        if member.state != Membership.INVITED:
            continue
        if player.id == by.id:
            member.state = Membership.ACTIVE
            continue
        try:
            invite(league, by, member, league.now.date())
        except RefusedError:
            member.state = Membership.DECLINED


def invite(league: LeagueContext, by: Player, member: Member, occasion: object) -> None:
    player = league.session.get_one(Player, member.player_id)
    spend_invitation(league.session, player, member.typed_address or player.name, league.now)
    league.notify(player.id, NoticeKind.LEAGUE_INVITATION, occasion, by=by.id)


def unanswered_leagues(session: Session, player_id: int) -> list[str]:
    """Return the ids of the leagues that have asked the player in, or offered them a place."""
    own = session.exec(select(Member).where(Member.player_id == player_id))
    return [m.league_id for m in own if m.state == Membership.INVITED or m.offer]


def member_for(league: LeagueContext, contact: Contact) -> Member:
    return _member(league, player_for(league.session, contact.address, league.row.zone), contact)


def ask_to_join(league: LeagueContext, address: str, sender: str) -> None:
    """Mail an invitation to an address from the sign-up page. The mail proves the address."""
    _require_open(league)
    spend_link_mail(league.session, address, sender, league.now)
    player = player_for(league.session, address, league.row.zone)
    _member(league, player)
    league.notify(player.id, NoticeKind.LEAGUE_INVITATION, league.site.random_id(12), by=None)


def join(league: LeagueContext, player: Player) -> Member:
    """Make the player a member from the next season, also after leaving. Return the membership."""
    _require_open(league)
    member = _member(league, player)
    member.state, player.member = Membership.ACTIVE, True
    league.session.flush()
    return member


def withdraw(league: LeagueContext, member: Member) -> None:
    was_in = member.state not in (Membership.INVITED, Membership.DECLINED)
    member.state = Membership.WITHDRAWN if was_in else Membership.DECLINED
    member.offer = None
    entry = league.entry(league.running_season, member.player_id)
    if entry and not entry.out:
        division = league.division(entry.division_id)
        fixtures.sync_matches(league, division)
        fixtures.drop(league, division, entry)
        fixtures.advance(league, division)


def set_sitting_out(member: Member, sits_out: bool) -> None:
    member.sits_out = sits_out


def set_weekly_table(member: Member, wanted: bool) -> None:
    member.wants_standings = wanted


def locked_memberships(session: Session, player_id: int) -> list[Member]:
    """Lock every league that the player is in or organises, and return their memberships."""
    joined = select(Member.league_id).where(Member.player_id == player_id)
    organised = select(Organiser.league_id).where(Organiser.player_id == player_id)
    lock_leagues(session, col(League.id).in_(joined.union(organised)))
    own = select(Member).where(Member.player_id == player_id)
    return list(session.exec(own.order_by(col(Member.league_id))))


def known_as(member: Member, player: Player) -> str:
    """Return the name that organisers see for a member.

    Until someone accepts, typing an address must not tell an organiser whose it is.
    """
    if member.state in (Membership.INVITED, Membership.DECLINED):
        return member.typed_name or guessed_name(player.address)
    return player.name


def member_token(site: Site, player: Player, member: Member) -> str:
    return site.signer.sign(Purpose.MEMBER, player, member.id)


def open_membership(
    site: Site, session: Session, token: str
) -> tuple[LeagueContext, Member, Player]:
    claim = site.signer.read(session, Purpose.MEMBER, token)
    member = session.get(Member, claim.numbers[0])
    if member is None or member.player_id != claim.holder.id:
        raise NotFoundError(_("That is not part of this league."))
    league = LeagueContext(site, session, member.league_id)
    session.refresh(member)
    return league, member, claim.holder


def _member(league: LeagueContext, player: Player, typed: Contact | None = None) -> Member:
    member = league.member(player.id)
    if member is None:
        member = Member(league_id=league.id, player_id=player.id, state=Membership.INVITED)
        if typed:
            member.typed_name, member.typed_address = typed.name, typed.address
        league.session.add(member)
    return member


def _require_open(league: LeagueContext) -> None:
    if league.row.closed:
        raise RefusedError(_("This league is closed."))
