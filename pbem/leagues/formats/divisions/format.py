"""The rules and the words of a league in divisions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pbem.db.tables import Member
from pbem.language import N_, _, ngettext
from pbem.leagues.division import DivisionContext
from pbem.leagues.formats.contract import DrawnDivision, Format, Mark, Outlook, Pairing
from pbem.leagues.formats.divisions import draw, words
from pbem.leagues.formats.divisions.promotion import Zone
from pbem.leagues.formats.divisions.schedule import schedule
from pbem.leagues.standings import Line, standings, ties
from pbem.leagues.terms import SeasonTerms
from pbem.players.contacts import Contact

if TYPE_CHECKING:
    from pbem.leagues.context import LeagueContext


class Divisions(Format):
    key = "divisions"
    title = N_("League")
    gist = N_("You meet the others in your division, and go up or down after each season.")
    invitation = N_("%(name)s invites you to a league of %(game)s")
    noun = N_("league")
    score_title = N_("Points")
    after_a_break = N_("After that you start again in the lowest division.")
    start_mail = "season-in-divisions"
    reads_divisions = True

    def take_roster(
        self, league: LeagueContext, members: Sequence[Member], roster: Sequence[Contact]
    ) -> None:
        if not league.seasons and any(contact.division for contact in roster):
            draw.take_divisions(league, members, roster)

    def first_sizes(self, terms: SeasonTerms, groups: list[int], are_named: bool) -> list[int]:
        return draw.first_sizes(terms, groups, are_named)

    def draw(self, league: LeagueContext, by_rating: list[int]) -> list[DrawnDivision]:
        return draw.next_draw(league, by_rating)

    def first_fixtures(self, division: DivisionContext) -> list[Pairing]:
        ids, terms = list(division.entries), division.terms
        seatings = schedule(len(ids), terms.seats_per_match, terms.double)
        return [Pairing([ids[number] for number in seating]) for seating in seatings]

    def finish(self, divisions: list[DivisionContext]) -> None:
        heads = draw.Headcount.of(divisions[0].league, divisions[0].season)
        for division in divisions:
            division.row.at_risk = draw.marks_of(division, division.standings(), heads).at_risk

    def standings(self, division: DivisionContext) -> list[Line]:
        return standings(division.entries.values(), division.fixtures, division.struck)

    def position(self, division: DivisionContext, entry_id: int) -> str:
        lines, title = self.standings(division), self.table_title(division)
        if not any(line.matches for line in lines):
            return _("%(division)s, with no result yet", division=title)
        place = next(line.place for line in lines if line.entry.id == entry_id)
        return _("%(place)s in %(division)s", place=words.place_text(place), division=title)

    def struck(self, division: DivisionContext) -> set[int]:
        return {entry_id for entry_id in division.out if _has_played_little(division, entry_id)}

    def outlook(self, terms: SeasonTerms, players: int) -> Outlook:
        once = players - 1 if terms.seats_per_match == 2 else terms.seats_per_match
        matches = once * (1 + terms.double)
        return Outlook(matches, matches, -(-matches // terms.at_once))

    def size_rule(self, league: LeagueContext, terms: SeasonTerms) -> str:
        if league.row.division_names:
            sizes = _("The organiser has set the divisions.")
        else:
            most = terms.largest_division
            sizes = _("A division has up to %(most)d players, as a rule.", most=most)
        return super().size_rule(league, terms) + " " + sizes

    def rules(self, terms: SeasonTerms) -> list[str]:
        at_once = ngettext(
            "You have %(num)d match at a time.",
            "You have up to %(num)d matches at once.",
            terms.at_once,
        )
        moves = [words.up_and_down_text(terms)] if terms.seasons != 1 else []
        return [words.schedule_text(terms), at_once, *moves]

    def table_title(self, division: DivisionContext) -> str:
        return words.division_title(division.row.level, division.row.name)

    def weekly_heading(self, week: int) -> str:
        return _("The table after week %(week)d", week=week)

    def final_heading(self, division: DivisionContext) -> str:
        if division.league.terms.seasons == 1:
            return super().final_heading(division)
        return _("The final table of season %(number)d", number=division.season.number)

    def score(self, line: Line) -> str:
        return words.points_text(line.points)

    def marks(self, division: DivisionContext, lines: list[Line]) -> dict[int, Mark]:
        zones = draw.zones_of(division, lines)
        texts = {Zone.UP: _("going up"), Zone.AT_RISK: _("in danger"), Zone.DOWN: _("going down")}
        own = {line.entry.id: zones[line.entry.player_id] for line in lines}
        return {entry_id: Mark(zone, texts.get(zone, "")) for entry_id, zone in own.items()}

    def remarks(self, division: DivisionContext, lines: list[Line]) -> list[str]:
        has_begun = any(line.matches for line in lines) or division.season.ended_at
        return [words.tie_text(division, tie) for tie in ties(lines) if has_begun]

    def dropout_text(self, division: DivisionContext, entry_id: int, name: str) -> str:
        if entry_id not in division.struck:
            return _(
                "The results of %(name)s stand, and the other matches count as lost.", name=name
            )
        return _(
            "%(name)s had finished fewer than half of the matches. "
            "So all results against %(name)s are struck, for everyone, wins too.",
            name=name,
        )

    def next_season_text(self, division: DivisionContext, member: Member) -> str:
        def title(level: int) -> dict[str, str]:
            name = "".join(division.league.row.division_names[level - 1 : level])
            return {"division": words.division_title(level, name)}

        if member.next_level:
            chosen = title(member.next_level)
            return _("The organiser has put you in %(division)s next season.", **chosen)
        level = division.row.level
        match draw.zones_of(division, division.standings()).get(member.player_id):
            case Zone.UP:
                return _("You go up to %(division)s!", **title(level - 1))
            case Zone.DOWN:
                return _("You go down to %(division)s.", **title(level + 1))
            case Zone.AT_RISK:
                return _("You may go down to %(division)s.", **title(level + 1))
        return ""


def _has_played_little(division: DivisionContext, entry_id: int) -> bool:
    """Return whether the entry has finished under half of its matches."""
    # A win because the others left says nothing about how much this player has played.
    own = [f for f in division.fixtures_of(entry_id) if entry_id in f.gone or not f.is_walkover]
    finished = [
        f for f in own if (f.places or entry_id in f.gone) and not f.is_given_up_by(entry_id)
    ]
    return 2 * len(finished) < len(own)
