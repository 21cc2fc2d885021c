"""What anyone may see: a league, a player's profile, and each game's leaderboard."""

from flask import Blueprint, Response, abort, render_template
from sqlmodel import col, select

from pbem.display.league_tables import league_tables, ruling_text
from pbem.display.rating_chart import rating_chart
from pbem.games import all_games
from pbem.leagues import ratings, reports
from pbem.leagues.careers import Career
from pbem.leagues.context import LeagueContext, read_league
from pbem.leagues.membership import member_token
from pbem.leagues.rulings import rulings_of
from pbem.store.tables import Division, Entry, Match, Player, Season
from pbem.web.context import Page, current_player, query_number, site

blueprint = Blueprint("leagues", __name__)
_LEADERS = 200


@blueprint.get("/leagues/<league_id>")
def show(league_id: str) -> Page:
    visitor = current_player()
    with read_league(site(), league_id) as league:
        number = query_number("season", len(league.seasons))
        season = next((season for season in league.seasons if season.number == number), None)
        if league.seasons and season is None:
            abort(404)
        member = visitor and league.member(visitor.id)
        return render_template(
            "pages/leagues/league.html",
            league=league,
            season=season,
            game=all_games()[season.terms["game"] if season else league.terms.game],
            tables=league_tables(league.divisions(season)) if season else [],
            spectator_keys=_spectator_keys(league, season) if season else {},
            champions=_champions(league),
            rulings=[
                (ruling, ruling_text(league.session, ruling)) for ruling in rulings_of(league)
            ],
            organises=visitor and league.is_run_by(visitor),
            token=visitor and member and member_token(site(), visitor, member),
            zone=visitor.zone if visitor else league.row.zone,
        )


@blueprint.get("/leagues/<league_id>/standings.csv")
def export(league_id: str) -> Page:
    with read_league(site(), league_id) as league:
        download = {"Content-Disposition": f'attachment; filename="league-{league.id}.csv"'}
        return Response(reports.standings_csv(league), mimetype="text/csv", headers=download)


@blueprint.get("/players/<int(max=2147483647):player_id>")
def profile(player_id: int) -> Page:
    with site().db.reading() as db:
        career, visitor = Career.of(db, player_id), current_player()
        # Only playing in a league makes a name public.
        in_a_league = db.exec(select(Entry.id).where(Entry.player_id == player_id).limit(1)).first()
        if not (in_a_league or career.results or (visitor and visitor.id == player_id)):
            abort(404)
        return render_template(
            "pages/leagues/profile.html",
            player=db.get_one(Player, player_id),
            career=career,
            games=all_games(),
            chart=rating_chart,
            shown=ratings.shown,
        )


@blueprint.get("/ratings/<name>")
def leaderboard(name: str) -> Page:
    game = all_games().get(name) or abort(404)
    with site().db.reading() as db:
        leaders = ratings.leaderboard(db, game.key)[:_LEADERS]
        return render_template(
            "pages/leagues/leaderboard.html",
            game=game,
            games=all_games(),
            leaders=leaders,
            shown=ratings.shown,
        )


def _spectator_keys(league: LeagueContext, season: Season) -> dict[str, str]:
    keys = select(Match.id, Match.spectator_key).where(Match.league_id == league.id)
    return dict(league.session.exec(keys.where(col(Match.created_at) >= season.started_at)).all())


def _champions(league: LeagueContext) -> list[tuple[Season, Player]]:
    tops = (
        league.divisions(s, Division.level == 1)[0] for s in reversed(league.seasons) if s.ended_at
    )
    return [(top.season, top.players[top.standings()[0].entry.id]) for top in tops]
