"""A league's members as an organiser sees them: on a page, and as a roster."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import col, select

from pbem.db.tables import Division, Entry, Member, Membership, Player
from pbem.language import _
from pbem.leagues import progress
from pbem.leagues.context import LeagueContext
from pbem.leagues.members.enrolling import may_enrol
from pbem.leagues.members.joining import known_as
from pbem.leagues.members.substitutes import offered_entry
from pbem.leagues.next_season import next_draw
from pbem.players.namesakes import names_in_league
from pbem.players.profiles import gets_mail
from pbem.players.time_off import back_at
from pbem.text.spreadsheets import as_text, csv_file

_MOST_NAMED = 30


@dataclass(frozen=True)
class ListedMember:
    member: Member
    player: Player
    name: str
    wait: progress.Wait | None
    away_until: datetime | None
    stands_in_for: str | None
    """Whose place they have been asked to take over."""
    may_be_enrolled: bool
    """Whether they have written something that may have been a yes."""
    since_invited: timedelta

    @property
    def is_silent(self) -> bool:
        """Whether they have been asked something, and have not answered."""
        return self.member.state == Membership.INVITED or bool(self.stands_in_for)

    @property
    def is_overdue(self) -> bool:
        return self.is_silent and self.since_invited >= progress.SLOW

    @property
    def is_unreached(self) -> bool:
        """Whether we have mail for them, and cannot send it."""
        is_wanted = self.member.state == Membership.ACTIVE or self.is_silent
        return is_wanted and not gets_mail(self.player)

    @property
    def is_slow(self) -> bool:
        return bool(self.wait and self.wait.is_slow)


def listed_members(league: LeagueContext, only: int | None = None) -> list[ListedMember]:
    """Return everyone on the list in its order, or only the player with that id."""
    people = select(Member, Player).join(Player).where(Member.league_id == league.id)
    people = people.where(Member.player_id == only) if only else people
    rows = league.session.exec(people.order_by(col(Member.id))).all()
    names = names_in_league(league.session, league.id, [player for _member, player in rows])
    waits, listed = progress.waits(league, only), []
    for member, player in rows:
        offered, is_in = offered_entry(league, member), member.state == Membership.ACTIVE
        listed.append(
            ListedMember(
                member,
                player,
                known_as(member, player, names[player.id]),
                waits.get(player.id),
                back_at(league.session, player, league.now) if is_in else None,
                league.name(offered.player_id) if offered else None,
                may_enrol(league, member),
                league.now - (member.invited_at or league.now),
            )
        )
    return listed


def silent_names(league: LeagueContext, season_number: int) -> list[str]:
    """Return who has not answered an invitation. Of many, it names a few and counts the rest."""
    silent = league.silent_members(season_number)
    names = [
        known_as(member, player := league.session.get_one(Player, member.player_id), player.name)
        for member in silent[:_MOST_NAMED]
    ]
    more = len(silent) - len(names)
    return [*names, _("%(count)d more", count=more)] if more else names


def roster_csv(league: LeagueContext, all_addresses: bool = False) -> bytes:
    """Return the members and those who are invited, as a roster that reads back in.

    Only the operator gets `all_addresses`. Those whose address no organiser typed are otherwise
    named in remarks below the list.
    """
    people = [
        one
        for one in listed_members(league)
        if one.member.state in (Membership.ACTIVE, Membership.INVITED)
    ]
    divisions = divisions_of(league, people)
    rows, remarks = [], []
    for one in sorted(people, key=lambda one: divisions.get(one.player.id, (10**9, ""))):
        name = known_as(one.member, one.player, one.player.name)
        address = one.player.address if all_addresses else one.member.typed_address
        # Before a yes, they would tell whether the address has an account here.
        is_in = one.member.state == Membership.ACTIVE
        settings = (one.player.language, one.player.zone) if is_in else ("", "")
        level, division = divisions.get(one.player.id, (0, ""))
        if address:
            division = division or str(level or "")
            division = division if division.isdecimal() else as_text(division)
            rows.append([as_text(name), as_text(address), division, *settings])
        else:
            remarks.append([as_text(_("Address not shown: %(name)s", name=name))])
    header = [_("Name"), _("Email"), _("Division"), _("Language"), _("Time zone")]
    return csv_file([header, *rows, *remarks])


def divisions_of(league: LeagueContext, people: list[ListedMember]) -> dict[int, tuple[int, str]]:
    """Return each player's level and its name: in the running season, or else in the coming one."""
    if season := league.running_season:
        placed = select(Entry.player_id, Division.level, Division.name).join(Division)
        rows = league.session.exec(placed.where(Division.season_id == season.id))
        return {player: (level, name) for player, level, name in rows}
    if (names := league.row.division_names) and not league.seasons:
        levels = {one.player.id: one.member.next_level for one in people}
        return {player: (level, names[level - 1]) for player, level in levels.items() if level}
    drawn = enumerate(next_draw(league), 1)
    return {p: (level, one.name) for level, one in drawn for p in one.players}
