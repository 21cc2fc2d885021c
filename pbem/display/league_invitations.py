"""An invitation to a league, as its mail, its page, the sign-up page and the home page show it."""

from dataclasses import dataclass

from pbem.db.tables import Entry, Member, Membership, Player, Season
from pbem.display.league_terms import first_match_text, taking_over_text
from pbem.display.match_terms import variant_lines
from pbem.display.times import brief_clock_text
from pbem.games import all_games
from pbem.language import _
from pbem.leagues.context import LeagueContext
from pbem.leagues.members.inviting import last_invitation
from pbem.leagues.members.substitutes import offered_entry
from pbem.leagues.organisers import note_of
from pbem.leagues.terms import SeasonTerms


@dataclass(frozen=True)
class LeagueInvitation:
    league: LeagueContext
    reader: Player | None
    by: int | None = None
    """The organiser who asks, if that is known."""
    offered: Entry | None = None
    """Another's place, if the reader is asked to take that over."""

    @classmethod
    def waiting_for(
        cls, league: LeagueContext, member: Member, player: Player
    ) -> "LeagueInvitation | None":
        """Return the invitation that the member has yet to answer, if there is one."""
        offered = offered_entry(league, member)
        if not (offered or (member.state == Membership.INVITED and league.can_be_joined)):
            return None
        return cls(league, player, last_invitation(league.session, player, league.id).by, offered)

    @property
    def season(self) -> Season | None:
        """The running season, if the reader would play in that one."""
        is_at_once = self.offered or self.league.is_open_to_latecomers
        return self.league.running_season if is_at_once else None

    @property
    def terms(self) -> SeasonTerms:
        return SeasonTerms(**self.season.terms) if self.season else self.league.terms

    @property
    def heading(self) -> str:
        if self.by is None:
            return _("One more tap, and you are in")
        key = self.terms.game
        title = all_games()[key].title if key in all_games() else key
        return _(self.league.format.invitation, name=self.league.name(self.by), game=title)

    @property
    def note(self) -> str:
        return "" if self.reader and self.by in self.reader.muted else note_of(self.league, self.by)

    @property
    def brief_terms(self) -> list[str]:
        """Three lines: what it is, at what pace, and from when."""
        league, terms, offered = self.league, self.terms, self.offered
        pace = _("You have %(clock)s.", clock=brief_clock_text(terms.match_terms.clock))
        return [
            _(league.format.gist),
            " ".join([*variant_lines(terms.rules, with_gist=False), pace]),
            taking_over_text(league, offered) if offered else first_match_text(league, self.reader),
        ]
