"""Founding a league, changing its terms, mailing its members, and closing it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

from sqlmodel import Session, col, select

from pbem.db import mails
from pbem.db.limits import DAY, Limit
from pbem.db.tables import League, Member, Membership, Organiser, Player
from pbem.errors import RefusedError
from pbem.language import _
from pbem.leagues.context import LeagueContext
from pbem.leagues.formats import format_of
from pbem.leagues.members import inviting, joining
from pbem.leagues.members.news import tell
from pbem.leagues.terms import SHORTEST_SEASON_DAYS, SeasonTerms
from pbem.players.contacts import Contact
from pbem.players.profiles import clean_name, gets_mail, player_for
from pbem.site import Site
from pbem.text.own_links import without_own_links
from pbem.times import end_of_day, local_day, parse_day

_LONGEST_ANNOUNCEMENT = 5000
_LEAGUES = Limit("league-from", {DAY: 10})
_ANNOUNCEMENTS = Limit("announcement", {DAY: 5})


@dataclass(frozen=True)
class NewLeague:
    name: str
    terms: SeasonTerms
    roster: Sequence[Contact]
    note: str = ""
    """The founder's own words on the invitation."""


def create_by_command(site: Site, new_league: NewLeague, organiser: str | None) -> str:
    """Make a league, enrol its roster at once, and return its id. No season is started."""
    with site.db.writing() as session:
        league = _create(site, session, new_league, "UTC")
        if organiser:
            player = player_for(session, organiser)
            session.add(Organiser(league_id=league.id, player_id=player.id))
        inviting.enrol_all(league, new_league.roster)
    return league.id


def create_on_site(
    site: Site, session: Session, new_league: NewLeague, founder: Player, plays: bool, closes: date
) -> tuple[str, inviting.Outcome]:
    """Make a league and invite its roster. It starts when sign-up closes."""
    too_many = _("You have started many leagues today. Please try again tomorrow.")
    _LEAGUES.spend(session, founder.id, site.now(), too_many)
    league = _create(site, session, new_league, founder.zone)
    session.add(Organiser(league_id=league.id, player_id=founder.id, note=new_league.note))
    _set_start(league, closes)
    outcome = inviting.invite_all(league, founder, new_league.roster, plays)
    if plays:
        joining.join(league, founder)
    return league.id, outcome


def set_terms(league: LeagueContext, terms: SeasonTerms) -> None:
    check_days(terms, league.row.starts_at, league.now, league.row.zone)
    if terms.seasons and terms.seasons < len(league.seasons) + (not league.running_season):
        raise RefusedError(_("That many seasons have been played already."))
    league.row.terms = terms.stored()


def move_start(league: LeagueContext, by: Player, closes: date) -> None:
    """Start the season on another day, and tell those who count on the old one."""
    was = league.row.starts_at
    _set_start(league, closes)
    if (starts_at := league.row.starts_at) and starts_at != was:
        league.row.start_changes += 1
        # Whoever has not answered must know only if they now have less time for that.
        silent = league.members(Membership.INVITED) if was and starts_at < was else []
        readers = [member.player_id for member in (*league.coming_members(), *silent)]
        tell(league, mails.StartMoved(league=league.id, by=by.id, to=starts_at), readers)


def _set_start(league: LeagueContext, closes: date) -> None:
    """Close sign-up and start the season at the end of the day `closes`."""
    if league.running_season or league.row.closed:
        raise RefusedError(_("Nothing is waiting to start."))
    starts_at = start_after(closes, league.row.zone, league.now)
    check_days(league.terms, starts_at, league.now, league.row.zone)
    league.row.starts_at = starts_at


def start_after(closes: date, zone: str, now: datetime) -> datetime:
    if (starts_at := end_of_day(closes, zone)) <= now:
        raise RefusedError(_("The day on which sign-up closes has already passed."))
    return starts_at


def check_days(terms: SeasonTerms, start: datetime | None, now: datetime, zone: str) -> None:
    """Refuse a last day that the format cannot have, or that is too soon after the start."""
    if terms.last_day or terms.days:
        format_of(terms).allow_last_day()
    first_day = local_day(max(start or now, now), zone)
    if terms.last_day and (parse_day(terms.last_day) - first_day).days < SHORTEST_SEASON_DAYS:
        raise RefusedError(
            _(
                "The last day must be at least %(days)d days after the season’s start.",
                days=SHORTEST_SEASON_DAYS,
            )
        )


def close(league: LeagueContext, by: Player) -> None:
    """Close the league, so that no new season starts. A running season is played out."""
    league.require_open()
    league.row.closed, league.row.starts_at = True, None
    league.review_soon()
    waiting = league.members(Membership.ACTIVE, Membership.INVITED, Membership.DROPPED)
    tell(league, mails.Closed(league=league.id, by=by.id), [one.player_id for one in waiting])


def renew_signup_link(league: LeagueContext) -> None:
    league.row.signup_key = league.site.random_id(20)


def announce(league: LeagueContext, by: Player, text: str) -> None:
    if not 1 <= len(text.strip()) <= _LONGEST_ANNOUNCEMENT:
        raise RefusedError(_("Please write 1 to %(most)d characters.", most=_LONGEST_ANNOUNCEMENT))
    if without_own_links(text) != text:
        raise RefusedError(
            _("Please take out the link to this site. It is a secret one, so we don’t pass it on.")
        )
    too_many = _("You have mailed the members very often today. Please try again tomorrow.")
    _ANNOUNCEMENTS.spend(league.session, league.id, league.now, too_many)
    mail = mails.Announcement(league=league.id, by=by.id, text=text.strip())
    members = select(Player).join(Member).where(Member.league_id == league.id)
    active = members.where(Member.state == Membership.ACTIVE).order_by(col(Member.id))
    readers = league.session.exec(active).all()
    if not any(map(gets_mail, readers)):
        raise RefusedError(
            _("The %(league)s has no member whom we can mail, so nothing was sent.", **league.words)
        )
    league.notify(mail, [reader.id for reader in readers], league.site.random_id(12))


def _create(site: Site, session: Session, new_league: NewLeague, zone: str) -> LeagueContext:
    row = League(
        id=site.random_id(10),
        name=clean_name(new_league.name),
        zone=zone,
        signup_key=site.random_id(20),
        terms=new_league.terms.stored(),
        created_at=site.now(),
    )
    session.add(row)
    session.flush()
    league = LeagueContext(site, session, row.id)
    terms = new_league.terms
    if terms.seasons is None:
        terms = replace(terms, seasons=format_of(terms).default_seasons)
    set_terms(league, terms)
    return league
