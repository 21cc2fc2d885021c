"""A league's rulings in words, and why a match's result is not simply that of its board."""

from collections.abc import Sequence

from sqlalchemy import bindparam
from sqlmodel import col, select

from pbem.db.tables import (
    Entry,
    Fixture,
    IncidentKind,
    League,
    Match,
    Ruling,
    RulingKind,
    Seat,
)
from pbem.display.league_terms import absence_rule
from pbem.language import _, listed, ngettext
from pbem.leagues.careers import Played
from pbem.leagues.context import LeagueContext
from pbem.leagues.formats import format_of_league
from pbem.leagues.formats.divisions.words import division_title
from pbem.matches.attendance import absent_seats, attendance
from pbem.matches.context import MatchContext
from pbem.matches.ruled import Ruled

# Every result in a list runs this, so it is built once.
_STRUCK = (
    select(Fixture.entries, Entry.id)
    .join(Entry, col(Entry.division_id) == Fixture.division_id)
    .where(Fixture.match_id == bindparam("match"), col(Entry.told)["struck"].as_boolean().is_(True))
)


def ruling_text(league: LeagueContext, ruling: Ruling) -> str:
    details = ruling.details
    roles: dict[str, int] = {"organiser": ruling.organiser_id}
    roles |= {role: details[role] for role in ("player", "substitute") if role in details}
    names = league.names([*roles.values(), *details.get("table", [])])
    seated = [names[player_id] for player_id in details.get("table", [])]
    words = {role: names[player_id] for role, player_id in roles.items()}
    words["table"] = listed(seated)
    match ruling.kind:
        case RulingKind.EXTEND:
            return ngettext(
                "%(organiser)s gave %(player)s %(num)d more day in the match of %(table)s.",
                "%(organiser)s gave %(player)s %(num)d more days in the match of %(table)s.",
                details["days"],
                **words,
            )
        case RulingKind.REPLACE:
            return _("%(organiser)s replaced %(player)s with %(substitute)s.", **words)
        case RulingKind.RESTORE:
            return _(
                "%(organiser)s gave %(player)s the seat back in the match of %(table)s.", **words
            )
        case RulingKind.TAKE_BACK:
            return _(
                "%(organiser)s took %(player)s back into the %(season)s.", **words, **league.words
            )
        case RulingKind.MOVE:
            words["division"] = division_title(details["level"], details["name"])
            return _("%(organiser)s moved %(player)s to %(division)s for the next season.", **words)
        case RulingKind.SET_RESULT:
            result = _places_text(details["places"], seated)
            return _("%(organiser)s set a result: %(result)s.", result=result, **words)
        case RulingKind.UNDO:
            undone = _("%(organiser)s undid the result that was set for %(table)s.", **words)
            if own := details["own_places"]:
                result = _places_text(own, seated)
                return undone + " " + _("Now this counts: %(result)s.", result=result)
            return undone
    return _("%(organiser)s ruled that the match of %(table)s is played anew.", **words)


def ruled_result_text(ruled: Ruled) -> str:
    what = {
        RulingKind.SET_RESULT: _("The organiser has set this result."),
        RulingKind.UNDO: _("The organiser has undone a ruling, so this result counts again."),
        RulingKind.REPLAY: _("By a ruling, this match is played anew."),
        RulingKind.VOID: _("A ruling has made this match needless."),
    }[RulingKind(ruled.kind)]
    return what + " " + _("The reason: %(reason)s", reason=ruled.reason) if ruled.reason else what


def result_remarks(match: MatchContext) -> list[str]:
    """Return why the result that counts is not simply that of the board, if it isn't."""
    if match.row.league_id is None or match.running:
        return []
    remarks = [ruled_result_text(match.ruling)] if match.ruling else []
    if match.ruling is None or match.ruling.kind == RulingKind.UNDO:
        for number in absent_seats(match):
            remarks.append(
                _(
                    "%(name)s left too many turns to the bot, so those who played come first.",
                    name=match.names[number - 1],
                )
            )
    return remarks + _struck_remarks(_struck_names(match))


def played_remarks(played: Played) -> list[str]:
    """Like `result_remarks`, also for a result without a match."""
    if played.match:
        return result_remarks(played.match)
    ruled = played.result.ruled if played.result and played.result.is_set else None
    why = ruled_result_text(ruled) if ruled else _("It was not played, as too few were left.")
    return [why, *_struck_remarks(played.struck)]


def league_link_text(match: MatchContext) -> str:
    words = format_of_league(match.session.get_one(League, match.row.league_id)).words
    return _("See the %(league)s", **words)


def absence_warning(match: MatchContext, seat: Seat) -> str:
    """Return a warning if the seat's player has left so many turns to the bot that it may cost."""
    so_far = attendance(match, seat)
    if not (match.running and so_far.needs_warning):
        return ""
    count = _("Turns that the bot has played for you: %(missed)d of %(turns)d.", **so_far._asdict())
    return f"{count} {absence_rule()}"


def successor_key(match: MatchContext) -> str | None:
    """Return the spectators' key of the match that is played in this one's place."""
    successor = match.ruling and match.ruling.successor_id
    return match.session.get_one(Match, successor).spectator_key if successor else None


def substituted_seats(match: MatchContext) -> set[int]:
    """Return the seats that a substitute has taken over during the match."""
    incidents = match.incidents() if any(seat.generation for seat in match.seats) else ()
    return {incident.seat for incident in incidents if incident.kind == IncidentKind.REPLACED}


def _places_text(places: list[int], names: list[str]) -> str:
    return ", ".join(f"{place}. {name}" for place, name in sorted(zip(places, names, strict=True)))


def _struck_remarks(names: Sequence[str]) -> list[str]:
    if not names:
        return []
    return [
        _("Results against %(names)s no longer count in the league’s table.", names=listed(names))
    ]


def _struck_names(match: MatchContext) -> list[str]:
    """Return the names of the match's players whose results the league has said are struck."""
    rows = match.session.exec(_STRUCK, params={"match": match.id})
    numbers = [entries.index(entry) for entries, entry in rows if entry in entries]
    return [match.names[number] for number in numbers if match.seats[number].player_id]
