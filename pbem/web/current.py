"""What belongs to the current request: its site, its database session, and the club."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from flask import current_app, g, request
from sqlmodel import Session

from pbem.club import Club
from pbem.db.engine import PASSING_FAULTS
from pbem.matches.context import MatchContext
from pbem.matches.transaction import transaction
from pbem.site import Site

SITE = "pbem"


def site() -> Site:
    found: Site = current_app.extensions[SITE]
    return found


def db() -> Session:
    """Return the request's session. Outside `writing`, it only reads, and holds no lock."""
    if "db" not in g:
        g.reading = ExitStack()
        g.db = g.reading.enter_context(site().db.reading())
    session: Session = g.db
    return session


def end_reading(_error: BaseException | None = None) -> None:
    """Close the session, if there is one. What is read afterwards is read afresh."""
    g.pop("db", None)
    with suppress(*PASSING_FAULTS):  # All that was wanted of it has been read.
        g.pop("reading", ExitStack()).close()


@contextmanager
def writing(match_id: str | None = None, seat_id: int | None = None) -> Iterator[None]:
    """Make `db` a transaction about that match, or that seat's, or else the whole site."""
    end_reading()
    with transaction(site(), match_id, seat_id) as g.db:
        try:
            yield
        finally:
            del g.db


def do_without_database() -> None:
    """Make the rest of this request ask the database nothing, so that an error's page can show."""
    g.without_database = True


def has_database() -> bool:
    return "without_database" not in g


def working_on(match: MatchContext) -> MatchContext:
    """Note that the request is about this match, which any fault from here on sets aside."""
    g.match_id = match.id
    return match


def current_match_id() -> str | None:
    match_id: str | None = g.get("match_id")
    return match_id


def current_club() -> Club:
    if "club" not in g and has_database():
        g.club = Club.load(db())
    club: Club = g.get("club", Club())
    return club


def query_number(name: str, default: int) -> int:
    """Return a whole number from the address's query, or else the default."""
    number = request.args.get(name, default, type=int)
    return number if 0 <= number < 10**9 else default
