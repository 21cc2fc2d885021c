"""A league's terms in words, and when someone who joins or comes back will play."""

from pbem.db.tables import Entry, Player, Season
from pbem.display.match_terms import misses_text, variant_lines
from pbem.display.times import clock_text, day_text, moment_text
from pbem.language import _
from pbem.leagues.context import LeagueContext
from pbem.leagues.progress import next_start
from pbem.leagues.terms import SeasonTerms
from pbem.players.time_off import VACATION_DAYS
from pbem.times import end_of_day, parse_day


def terms_lines(league: LeagueContext, season: Season | None = None) -> list[str]:
    """Return all the terms of that season, or of the coming one, a sentence or two each."""
    if season is None and league.is_open_to_latecomers:
        season = league.running_season
    terms = SeasonTerms(**season.terms) if season else league.terms
    return [
        league.format.size_rule(league, terms),
        *variant_lines(terms.rules),
        *league.format.rules(terms),
        _("You have %(clock)s.", clock=clock_text(terms.match_terms.clock)),
        _("Clocks pause at weekends.") if terms.weekends else _("Clocks run at weekends too."),
        _vacation_text(league, terms),
        (misses_text(terms.misses) + " " + _(league.format.forfeits_rule, **league.words)).strip(),
        *([absence_rule()] if season is None or season.places_absent_last else []),
        _length_text(league, terms, season),
    ]


def absence_rule() -> str:
    return _(
        "If you leave more than a third of your turns in a match to the bot, and at least three, "
        "you are placed below those who played."
    )


def first_match_text(league: LeagueContext, reader: Player | None, has_joined: bool = False) -> str:
    """Return when someone who is not in a running season will have their first match."""
    start, times_for = next_start(league), reader or league.row.zone
    if league.is_open_to_latecomers:
        return _("You can play now.") if has_joined else _("You can play as soon as you are in.")
    if league.row.closed:
        return _("This %(league)s is closed.", **league.words)
    if not league.has_next_season:
        return _("This has already begun, and no other %(season)s follows.", **league.words)
    if start is None:
        return _("You first play when the organiser starts the next %(season)s.", **league.words)
    day, moment = day_text(start, times_for), moment_text(start, times_for)
    if league.running_season:
        return _(
            "A %(season)s is under way. You start with the next, probably around %(day)s.",
            day=day,
            **league.words,
        )
    if has_joined:
        return _(
            "You play in the %(season)s that starts on %(start)s.", start=moment, **league.words
        )
    return _(
        "Please answer before %(start)s. The %(season)s then starts, and you play in it.",
        start=moment,
        **league.words,
    )


def rejoining_text(league: LeagueContext) -> str:
    """Return when someone who is out can play again, or nothing if they cannot."""
    if league.is_open_to_latecomers:
        return _("You are welcome back at any time.")
    if league.can_be_sat_out:
        return _("You are welcome back for a later %(season)s.", **league.words)
    return _("You are welcome back until it starts.") if league.has_next_season else ""


def taking_over_text(league: LeagueContext, entry: Entry) -> str:
    """Return when a substitute will play, and in whose place."""
    return _(
        "You would take over from %(name)s, with the results so far. "
        "You play as soon as you say yes.",
        name=league.name(entry.player_id),
    )


def _vacation_text(league: LeagueContext, terms: SeasonTerms) -> str:
    if not terms.vacation:
        return _("A vacation stops no clock in this %(league)s.", **league.words)
    rule = _("A vacation stops your clocks, for up to %(days)d days a year.", days=VACATION_DAYS)
    if terms.days or terms.last_day:
        return rule + " " + _("It doesn’t in a season’s last week.")
    return rule


def _length_text(league: LeagueContext, terms: SeasonTerms, season: Season | None) -> str:
    zone = league.row.zone
    if season:
        ends_at = season.ends_at
    else:
        ends_at = end_of_day(parse_day(terms.last_day), zone) if terms.last_day else None
    limit = ""
    if ends_at:
        limit = _("The season’s last day is %(day)s.", day=day_text(ends_at, zone))
    elif terms.days and not season:
        limit = _("A season lasts at most %(days)d days.", days=terms.days)
    number, most = season.number if season else len(league.seasons) + 1, league.terms.seasons
    return league.format.end_rule(league, terms, limit, most - number if most else -1)
