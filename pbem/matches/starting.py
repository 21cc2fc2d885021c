"""Creating a match and starting it, also for the operator and as a new site's first match."""

from collections.abc import Sequence

from sqlmodel import Session, select

from pbem.db.tables import Match, MatchStatus, Player, Seat
from pbem.errors import RefusedError
from pbem.gamekit.dice import Dice
from pbem.gamekit.levels import Level
from pbem.games import all_games
from pbem.language import _
from pbem.matches.context import MatchContext
from pbem.matches.flow import advance
from pbem.matches.terms import DEFAULT_CLOCK, MOST_MISSES, ClockTerms, Terms
from pbem.matches.transaction import transaction
from pbem.players.contacts import Contact, enrol
from pbem.players.profiles import introduce, player_for
from pbem.site import Site

_FIRST_MATCH_SEATS = 3
_NOBODYS_ADDRESS = "you@pbem.invalid"


def create_match(
    site: Site,
    session: Session,
    terms: Terms,
    players: Sequence[Player | Level | None],
    host: Player | None,
) -> MatchContext:
    """Create and return an open match, with a seat for each player in this order."""
    check_terms(terms, len(players))
    people = [player.id for player in players if isinstance(player, Player)]
    if len(set(people)) < len(people):
        raise RefusedError(_("One person cannot take two seats. Give each address only once."))
    row = Match(
        id=site.random_id(8),
        game=terms.game,
        variant=terms.variant,
        edition=all_games()[terms.game].edition,
        clock=str(terms.clock),
        misses_allowed=terms.misses,
        weekends=terms.weekends,
        seed=site.entropy(32).hex(),
        spectator_key=site.random_id(24),
        host_id=host.id if host else None,
        created_at=site.now(),
    )
    session.add(row)
    session.flush()
    bank = terms.clock.initial.total_seconds()
    for number, player in enumerate(players, 1):
        seat = Seat(match_id=row.id, number=number, player_id=None, bank=bank)
        if isinstance(player, Player):
            seat.player_id = player.id
        elif player:
            seat.bot_level = player
        session.add(seat)
    return MatchContext(session, row, site.now())


def begin(match: MatchContext) -> None:
    """Shuffle the seats, start the match, and play up to the first choice."""
    match.seats[:] = Dice(match.row.seed, "seating").shuffled(match.seats)
    for number, seat in enumerate(match.seats, 1):
        seat.number = number
    begin_as_seated(match)


def begin_as_seated(match: MatchContext) -> None:
    match.row.status, match.row.started_at = MatchStatus.RUNNING, match.now
    advance(match)


def start_at_once(site: Site, terms: Terms, contacts: Sequence[Contact | Level]) -> str:
    """Start a match for the operator, without invitations, and return its id.

    A level stands for a bot.
    """
    with transaction(site) as session:
        players = [enrol(session, one) if isinstance(one, Contact) else one for one in contacts]
        match = create_match(site, session, terms, players, host=None)
        begin(match)
    return match.id


def start_first_match(site: Site, session: Session, game: str, name: str, zone: str) -> Player:
    """Start a match against easy bots on a site that has none yet, and return its player."""
    seats = _FIRST_MATCH_SEATS
    if game in all_games():
        seats = min(seats, all_games()[game].player_counts[-1])
    player = player_for(session, site.settings.operator or _NOBODYS_ADDRESS)
    if not site_is_empty(session):
        raise RefusedError(_("The first match has already begun. Its mail is below."))
    introduce(player, name, zone)
    player.member = True
    terms = Terms(game, ClockTerms.parse(DEFAULT_CLOCK))
    begin(create_match(site, session, terms, [player, *[Level.EASY] * (seats - 1)], player))
    return player


def site_is_empty(session: Session) -> bool:
    return session.exec(select(Match.id).limit(1)).first() is None


def check_terms(terms: Terms, seats: int) -> None:
    game = all_games().get(terms.game)
    if game is None:
        known = ", ".join(all_games())
        raise RefusedError(
            _("There is no game “%(game)s”. Choose from: %(known)s.", game=terms.game, known=known)
        )
    if terms.variant and terms.variant not in game.variants:
        words = {
            "game": game.title,
            "name": terms.variant[:40],
            "known": ", ".join(game.variants) or "–",
        }
        raise RefusedError(_("%(game)s has no variant “%(name)s”. It has: %(known)s.", **words))
    counts = game.in_variant(terms.variant).player_counts
    if seats not in counts:
        raise RefusedError(
            _(
                "%(game)s is for %(counts)s players, bots included, and that makes %(count)d.",
                game=game.title,
                counts=counts_text(counts),
                count=seats,
            )
        )
    if not 0 <= terms.misses <= MOST_MISSES:
        raise RefusedError(_("The missed turns must be from 0 to %(most)d.", most=MOST_MISSES))


def counts_text(counts: range) -> str:
    """Return a game's player counts, such as `2 to 4`."""
    if len(counts) == 1:
        return str(counts[0])
    return _("%(fewest)d to %(most)d", fewest=counts[0], most=counts[-1])
