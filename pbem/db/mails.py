"""Every kind of mail. Each is one class, whose fields are its contents.

Its class attributes say how it is sent, and its words are in `templates/mail/KIND.jinja`. A kind
that must gather more for its template, or that can become needless while it waits, has a writer in
`pbem.mail.letters.writers`.

Contents are stored, so removing or renaming a kind or a field takes a migration.
"""

import re
from datetime import date, datetime, timedelta
from enum import StrEnum, auto
from itertools import chain
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict

from pbem.db.tables import Delivery, MatchStatus, Notice
from pbem.language import N_

KINDS: dict[str, type["Contents"]] = {}
"""Each class below enters itself here."""

_ALWAYS, _AFTER_AN_OUTAGE, _NEVER = timedelta.min, timedelta(minutes=30), timedelta.max


class Stream(StrEnum):
    """What a link to unsubscribe turns off."""

    ALL = auto()
    INVITATIONS = auto()
    STANDINGS = auto()
    TABLES = auto()


class Contents(BaseModel):
    """What a notice holds. The class attributes are the defaults for every kind."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    kind: ClassVar[str]
    """Names the kind in the database, and its template."""
    label: ClassVar[str] = N_("Other mail")
    """What the operator's page calls it."""
    is_urgent: ClassVar[bool] = False
    """Someone is waiting for it, so it goes first, and even where other mail has been stopped."""
    deliveries: ClassVar[set[Delivery]] = {Delivery.EACH_TURN, Delivery.DIGEST}
    """It goes to those who have chosen one of these."""
    stream: ClassVar[Stream | None] = Stream.ALL
    keeps_quiet_hours: ClassVar[bool] = True
    takes_replies: ClassVar[bool] = True
    is_from_a_person: ClassVar[bool] = False
    """A reply may be meant for that person, even where it reads like a command."""
    waits_for_bots: ClassVar[bool] = False
    """It tells what the bots did next, and so must not overtake them."""
    covers_duplicates_after: ClassVar[timedelta] = _NEVER
    """Once it has waited this long, only one of the player's mails that say the same is sent."""
    is_queued_afresh: ClassVar[bool] = False
    """When a player's mail starts again, a new one takes the place of one that failed."""
    is_daily: ClassVar[bool] = False
    """It is sent once for each date, so its key is reset if the system's clock was ahead."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "kind" in vars(cls) and KINDS.setdefault(cls.kind, cls) is not cls:
            raise TypeError(f"two kinds of mail are called {cls.kind}")

    @property
    def public_kind(self) -> str:
        """The value of `X-PBEM-Kind`."""
        return self.kind

    def goes_with(self, delivery: str) -> bool:
        return delivery in self.deliveries


def contents_of(notice: Notice) -> Contents:
    return KINDS[notice.kind].model_validate(notice.details)


# The site and its accounts


class _Urgent(Contents):
    is_urgent = True
    stream = None
    keeps_quiet_hours = False
    takes_replies = False


class SignIn(_Urgent):
    kind = "sign-in"
    label = N_("Sign in")
    covers_duplicates_after = _AFTER_AN_OUTAGE

    language: str | None = None
    """That of the page on which it was asked for."""


class NewAddress(_Urgent):
    kind = "new-address"

    to: str


class Trouble(_Urgent):
    kind = "trouble"
    covers_duplicates_after = _AFTER_AN_OUTAGE

    topic: str
    subject: str = ""
    """The league, game or kind of mail, if it is about one."""
    why: str = ""


class Restored(Contents):
    kind = "restored"

    to_time: datetime


# Before a match


class Invitation(Contents):
    kind = "invitation"
    label = N_("An invitation")
    stream = Stream.INVITATIONS
    covers_duplicates_after = _AFTER_AN_OUTAGE
    is_queued_afresh = True


class Declined(Contents):
    kind = "declined"


class GuestUnreached(Contents):
    """To a host, about the guest in the notice's seat."""

    kind = "guest-unreached"
    takes_replies = False


class Cancelled(Contents):
    kind = "cancelled"

    has_lapsed: bool = False
    given_away: bool = False
    """Only the reader's seat is gone, and the match goes ahead."""
    was_seated: bool = False
    """They had said yes, or had taken it at an open table."""


class Hosted(Contents):
    """To a host without a seat, or whose table has lapsed."""

    kind = "hosted"

    match: str
    status: MatchStatus


class Tables(Contents):
    kind = "tables"
    stream = Stream.TABLES
    covers_duplicates_after = _AFTER_AN_OUTAGE
    is_daily = True


# A match under way


class Turn(Contents):
    kind = "turn"
    label = N_("It’s your turn")
    is_queued_afresh = True


class Reminder(Contents):
    kind = "reminder"
    label = N_("A reminder")
    is_queued_afresh = True

    deadline: datetime | None


class Deadline(Contents):
    """All that wait for one player leave as one mail. A digest names its own deadlines."""

    kind = "deadline"
    deliveries: ClassVar = {Delivery.EACH_TURN}
    is_queued_afresh = True

    change: int
    """The id of a `ClockChange`."""


class Reveal(Contents):
    kind = "reveal"
    deliveries: ClassVar = {Delivery.EACH_TURN}
    waits_for_bots = True

    step: int


class Timeout(Contents):
    kind = "timeout"
    label = N_("A missed deadline")
    waits_for_bots = True

    step: int
    spare: int
    """How many more turns in a row the bot may play. Below 0, the player has left."""


class Result(Contents):
    kind = "result"
    label = N_("The result")


class Talk(Contents):
    """What was said after the result, when no turn will come to carry it."""

    kind = "talk"


class Unreached(Contents):
    """To the others at a player's tables, once mail to that player has failed for a day."""

    kind = "unreached"
    takes_replies = False

    about: int


class Digest(Contents):
    kind = "digest"
    label = N_("One mail a day")
    deliveries: ClassVar = {Delivery.DIGEST}
    covers_duplicates_after = _ALWAYS
    is_queued_afresh = True
    is_daily = True

    asked_for: bool = False
    steps: list[tuple[int, int]] = []
    """Once it has left: the id of each seat in it, and the step that a reply answers there."""

    def goes_with(self, delivery: str) -> bool:
        return self.asked_for or super().goes_with(delivery)


# Replies


class Attempt(BaseModel):
    """What came of the moves in a reply."""

    played: list[str] = []
    unplayed: list[str]
    why: str | None


class Ask(StrEnum):
    """What a mail can ask."""

    MOVES = auto()
    MATCH = auto()
    LEAGUE = auto()
    ORGANISE = auto()
    AWAY = auto()
    DIGEST = auto()
    UNSUBSCRIBE = auto()
    DELETE = auto()
    RESIGN = auto()
    REMATCH = auto()


INVITATIONS = (Ask.MATCH, Ask.LEAGUE, Ask.ORGANISE)


class Question(BaseModel):
    """What a yes to a mail would do."""

    what: Ask
    key: str = ""
    """Set if we ask it in an answer. It can then be answered once."""
    seat: int | None = None
    step: int | None = None
    choice: str | None = None
    """It closes when the match moves on from `step`, or the seat's secret choice from this."""
    options: list[list[str]] = []
    """The moves that we suggest."""
    days: tuple[date, date] | None = None
    league: str | None = None
    at: datetime | None = None
    """When the league's invitation was made."""
    is_for_a_place: bool = False

    @property
    def is_numbered(self) -> bool:
        """Whether a number picks an option. It does not where moves are numbers: "take 2"."""
        differing = {*chain(*self.options)} - {*self.options[0]}.intersection(*self.options[1:])
        return bool(differing) and not any(re.fullmatch(r"\w+ \d+", move) for move in differing)


class Answer(Contents):
    """The one answer to a reply."""

    kind = "answer"
    label = N_("An answer to a reply")
    deliveries: ClassVar = set(Delivery)
    keeps_quiet_hours = False
    waits_for_bots = True

    thread: str
    """The reply's Message-ID."""
    since: int | None = None
    """The step that the reply answered."""
    notes: list[str] = []
    question: Question | None = None
    attempt: Attempt | None = None
    commands: list[str] = []
    is_understood: bool = False
    """Whether the reply held something that we acted on, apart from moves."""
    is_hint: bool = False
    """Whether the moves that it suggests are the bot's."""
    answered_turn: int | None = None
    is_short: bool = False
    """It has no board, and a reply to it is taken like one to the mail that was answered."""
    league: str | None = None
    steps: list[tuple[int, int]] = []
    """A short answer copies `league` and `steps` from the mail that was answered."""


class Message(Contents):
    """A reply that is passed on to a host or an organiser, or theirs back."""

    kind = "message"
    is_from_a_person = True

    sender: int
    name: str
    title: str
    text: str
    is_asker: bool
    """Whether its reader is the host or the organiser."""
    known_as: str | None
    """The name by which the sender knows its reader."""
    invitation: Question | None
    """The invitation that the conversation began with."""
    league: str | None = None
    """Set if it is between a league's organisers and someone else."""


# Leagues


class LeagueMail(Contents):
    label = N_("News of a league")

    league: str


class LeagueInvitation(LeagueMail):
    kind = "league-invitation"
    label = N_("An invitation")
    stream = Stream.INVITATIONS
    covers_duplicates_after = _AFTER_AN_OUTAGE
    is_queued_afresh = True

    by: int | None = None
    """None for someone who asked to join, and must only confirm it."""
    is_for_a_place: bool = False


class Announcement(LeagueMail):
    kind = "announcement"
    is_from_a_person = True

    by: int
    text: str


class Nudge(LeagueMail):
    kind = "nudge"

    by: int


class Ruling(LeagueMail):
    kind = "ruling"
    label = N_("A ruling")

    ruling: int


class Out(LeagueMail):
    """To someone who is out for forfeits."""

    kind = "out"


class SeasonMail(LeagueMail):
    season: int
    """Its number."""


class Season(SeasonMail):
    kind = "season"


class Progress(SeasonMail):
    kind = "progress"

    news: str | None = None
    """The format's key for the reader's status. If that has changed, a newer mail tells of it."""
    rungs: tuple[int, int] | None = None
    """The reader's old rung and their new one, if they have moved."""
    ruling: int | None = None
    gone: list[int] = []
    """The players above the reader who have gone out. This and `ruling` say why."""


class Standings(SeasonMail):
    kind = "standings"
    stream = Stream.STANDINGS
    covers_duplicates_after = _AFTER_AN_OUTAGE


class LastWeek(SeasonMail):
    kind = "last-week"


class FinalTable(SeasonMail):
    kind = "final-table"

    ruling: int | None = None
    """The ruling by which it corrects an earlier one."""
    was: int | None = None
    """The reader's place in that."""


# News of who is in a league, and of who runs it


class LeagueNews(LeagueMail):
    tells_its_subject: ClassVar[bool] = False
    """Whether it has words for the player whom it is about."""
    tells_others: ClassVar[bool] = True

    about: int | None = None
    by: int | None = None
    to_organiser: bool = False

    @property
    def public_kind(self) -> str:
        return "organiser" if self.to_organiser else "league-news"


class _PersonalNews(LeagueNews):
    tells_its_subject = True
    tells_others = False


class EntryNews(LeagueNews):
    """Someone has gone out, or come back, which may change their division's table."""

    expects_out: ClassVar[bool] = True
    """The mail is dropped if they have since come back, or gone out again."""

    entry: int | None
    reason: str = ""


class SubstituteNews(LeagueNews):
    other: int
    """The player whose place it is."""


class Answers(LeagueNews):
    """A day's yeses and noes, together."""

    kind = "news/answers"
    is_daily = True

    day: date


class Left(EntryNews):
    kind = "news/left"


class Forfeited(EntryNews):
    kind = "news/out"


class Removed(EntryNews):
    kind = "news/removed"
    tells_its_subject = True


class BackInTheSeason(EntryNews):
    kind = "news/back-in-the-season"
    tells_its_subject = True
    expects_out = False


class Recounted(EntryNews):
    """The results of someone who is out are now struck, or count again."""

    kind = "news/recounted"


class TakenBack(LeagueNews):
    kind = "news/taken-back"
    tells_its_subject = True


class SitsOut(LeagueNews):
    kind = "news/sits-out"
    tells_its_subject = True


class PlaysOn(LeagueNews):
    kind = "news/plays-on"
    tells_its_subject = True


class Uninvited(_PersonalNews):
    kind = "news/uninvited"


class PlaceGone(_PersonalNews):
    kind = "news/place-gone"


class SubstituteYes(SubstituteNews):
    kind = "news/substitute-yes"


class SubstituteNo(SubstituteNews):
    kind = "news/substitute-no"


class _SeasonNews(LeagueNews):
    season: int


class Started(_SeasonNews):
    """To the organisers who do not play."""

    kind = "news/started"


class StartedWithout(_SeasonNews):
    """To those who have not answered their invitation."""

    kind = "news/started-without"
    stream = Stream.INVITATIONS


class Ended(_SeasonNews):
    """To the organisers who did not play."""

    kind = "news/ended"

    ruling: int | None = None
    """The ruling by which it corrects an earlier one."""


class StartMoved(LeagueNews):
    kind = "news/start-moved"

    to: datetime


class Enrolled(LeagueNews):
    kind = "news/enrolled"
    tells_its_subject = True


class Reopened(LeagueNews):
    kind = "news/reopened"


class Closed(LeagueNews):
    kind = "news/closed"


class TooFew(LeagueNews):
    kind = "news/too-few"


class OrganiserAsked(_PersonalNews):
    kind = "news/organiser-asked"
    is_queued_afresh = True


class OrganiserYes(LeagueNews):
    kind = "news/organiser-yes"


class OrganiserNo(LeagueNews):
    kind = "news/organiser-no"


class OrganiserUnasked(_PersonalNews):
    kind = "news/organiser-unasked"


class OrganiserRemoved(_PersonalNews):
    kind = "news/organiser-removed"


class OrganiserNamed(LeagueNews):
    """Only a queue from the first release holds this, as that named organisers without asking."""

    kind = "news/organiser-named"


class HandedOver(LeagueNews):
    kind = "news/handed-over"
    tells_its_subject = True


class NoOrganiser(LeagueNews):
    kind = "news/no-organiser"


def league_of(contents: Contents | None) -> str | None:
    """Return the id of the league that a mail is about."""
    return contents.league if isinstance(contents, LeagueMail | Answer) else None


def steps_of(contents: Contents | None) -> list[tuple[int, int]]:
    """Return the seats and steps that a reply answers, for a mail about several matches."""
    return contents.steps if isinstance(contents, Digest | Answer) else []
