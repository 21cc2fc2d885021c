"""Replacing a player. The substitute is asked by mail, and takes over on saying yes."""

from sqlmodel import select

from pbem.language import _
from pbem.leagues import fixtures, membership
from pbem.leagues.context import LeagueContext
from pbem.leagues.rulings import clean_reason, publish
from pbem.matches.league_actions import hand_over
from pbem.players.contacts import Contact
from pbem.store.errors import RefusedError
from pbem.store.limits import inbox_of
from pbem.store.tables import Division, Entry, Member, Membership, Player, RulingKind


def offer_place(
    league: LeagueContext, by: Player, entry_id: int, contact: Contact, reason: str
) -> Player:
    """Ask someone to take over a place, and return them."""
    entry = _running_entry(league, entry_id)
    if entry is None:
        raise RefusedError(_("That player is not in the running season."))
    _require_outsider(league, contact.address, by)
    member = membership.member_for(league, contact)
    member.offer = {
        "entry": entry.id,
        "from": entry.player_id,
        "by": by.id,
        "reason": clean_reason(reason),
    }
    membership.invite(league, by, member, league.site.random_id(12))
    return league.session.get_one(Player, member.player_id)


def offered_entry(league: LeagueContext, member: Member) -> Entry | None:
    entry = _running_entry(league, member.offer["entry"]) if member.offer else None
    return entry if entry and member.offer and entry.player_id == member.offer["from"] else None


def take_place(league: LeagueContext, member: Member, player: Player) -> None:
    entry, offer = offered_entry(league, member), member.offer
    if entry is None or offer is None:
        raise RefusedError(_("That place is no longer free."))
    _require_outsider(league, player.address)
    division = league.division(entry.division_id)
    fixtures.sync_matches(league, division)
    if leaver := league.member(entry.player_id):
        leaver.state = Membership.WITHDRAWN
    told = {player.id, *(other.player_id for other in division.entries.values())}
    entry.earlier_players = [*entry.earlier_players, entry.player_id]
    entry.player_id = player.id
    entry.forfeits = []
    division.players[entry.id] = player
    member.state = Membership.ACTIVE
    member.offer = None
    player.member = True
    for fixture, match, seat in fixtures.running_seats_of(league, division, entry):
        hand_over(match, seat, player)
        fixtures.sync_match(league, division, fixture, match)
    fixtures.reinstate_entry(league, division, entry)
    names = {"player": offer["from"], "substitute": player.id}
    publish(league, offer["by"], RulingKind.REPLACE, offer["reason"], told, **names)
    fixtures.advance(league, division)


def _running_entry(league: LeagueContext, entry_id: int) -> Entry | None:
    season = league.running_season
    one = select(Entry).join(Division).where(Entry.id == entry_id)
    return (
        league.session.exec(one.where(Division.season_id == season.id)).first() if season else None
    )


def _require_outsider(league: LeagueContext, address: str, *others: Player) -> None:
    """Refuse the address of an organiser, of `others`, or of anyone who has played this season.

    A second seat, or one seat after another, would show them hidden cards.
    """
    assert league.running_season is not None
    insiders = [*league.organisers(), *others]
    for division in league.divisions(league.running_season):
        earlier = (
            player for entry in division.entries.values() for player in entry.earlier_players
        )
        insiders += [
            *division.players.values(),
            *(league.session.get_one(Player, p) for p in earlier),
        ]
    if inbox_of(address) in {inbox_of(insider.address) for insider in insiders}:
        raise RefusedError(
            _("A substitute cannot be an organiser, or anyone who has played in this season.")
        )
