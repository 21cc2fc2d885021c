"""What members do themselves: joining a league, sitting out, leaving, and coming back."""

from collections.abc import Sequence
from typing import Any

from sqlmodel import Session, col, func, select

from pbem.db import mails
from pbem.db.tables import NEVER_IN, Member, Membership, Player
from pbem.db.tokens import DeadLinkError, Purpose
from pbem.errors import RefusedError
from pbem.language import _
from pbem.leagues import fixtures
from pbem.leagues.context import LeagueContext
from pbem.leagues.members.news import report_answer, tell
from pbem.players.contacts import Contact
from pbem.players.profiles import guessed_name, is_deleted
from pbem.site import Site


def member_for(league: LeagueContext, player: Player, typed: Contact | None = None) -> Member:
    """Return the player's membership. If they have none, add them to the list as invited."""
    return members_for(league, [player], [typed])[0]


def members_for(
    league: LeagueContext, players: Sequence[Player], typed: Sequence[Contact | None]
) -> list[Member]:
    """Like `member_for`, for a whole roster in a few statements."""
    wanted = Member.league_id == league.id, col(Member.player_id).in_([p.id for p in players])
    members = {m.player_id: m for m in league.session.exec(select(Member).where(*wanted))}
    new = []
    for player, contact in zip(players, typed, strict=True):
        if player.id not in members:
            member = Member(league_id=league.id, player_id=player.id, state=Membership.INVITED)
            if contact:
                member.typed_name, member.typed_address = contact.name, contact.address
            members[player.id] = member
            new.append(member)
    if new and (most := league.format.most_players) and _size(league) + len(new) > most:
        raise RefusedError(_("This has room for %(most)d players, and no more.", most=most))
    league.session.add_all(new)
    return [members[player.id] for player in players]


def join(league: LeagueContext, player: Player) -> Member:
    """Make the player a member from the next season, also after leaving. Return the membership."""
    league.require_room()
    member = member_for(league, player)
    if member.state == Membership.REMOVED:
        raise RefusedError(
            _(
                "You were removed from this %(league)s. Only its organiser can undo that.",
                **league.words,
            )
        )
    if member.state != Membership.ACTIVE:
        report_answer(league, member)
    member.state, player.member = Membership.ACTIVE, True
    league.session.flush()
    admit_now(league)
    return member


def admit_now(league: LeagueContext) -> None:
    """Let new members into the running season, if its format takes them."""
    if league.is_open_to_latecomers:
        fixtures.advance(league.top_division(league.seasons[-1]))


def withdraw(league: LeagueContext, member: Member) -> None:
    """Say no to an invitation, or leave the league."""
    if member.offer:
        decline_place(league, member)
    if member.state == Membership.INVITED:
        member.state = Membership.DECLINED
        report_answer(league, member)
    elif member.state in (Membership.ACTIVE, Membership.DROPPED):
        take_out(league, member, Membership.WITHDRAWN, member.player_id)


def decline_place(league: LeagueContext, member: Member) -> None:
    """Say no to being a substitute. An invitation to the league itself still stands."""
    offer, member.offer = member.offer, None
    if offer is None:
        return
    if member.state == Membership.INVITED and was_asked_only_for(offer):
        member.state = Membership.DECLINED
    if league.running_season:
        news = mails.SubstituteNo(league=league.id, about=member.player_id, other=offer["from"])
        tell(league, news)


def was_asked_only_for(offer: dict[str, Any]) -> bool:
    """Return whether they came onto the league's list only by this request to substitute."""
    return not offer["was_listed"]


def take_out(
    league: LeagueContext, member: Member, state: Membership, by: int, reason: str = ""
) -> None:
    """End a membership, and with it the member's season. Tell everyone whom that affects."""
    member.state, member.sits_out, member.answered_at = state, False, None
    if league.seasons:  # Until then it is the roster's division, which waits for them.
        member.next_level = None
    kind = mails.Removed if state == Membership.REMOVED else mails.Left
    news = kind(league=league.id, about=member.player_id, by=by, entry=None, reason=reason)
    entry = league.entry(league.running_season, member.player_id)
    if entry:
        entry.left_as = state
    if entry and not entry.told.get("out"):
        news = news.model_copy(update={"entry": entry.id})
        fixtures.advance(league.division(entry.division_id), news=[news])
    else:
        tell(league, news, [member.player_id])


def set_sitting_out(league: LeagueContext, member: Member, sits_out: bool) -> None:
    if member.state != Membership.ACTIVE:
        raise RefusedError(_("You are not in the %(league)s", **league.words))
    if member.sits_out != sits_out:
        report_answer(league, member)
    member.sits_out = sits_out


def set_weekly_table(member: Member, wanted: bool) -> None:
    member.wants_standings = wanted


def memberships_of(session: Session, player_id: int) -> list[Member]:
    own = select(Member).where(Member.player_id == player_id)
    return list(session.exec(own.order_by(col(Member.league_id))))


def known_as(member: Member, player: Player, own_name: str) -> str:
    """Return the name that organisers see for a member.

    Until someone accepts, typing an address must not tell an organiser whose it is.
    """
    if member.state in NEVER_IN and not is_deleted(player):
        return member.typed_name or guessed_name(member.typed_address or player.address)
    return own_name


def member_token(site: Site, player: Player, member: Member) -> str:
    return site.signer.sign(Purpose.MEMBER, player, member.id, nonces=[member.nonce])


def open_membership(
    site: Site, session: Session, token: str
) -> tuple[LeagueContext, Member, Player]:
    """Check a member's link, and return what it opens."""
    claim = site.signer.read(session, Purpose.MEMBER, token)
    own = Member.id == claim.numbers[0], Member.player_id == claim.holder.id
    if member := session.exec(select(Member).where(*own)).first():
        return LeagueContext(site, session, member.league_id), member, claim.holder
    raise DeadLinkError(_("The organiser has withdrawn this invitation."))


def _size(league: LeagueContext) -> int:
    wanted = col(Member.state).in_([Membership.ACTIVE, Membership.INVITED])
    return league.session.exec(
        select(func.count()).where(Member.league_id == league.id, wanted)
    ).one()
