"""Replacing a player. The substitute is asked by mail, and takes over on saying yes."""

from sqlmodel import select

from pbem.db import mails
from pbem.db.limits import inbox_of
from pbem.db.tables import Division, Entry, Member, Membership, Player, RulingKind
from pbem.errors import RefusedError
from pbem.language import _
from pbem.leagues import dropouts, fixtures, rescheduling
from pbem.leagues.context import LeagueContext
from pbem.leagues.division import DivisionContext
from pbem.leagues.members import inviting
from pbem.leagues.members.joining import was_asked_only_for
from pbem.leagues.members.news import tell
from pbem.leagues.ruling_log import clean_reason, publish
from pbem.matches.incidents import hand_over
from pbem.players.contacts import Contact
from pbem.players.profiles import find_player


def offer_place(
    league: LeagueContext, by: Player, entry_id: int, contact: Contact, reason: str
) -> bool:
    """Ask someone to take over a place. Return whether our mail can reach them."""
    entry = _running_entry(league, entry_id)
    if entry is None:
        raise RefusedError(_("That player is not in the running %(season)s.", **league.words))
    _require_matches_ahead(league.division(entry.division_id), entry)
    require_outsider(league, contact.address, by)
    known = find_player(league.session, contact.address)
    before = league.member(known.id) if known else None
    if before and offered_entry(league, before) not in (None, entry):
        raise RefusedError(_("They have been asked to take another place. Withdraw that first."))
    was_listed = before is not None and not (before.offer and was_asked_only_for(before.offer))
    member = inviting.add_to_list(league, contact)
    member.offer = {
        "entry": entry.id,
        "from": entry.player_id,
        "by": by.id,
        "reason": clean_reason(reason),
        "was_listed": was_listed,
    }
    return inviting.invite(league, by, member)


def withdraw_offer(league: LeagueContext, member: Member) -> None:
    """Tell someone that they are no longer needed as a substitute."""
    offer, member.offer = member.offer, None
    if offer is None:
        raise RefusedError(_("They have not been asked to be a substitute."))
    news = mails.PlaceGone(league=league.id, about=member.player_id)
    tell(league, news, [member.player_id], organisers=False)
    if member.state == Membership.INVITED and was_asked_only_for(offer):
        league.session.delete(member)


def withdraw_offers(league: LeagueContext, entry: Entry | None = None) -> None:
    """Withdraw every request to take over that place, or with None any place."""
    for member in league.members():
        if member.offer and (entry is None or member.offer["entry"] == entry.id):
            withdraw_offer(league, member)


def offered_entry(league: LeagueContext, member: Member) -> Entry | None:
    """Return the place that the member has been asked to take, unless it has changed hands."""
    if not member.offer:
        return None
    entry = _running_entry(league, member.offer["entry"])
    return entry if entry and entry.player_id == member.offer["from"] else None


def take_place(league: LeagueContext, member: Member, player: Player) -> None:
    entry, offer = offered_entry(league, member), member.offer
    if entry is None or offer is None:
        raise RefusedError(_("That place is no longer free."))
    require_outsider(league, player.address)
    division = league.division(entry.division_id)
    fixtures.advance(division)
    _require_matches_ahead(division, entry)
    leaver, was_out = league.member(entry.player_id), entry.id in division.out
    # Whoever was out already has only lost this season, and may have asked to play the next.
    if leaver and leaver.state == Membership.ACTIVE and not was_out:
        leaver.state = Membership.WITHDRAWN
    told = {player.id, *(other.player_id for other in division.entries.values())}
    details = {"player": offer["from"], "substitute": player.id, "was_out": was_out}
    ruling = publish(league, offer["by"], RulingKind.REPLACE, offer["reason"], told, **details)
    member.state, member.offer, player.member = Membership.ACTIVE, None, True
    _hand_entry_to(player, division, entry)
    dropouts.reinstate(division, entry, ruling)
    tell(league, mails.SubstituteYes(league=league.id, about=player.id, other=offer["from"]))
    withdraw_offers(league, entry)
    fixtures.advance(division, ruling)


def require_outsider(league: LeagueContext, address: str, *others: Player) -> None:
    """Refuse the address of an organiser, of `others`, or of anyone who has played this season.

    A second seat, or one seat after another, would show them hidden cards.
    """
    assert league.running_season is not None
    insiders = [*league.organisers(), *others]
    placed = select(Entry, Player).join(Player).join(Division)
    for entry, player in league.session.exec(
        placed.where(Division.season_id == league.running_season.id)
    ).all():
        insiders += [player, *(league.session.get_one(Player, p) for p in entry.earlier_players)]
    if inbox_of(address) in {inbox_of(insider.address) for insider in insiders}:
        raise RefusedError(
            _(
                "A substitute cannot be an organiser, or anyone who has played in this %(season)s.",
                **league.words,
            )
        )


def _hand_entry_to(player: Player, division: DivisionContext, entry: Entry) -> None:
    """Give the substitute the entry and its running matches. Its past stays its last player's."""
    past = [fixture for fixture in division.fixtures_of(entry.id) if fixture.places]
    for fixture in (fixture for fixture in past if entry.id not in fixture.players):
        row = rescheduling.row_of(division, fixture)
        row.played_by = row.played_by | {str(entry.id): entry.player_id}
    entry.earlier_players = [*entry.earlier_players, entry.player_id]
    entry.player_id, entry.left_as, entry.excused = player.id, None, []
    entry.told = entry.told | {"struck": False, "news": ""}  # They have yet to hear how it stands.
    division.reload(*(fixture.id for fixture in past))
    for match, seat in rescheduling.running_seats_of(division, entry):
        hand_over(match, seat, player)


def _require_matches_ahead(division: DivisionContext, entry: Entry) -> None:
    if not dropouts.can_be_resumed(division, entry):
        raise RefusedError(_("That place has no matches left to play."))


def _running_entry(league: LeagueContext, entry_id: int) -> Entry | None:
    if (season := league.running_season) is None:
        return None
    one = select(Entry).join(Division).where(Entry.id == entry_id, Division.season_id == season.id)
    return league.session.exec(one).first()
