"""A newcomer's first match on an empty site, against bots."""

from sqlmodel import Session, select

from pbem.db.tables import Match, Player
from pbem.errors import RefusedError
from pbem.gamekit.levels import Level
from pbem.games import all_games
from pbem.language import _
from pbem.matches.starting import begin, create_match
from pbem.matches.terms import DEFAULT_CLOCK, ClockTerms, Terms
from pbem.players.profiles import introduce, player_for
from pbem.site import Site

_SEATS = 3
_NOBODYS_ADDRESS = "you@pbem.invalid"


def site_is_empty(session: Session) -> bool:
    return session.exec(select(Match.id).limit(1)).first() is None


def start_first_match(site: Site, session: Session, game: str, name: str, zone: str) -> Player:
    seats = min(_SEATS, all_games()[game].player_counts[-1]) if game in all_games() else _SEATS
    player = player_for(session, site.settings.operator or _NOBODYS_ADDRESS)
    if not site_is_empty(session):
        raise RefusedError(_("The first match has already begun. Its mail is below."))
    introduce(player, name, zone)
    player.member = True
    terms = Terms(game, ClockTerms.parse(DEFAULT_CLOCK))
    begin(create_match(site, session, terms, [player, *[Level.EASY] * (seats - 1)], player))
    return player
