"""A player's leagues as the home page lists them."""

from flask import url_for

from pbem.db.tables import Division, Member, Membership, Player
from pbem.display.league_invitations import LeagueInvitation
from pbem.display.league_terms import first_match_text
from pbem.display.times import day_text
from pbem.language import _
from pbem.leagues.context import LeagueContext
from pbem.leagues.formats.divisions.words import division_title, place_text
from pbem.leagues.members.inviting import unanswered_leagues
from pbem.leagues.members.joining import member_token
from pbem.leagues.organisers import organiser_token, unanswered_questions
from pbem.web.club.learning import cover_url
from pbem.web.current import db, site
from pbem.web.matches.tiles import Tile


def question_tiles(player: Player) -> list[Tile]:
    """Return what leagues have asked the player: to join, to take over a place, or to organise."""
    tiles = []
    for league_id in unanswered_leagues(db(), player.id):
        league = LeagueContext(site(), db(), league_id)
        member = league.member(player.id)
        if member and (tile := _invitation_tile(league, member, player)):
            tiles.append(tile)
    for league_id, by in unanswered_questions(db(), player.id):
        league = LeagueContext(site(), db(), league_id)
        title = _("%(name)s asks you to help", name=league.name(by))
        url = url_for("second_organiser.show", token=organiser_token(site(), player, league_id))
        question, picture = _("Will you help to organise?"), cover_url(league.terms.game)
        tiles.append(Tile(title, question, url, league.row.name, picture, is_urgent=True))
    return tiles


def league_tile(league: LeagueContext, player: Player) -> tuple[Tile, bool] | None:
    """Return how the player stands there, and whether that is over. An invitation has neither."""
    member, organises = league.member(player.id), league.is_run_by(player)
    is_in = member is not None and member.state == Membership.ACTIVE
    if not organises and (member is None or member.state == Membership.INVITED):
        return None
    page = "organising.show" if organises and not is_in else "league_page.show"
    url, name = url_for(page, league_id=league.id), league.row.name
    if not (league.running_season or league.has_next_season):
        ended_at = league.seasons[-1].ended_at if league.seasons else None
        status = _("This %(league)s is closed.", **league.words)
        if ended_at:
            status = _("It ended on %(day)s.", day=day_text(ended_at, player))
        url = url_for("league_page.show", league_id=league.id)
        return Tile(name, f"{_final_place(league, player)} {status}".strip(), url), True
    if member and is_in:
        return Tile(name, _position(league, member, player), url), False
    if organises:
        return Tile(name, _("You organise it."), url), False
    return Tile(name, _("You are not in the %(league)s", **league.words), url), True


def _position(league: LeagueContext, member: Member, player: Player) -> str:
    if entry := league.entry(league.running_season, player.id):
        if told := league.format.told_position(league, entry):
            return told
        division = league.division(entry.division_id)
        if entry.id not in division.out:
            return league.format.position(division, entry.id)
    coming = first_match_text(league, player, has_joined=True)
    if member.sits_out:
        coming = _("You sit out the next %(season)s", **league.words) + "."
    return f"{_final_place(league, player)} {coming}".strip()


def _final_place(league: LeagueContext, player: Player) -> str:
    """Return what the player was told as the latest season ended. That loads no results."""
    entry = league.entry(league.seasons[-1], player.id) if league.seasons else None
    if entry is None or not entry.told.get("final"):
        return ""
    division, place = league.session.get_one(Division, entry.division_id), entry.told["final"]
    if division.level == 1 and entry.told.get("title"):
        return _("The title is yours. Congratulations!")
    if not league.format.reads_divisions:
        return _("You finished %(place)s.", place=place_text(place))
    title = division_title(division.level, division.name)
    return _("You finished %(place)s in %(division)s.", place=place_text(place), division=title)


def _invitation_tile(league: LeagueContext, member: Member, player: Player) -> Tile | None:
    if not (asked := LeagueInvitation.waiting_for(league, member, player)):
        return None
    question = _("Will you take over a place?") if asked.offered else _("Will you join?")
    url = url_for("joining.show", token=member_token(site(), player, member))
    picture = cover_url(asked.terms.game)
    return Tile(asked.heading, question, url, league.row.name, picture, is_urgent=True)
