"""A match with everyone at it, as one transaction sees it, and the ways to load one."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import Any

from sqlalchemy import ColumnElement, bindparam
from sqlmodel import Session, col, or_, select

from pbem.db import mails
from pbem.db.engine import is_about_the_site, is_writing
from pbem.db.notices import notify
from pbem.db.tables import (
    Incident,
    IncidentKind,
    LogEntry,
    Match,
    MatchStatus,
    Player,
    RuledResult,
    Seat,
    SitePause,
    Turn,
)
from pbem.db.tokens import position_nonce
from pbem.drawing.text import drawable
from pbem.errors import NotFoundError, RefusedError
from pbem.gamekit.contract import AnyGame
from pbem.gamekit.levels import Level
from pbem.gamekit.log import apply_entry
from pbem.gamekit.moves import RuleError
from pbem.games import all_games
from pbem.language import N_, _
from pbem.matches.loading import Loaded, Query, load_matches, matches_where
from pbem.matches.ruled import Ruled, places_that_count, ruled_results
from pbem.matches.snapshots import step_of, thaw
from pbem.matches.terms import ClockTerms
from pbem.players.namesakes import names_in_league
from pbem.players.profiles import shown_name
from pbem.site import Site

BOTS_DUE = "bots due"
"""The key in `session.info` for the ids of the matches in which a bot is to move."""
WATCHERS = "watchers"
"""The key in `session.info` for the `watcher` of each match."""
WAYS_OUT = (IncidentKind.RESIGNED, IncidentKind.FORFEITED, IncidentKind.WITHDRAWN)
_NO_END = 2**31 - 1
_BOT_NAMES = (N_("Alder"), N_("Birch"), N_("Cedar"), N_("Elm"), N_("Fern"), N_("Hazel"))

# Every move or page runs these, so they are built once.
_BY_ID = matches_where(Match.id == bindparam("match"))
_MATCH_OF_SEAT = select(Seat.match_id).where(Seat.id == bindparam("seat")).correlate(None)
_BY_SEAT = matches_where(Match.id == _MATCH_OF_SEAT.scalar_subquery())
_LOG = (
    select(LogEntry)
    .where(LogEntry.match_id == bindparam("match"))
    .where(col(LogEntry.step).between(bindparam("first"), bindparam("last")))
    .order_by(col(LogEntry.step))
)
_INCIDENTS = (
    select(Incident)
    .where(Incident.match_id == bindparam("match"), Incident.step >= bindparam("since"))
    .order_by(col(Incident.id))
)
_SITE_PAUSES = select(SitePause).where(
    or_(col(SitePause.ends_at).is_(None), col(SitePause.ends_at) >= bindparam("since")),
    or_(col(SitePause.match_id).is_(None), col(SitePause.match_id) == bindparam("match")),
)


class BrokenMatchError(Exception):
    """A match has just failed, with that as the cause, or else it is set aside already."""

    def __init__(self, match_id: str) -> None:
        super().__init__(f"match {match_id} does not work: `pbem check` or the log says why")
        self.match_id = match_id


class MatchContext:
    """A match. If it is made from a bare row, it loads the rest when that is first needed."""

    def __init__(self, session: Session, row: Match, now: datetime) -> None:
        self.session = session
        self.row = row
        self.now = now
        self.ignores_fault = False
        """Set it to get the state of a match that is set aside."""

    @classmethod
    def load(cls, session: Session, match_id: str, now: datetime) -> "MatchContext":
        for match in cls.load_all(session, _BY_ID, now, match=match_id):
            return match
        raise NotFoundError(_("There is no match “%(id)s”. Please check the id.", id=match_id[:40]))

    @classmethod
    def at_seat(cls, session: Session, seat_id: int, now: datetime) -> tuple["MatchContext", Seat]:
        """Load a seat with its match."""
        for match in cls.load_all(session, _BY_SEAT, now, seat=seat_id):
            return match, next(seat for seat in match.seats if seat.id == seat_id)
        raise NotFoundError(_("This match is no longer here."))

    @classmethod
    def load_all(
        cls, session: Session, query: Query, now: datetime, **values: object
    ) -> list["MatchContext"]:
        """Load the matches of a query that `matches_where` has made."""
        matches = []
        for loaded in load_matches(session, query, **values):
            matches.append(cls(session, loaded.row, now))
            matches[-1]._loaded = loaded
        return matches

    @cached_property
    def _loaded(self) -> Loaded:
        return load_matches(self.session, _BY_ID, match=self.id)[0]

    @property
    def id(self) -> str:
        return self.row.id

    @property
    def game(self) -> AnyGame:
        return all_games().in_variant(self.row.game, self.row.variant)

    @property
    def game_title(self) -> str:
        """It is the game's key while that is missing."""
        game = all_games().get(self.row.game)
        return game.title if game else self.row.game

    @cached_property
    def clock(self) -> ClockTerms:
        return ClockTerms.parse(self.row.clock)

    @property
    def running(self) -> bool:
        return self.row.status == MatchStatus.RUNNING

    # The log and the state

    @property
    def step(self) -> int:
        """The length of the log."""
        return self.row.step

    def log(self, first: int = 0, end: int | None = None) -> list[LogEntry]:
        """Return the entries from step `first`, and before step `end`."""
        bounds = {"first": first, "last": _NO_END if end is None else end - 1}
        return list(self.session.exec(_LOG, params={"match": self.row.id, **bounds}))

    @cached_property
    def state(self) -> Any:
        if self.row.fault and not self.ignores_fault:
            raise BrokenMatchError(self.id)
        return thaw(self.game, self.row.snapshot, self.row.step) or self._replay(self.row.step)

    def first_state(self) -> Any:
        return self.game.start(len(self.seats), self.row.edition)

    def state_at(self, step: int) -> Any:
        return self.state if step >= self.row.step else self._replay(step)

    def latest_snapshot(self, step: int) -> tuple[int, Any]:
        """Return the latest state up to this step that needs no replaying, with its own step."""
        kept = {step_of(seat.snapshot): seat.snapshot for seat in self.seats if seat.snapshot}
        for at in sorted(kept, reverse=True):
            if at <= step and (state := thaw(self.game, kept[at], at)):
                return at, state
        return 0, self.first_state()

    def _replay(self, step: int) -> Any:
        first, state = self.latest_snapshot(step)
        try:
            for entry in self.log(first, step):
                state, _events = apply_entry(self.game, state, entry.body)
        except RuleError as error:  # It must not pass for a player's mistake.
            raise BrokenMatchError(self.id) from error
        return state

    def position_nonce(self) -> str:
        """Return the nonce that ties a link to the log as it now stands."""
        return position_nonce(self.session, self.id, self.step)

    # Who is at the table

    @property
    def seats(self) -> list[Seat]:
        return self._loaded.seats

    def seat(self, number: int) -> Seat:
        return self.seats[number - 1]

    def seat_of(self, turn: Turn) -> Seat:
        return next(seat for seat in self.seats if seat.id == turn.seat_id)

    def seat_of_player(self, player_id: int) -> Seat | None:
        return next((seat for seat in self.seats if seat.player_id == player_id), None)

    def player(self, seat: Seat) -> Player | None:
        return self.session.get(Player, seat.player_id) if seat.player_id else None

    def level(self, seat: Seat) -> Level:
        """Return the level of the seat's bot. A stand-in is normal, so that missing never pays."""
        return Level.NORMAL if seat.player_id else Level(seat.bot_level)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """A name for each seat.

        Its number is added if the name is shared, or if a picture cannot draw it.
        """
        bots, players = map(_, _BOT_NAMES), list(filter(None, map(self.player, self.seats)))
        if self.row.league_id:
            called = names_in_league(self.session, self.row.league_id, players)
        else:
            called = {player.id: shown_name(player) for player in players}
        names = [
            called[seat.player_id] if seat.player_id else _("Bot %(name)s", name=next(bots))
            for seat in self.seats
        ]
        shared = Counter(name.casefold() for name in (*names, _("You")))
        return tuple(
            f"{name} ({number})" if shared[name.casefold()] > 1 or not drawable(name) else name
            for number, name in enumerate(names, 1)
        )

    @property
    def host(self) -> Player:
        """Whoever has invited to it. Only a match that a league or a command began has none."""
        return self.session.get_one(Player, self.row.host_id)

    @property
    def has_absent_host(self) -> bool:
        """Whether someone has arranged it for others, without sitting in it."""
        host_id = self.row.host_id
        return host_id is not None and self.seat_of_player(host_id) is None

    # Turns

    @property
    def turns(self) -> dict[int, Turn]:
        """The open turns, by seat number."""
        return self._loaded.turns

    @property
    def awaited(self) -> list[int]:
        """The numbers of the seats that have yet to move."""
        return sorted(number for number, turn in self.turns.items() if turn.sealed_move is None)

    def pending_turn(self, seat: Seat) -> Turn | None:
        """Return the seat's turn, if it is waiting for the seat's player."""
        turn = self.turns.get(seat.number)
        return turn if turn and needs_player(turn) else None

    def site_pauses(self, since: datetime) -> list[SitePause]:
        """Return the site's pauses that affect a clock that was started then."""
        last = self._loaded.last_pause_end
        if not is_about_the_site(self.session) and (last is None or last < since):
            return []
        return list(self.session.exec(_SITE_PAUSES, params={"since": since, "match": self.row.id}))

    # Incidents and the result

    def incidents(self, since: int = 0) -> list[Incident]:
        """Return the incidents from that step on."""
        if not self._may_reach(self._loaded.last_incident_step, since):
            return []
        return list(self.session.exec(_INCIDENTS, params={"match": self.row.id, "since": since}))

    def may_have_messages(self, after: int) -> bool:
        return self._may_reach(self._loaded.last_message_id, after + 1)

    def _may_reach(self, last: int | None, wanted: int) -> bool:
        """What came last when the match was loaded still does, unless this session writes."""
        return is_writing(self.session) or (last is not None and last >= wanted)

    def departures(self) -> dict[int, Incident]:
        """Return how each seat that has left did so, by its number."""
        return {
            incident.seat: incident
            for incident in self.incidents()
            if incident.kind in WAYS_OUT and self.seat(incident.seat).leave_order
        }

    @cached_property
    def ruling(self) -> Ruled | None:
        """The organiser's last word on the result, if there is one."""
        if self.row.league_id is None or self.running:
            return None
        return next(reversed(ruled_results(self.session, RuledResult.match_id == self.id)), None)

    @property
    def places(self) -> list[int] | None:
        """The places that count, by seat. A match that a ruling has struck has none."""
        own = [seat.place for seat in self.seats if seat.place]
        return places_that_count(own or None, self.ruling)

    def place(self, seat: Seat) -> int | None:
        return self.places[seat.number - 1] if self.places else None

    # What others must do after the commit

    @property
    def watcher(self) -> int | None:
        """The seat that is moving right now, and gets a page or an answer with what follows."""
        watchers: dict[str, int | None] = self.session.info.get(WATCHERS, {})
        return watchers.get(self.id)

    @watcher.setter
    def watcher(self, number: int | None) -> None:
        self.session.info.setdefault(WATCHERS, {})[self.id] = number

    def notify(
        self,
        seat: Seat,
        mail: mails.Contents,
        occasion: object = None,
        turn: Turn | None = None,
        due_at: datetime | None = None,
    ) -> None:
        """Queue a mail for the seat's player. A bot needs none."""
        notify(
            self.session,
            self.now,
            mail,
            [seat.player_id] if seat.player_id else [],
            occasion,
            seat_id=seat.id,
            turn_id=turn.id if turn else None,
            due_at=due_at,
        )

    def tell_host(self) -> None:
        """Tell the host that the match has begun, ended or lapsed, whichever is so now."""
        assert self.row.host_id is not None
        mail = mails.Hosted(match=self.id, status=MatchStatus(self.row.status))
        occasion = {"match": self.id, "status": self.row.status}
        notify(self.session, self.now, mail, [self.row.host_id], occasion)

    def tell_absent_host(self) -> None:
        if self.has_absent_host:
            self.tell_host()

    def request_bot(self, turn: Turn) -> None:
        """Have the bot play this turn after the commit."""
        turn.bot_due = self.now
        self.session.info.setdefault(BOTS_DUE, set()).add(self.id)

    def request_league_sync(self) -> None:
        """Ask the league's sweep to look at this match, since a match never calls its league."""
        if self.row.league_id:
            self.row.league_sync_due_at = self.now


@contextmanager
def read_match(site: Site, match_id: str) -> Iterator[MatchContext]:
    with site.db.reading() as session:
        yield MatchContext.load(session, match_id, site.now())


@contextmanager
def edit_match(site: Site, match_id: str) -> Iterator[MatchContext]:
    """Yield the match in a transaction that is about it alone."""
    with site.db.writing(match_id) as session:
        yield MatchContext.load(session, match_id, site.now())


def is_playing(seat: Seat) -> bool:
    """Return whether a person, and not the bot, makes this seat's moves."""
    return seat.player_id is not None and seat.leave_order is None


def require_playing(match: MatchContext, seat: Seat) -> None:
    if not match.running or not is_playing(seat):
        raise RefusedError(_("You are no longer playing this match."))


def needs_player(turn: Turn) -> bool:
    """Return whether the turn waits for a person: it is not ended, sealed or left to the bot."""
    return turn.ended_at is None and turn.stopped_at is None and turn.bot_due is None


def game_is_installed() -> ColumnElement[bool]:
    """Return the condition on a match that its game is installed, with its variant."""
    variants = [f"{key}:{name}" for key, game in all_games().items() for name in game.variants]
    has_variant = (col(Match.game) + ":" + col(Match.variant)).in_(variants)
    return col(Match.game).in_(all_games()) & (col(Match.variant).is_(None) | has_variant)


def is_playable() -> ColumnElement[bool]:
    """Return the condition on a match that its game is installed, and it is not set aside."""
    return game_is_installed() & col(Match.fault).is_(None)
