"""What an organiser can do about one member. Each act is mailed to that member."""

from contextlib import suppress

from pbem.db import mails
from pbem.db.limits import DAY, Limit
from pbem.db.tables import Entry, Member, Membership, Player, RulingKind
from pbem.errors import NotFoundError, RefusedError
from pbem.language import _
from pbem.leagues import dropouts, fixtures, progress
from pbem.leagues.context import LeagueContext
from pbem.leagues.members import inviting, joining, substitutes
from pbem.leagues.members.news import tell
from pbem.leagues.ruling_log import clean_reason, publish
from pbem.leagues.seasons import update_after_ruling
from pbem.players.contacts import Contact
from pbem.players.profiles import gets_mail

_NUDGES = Limit("nudge", {DAY: 1})
_CAN_BE_TAKEN_BACK = (Membership.DROPPED, Membership.REMOVED)


def find_member(league: LeagueContext, member_id: int) -> Member:
    member = league.session.get(Member, member_id)
    if member is None or member.league_id != league.id:
        raise NotFoundError(_("That person is not on the list."))
    return member


def correct_address(league: LeagueContext, by: Player, member: Member, typed: Contact) -> Member:
    """Send the member's invitation to another address, and return the membership of that."""
    if substitutes.offered_entry(league, member):
        substitutes.require_outsider(league, typed.address, by)
    corrected = inviting.replace_address(league, member, typed)
    inviting.invite(league, by, corrected)
    return corrected


def remove(league: LeagueContext, by: Player, member: Member, reason: str) -> None:
    if member.state not in (Membership.ACTIVE, Membership.DROPPED):
        raise RefusedError(_("They are not in the %(league)s.", **league.words))
    member.offer = None
    joining.take_out(league, member, Membership.REMOVED, by.id, clean_reason(reason))


def set_sitting_out(league: LeagueContext, by: Player, member: Member, sits_out: bool) -> None:
    league.require_open()
    if member.state != Membership.ACTIVE:
        raise RefusedError(_("They are not in the %(league)s.", **league.words))
    if member.sits_out != sits_out:
        member.sits_out = sits_out
        kind = mails.SitsOut if sits_out else mails.PlaysOn
        tell(league, kind(league=league.id, about=member.player_id, by=by.id), [member.player_id])


def take_back(league: LeagueContext, by: Player, member: Member) -> None:
    """Make someone a member again who was removed or out. Whoever left must be invited."""
    league.require_room()
    _require_can_be_taken_back(league, member, _CAN_BE_TAKEN_BACK)
    member.state, member.answered_at = Membership.ACTIVE, league.now
    joining.admit_now(league)
    news = mails.TakenBack(league=league.id, about=member.player_id, by=by.id)
    tell(league, news, [member.player_id])


def resumable_entry(league: LeagueContext, member: Member) -> Entry | None:
    """Return the member's place in the running season, if it has matches still to play."""
    entry = league.entry(league.running_season, member.player_id)
    is_live = entry and dropouts.can_be_resumed(league.division(entry.division_id), entry)
    return entry if is_live else None


def entry_to_return_to(league: LeagueContext, member: Member) -> Entry | None:
    """Return the member's place in the running season, if they are out and may be put back."""
    may_return = member.state in (*_CAN_BE_TAKEN_BACK, Membership.ACTIVE)
    is_out = may_return and not league.is_playing(member.player_id)
    return resumable_entry(league, member) if is_out else None


def take_back_into_season(league: LeagueContext, by: Player, member: Member, reason: str) -> None:
    """Put someone back in the running season, by a ruling. Their lost matches are played."""
    _require_can_be_taken_back(league, member, (*_CAN_BE_TAKEN_BACK, Membership.ACTIVE))
    entry, reason = entry_to_return_to(league, member), clean_reason(reason)
    if entry is None:
        raise RefusedError(_("They are not out, or it is too late to return."))
    division = league.division(entry.division_id)
    fixtures.advance(division)
    member.state = Membership.ACTIVE
    dropouts.readmit(division, entry)
    substitutes.withdraw_offers(league, entry)
    ruling = publish(league, by.id, RulingKind.TAKE_BACK, reason, [], player=member.player_id)
    update_after_ruling(division, ruling)


def nudge(league: LeagueContext, by: Player, player: Player) -> None:
    """Mail a member the matches of this league that wait for them, at most once a day."""
    if not progress.waits(league, player.id):
        raise RefusedError(_("No match is waiting for them."))
    _nudge(league, by, player)


def nudge_the_slow(league: LeagueContext, by: Player) -> int:
    """Nudge each slow member who can be nudged, and return how many those are."""
    nudged = 0
    for wait in (wait for wait in progress.waits(league).values() if wait.is_slow):
        with suppress(RefusedError):
            _nudge(league, by, wait.player)
            nudged += 1
    return nudged


def _nudge(league: LeagueContext, by: Player, player: Player) -> None:
    if not gets_mail(player):
        raise RefusedError(_("We can’t mail them. Please reach them in some other way."))
    enough = _("They have already been nudged in the last day.")
    _NUDGES.spend(league.session, f"{league.id}-{player.id}", league.now, enough)
    league.notify(mails.Nudge(league=league.id, by=by.id), [player.id], league.site.random_id(12))


def _require_can_be_taken_back(
    league: LeagueContext, member: Member, states: tuple[Membership, ...]
) -> None:
    """Refuse unless the member is in one of these states, and is not banned."""
    if member.state == Membership.ACTIVE and Membership.ACTIVE not in states:
        raise RefusedError(_("They are in the %(league)s already.", **league.words))
    if member.state not in states or league.session.get_one(Player, member.player_id).banned:
        raise RefusedError(_("They must say yes themselves. You can invite them."))
