"""What a mail says. One template sets these blocks as HTML, and another as plain text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from pbem.display.scoreboard import ScoreboardRow
from pbem.display.story import NewsLine
from pbem.gamekit.voice import Passage


@dataclass(frozen=True)
class Link:
    label: str
    url: str
    note: str = ""


@dataclass(frozen=True)
class Text:
    kind: ClassVar = "text"
    text: str
    strong: bool = False
    small: bool = False
    large: bool = False


@dataclass(frozen=True)
class Code:
    """A long code and its name, on one small line."""

    kind: ClassVar = "code"
    text: str


@dataclass(frozen=True)
class Aside:
    """A few lines in a box."""

    kind: ClassVar = "aside"
    lines: Sequence[str]


@dataclass(frozen=True)
class News:
    kind: ClassVar = "news"
    heading: str
    passages: Sequence[Passage]
    only_as_text: bool = False
    """Whether the HTML tells it at a glance and on the board instead."""


@dataclass(frozen=True)
class Glance:
    """A line of scores, and the news in brief."""

    kind: ClassVar = "glance"
    scores: Sequence[ScoreboardRow]
    lines: Sequence[NewsLine]


@dataclass(frozen=True)
class Picture:
    kind: ClassVar = "picture"
    png: bytes
    description: Sequence[str]
    url: str = ""


@dataclass(frozen=True)
class Buttons:
    kind: ClassVar = "buttons"
    links: Sequence[Link]
    side_by_side: bool = False
    """The HTML then leaves out their notes."""


@dataclass(frozen=True)
class Links:
    kind: ClassVar = "links"
    links: Sequence[Link]


@dataclass(frozen=True)
class Results:
    kind: ClassVar = "results"
    scoreboard: Sequence[ScoreboardRow]
    unit: str
    place_title: str = ""
    parts: Mapping[int, str] = field(default_factory=dict)
    """Each seat's score, taken apart."""


@dataclass(frozen=True)
class Numbered:
    """Numbered links, each with its note."""

    kind: ClassVar = "numbered"
    links: Sequence[Link]


@dataclass(frozen=True)
class Title:
    kind: ClassVar = "title"
    text: str


@dataclass(frozen=True)
class Chat:
    kind: ClassVar = "talk"
    chat_messages: Sequence[tuple[str, str]]
    """Who said what."""
    seat_id: int
    last: int
    """Once this has left, the seat has heard up to that message."""


Block = (
    Chat
    | Title
    | Text
    | Code
    | Aside
    | Glance
    | News
    | Picture
    | Buttons
    | Links
    | Numbered
    | Results
)


@dataclass(frozen=True)
class Letter:
    subject: str
    kicker: str
    heading: str
    blocks: Sequence[Block]
    small_print: Sequence[Block] = ()
    preview: str = ""
    """What an inbox shows after the subject."""
    to: str | None = None
    """The address, if it is not the player's own."""
    match_id: str | None = None
    greets: Sequence[int] = ()
    """The seats whose game it explains, as a player's first mail of a match does."""
    step: int | None = None
    """What a reply to it answers."""
    steps: Sequence[tuple[int, int]] = ()
    """The same for a digest, each after the id of its seat."""
    asks_for_turns: Sequence[int] = ()
    """The ids of the turns whose clocks run once it has left."""
    covers: Sequence[int] = ()
    """The ids of other notices whose news it tells too."""
    kind: str | None = None
    """Its `X-PBEM-Kind`, if that is not the usual one."""
