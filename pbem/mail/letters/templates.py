"""Running a mail's template, which adds the blocks of a letter one by one.

A template calls the methods of `_Page` by their bare names, and prints nothing itself. It sets
`heading`. It may set `kicker`, `preview`, the `topic` that begins the subject or a whole `subject`,
and the `match_id` and `step` that a reply answers. Its words are plain text until a layout sets
them, so nothing is escaped here.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, singledispatch
from typing import TypeVar

from jinja2 import Environment, StrictUndefined, Undefined

from pbem.db.mails import Contents
from pbem.display.scoreboard import ScoreboardRow
from pbem.display.templating import configure_templates, template_loader
from pbem.display.times import brief_clock_text, moment_text, span_text
from pbem.language import _, listed, ngettext
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.league_parts import LeagueParts
from pbem.mail.letters.letter import (
    Aside,
    Block,
    Buttons,
    Code,
    Glance,
    Letter,
    Link,
    Links,
    Numbered,
    Picture,
    Results,
    Text,
    Title,
)
from pbem.mail.letters.match_parts import MatchParts

T = TypeVar("T")


@singledispatch
def writer(mail: Contents, context: LetterContext) -> Letter | None:
    """Return the letter, or None if it no longer needs sending.

    A kind that needs more than its template has a function under `@writer.register`.
    """
    return fill(context)


def fill(context: LetterContext, template: str | None = None, /, **values: object) -> Letter:
    """Return the letter that a template makes of these values. By default it is the kind's own."""
    page, name = _Page(), f"mail/{template or context.mail.kind}.jinja"
    at_hand = {
        "mail": context.mail,
        "context": context,
        "reader": context.player,
        "match": MatchParts(context),
        "league": LeagueParts(context),
    }
    methods = {method: getattr(page, method) for method in vars(_Page) if method[0] != "_"}
    module = _environment().get_template(name).make_module(at_hand | methods | values)
    if stray := str(module).strip():
        raise ValueError(f"{name} has words outside any block: {stray}")
    kicker, heading = getattr(module, "kicker", ""), getattr(module, "heading", "")
    return Letter(
        subject=getattr(module, "subject", _subject(getattr(module, "topic", heading), kicker)),
        kicker=kicker,
        heading=heading,
        blocks=page.body,
        small_print=page.footer,
        preview=getattr(module, "preview", ""),
        match_id=getattr(module, "match_id", None),
        step=getattr(module, "step", None),
        greets=page.greeted_seats,
    )


def _subject(wanted: str, about: str) -> str:
    """An inbox cuts a subject short, so what is wanted comes first."""
    return f"{wanted}{'' if wanted.endswith(('?', '!')) else ':'} {about}" if about else wanted


class _Page:
    """The blocks so far. A list may hold `x if condition`, and an empty one adds no block."""

    def __init__(self) -> None:
        self.body: list[Block] = []
        self.footer: list[Block] = []
        self.greeted_seats: list[int] = []
        self._blocks = self.body

    def add(self, *blocks: Block | None) -> None:
        """Add blocks that are ready-made, such as a picture."""
        self._blocks += filter(None, blocks)

    def text(self, words: str, **style: bool) -> None:
        """Add a paragraph, which may be `strong`, `small` or `large`."""
        self.add(Text(words, **style))

    def code(self, words: str) -> None:
        self.add(Code(words))

    def title(self, words: str) -> None:
        self.add(Title(words))

    def aside(self, lines: Iterable[str]) -> None:
        if lines := _given(lines):
            self.add(Aside(lines))

    def button(self, label: str, url: str) -> None:
        self.buttons([Link(label, url)])

    def buttons(self, links: Iterable[Link], side_by_side: bool = False) -> None:
        self.add(Buttons(_given(links), side_by_side))

    def link(self, label: str, url: str) -> None:
        self.links([Link(label, url)])

    def links(self, links: Iterable[Link]) -> None:
        if links := _given(links):
            self.add(Links(links))

    def numbered(self, links: Sequence[Link]) -> None:
        self.add(Numbered(links))

    def results(
        self,
        rows: Sequence[ScoreboardRow],
        unit: str,
        place_title: str = "",
        parts: Mapping[int, str] | None = None,
    ) -> None:
        self.add(Results(rows, unit, place_title, parts or {}))

    def greet(self, seat_id: int, lines: Sequence[str], links: Iterable[Link]) -> None:
        """Explain the game. That goes under the board, which must stay on the first screen."""
        after_pictures = (n for n, block in enumerate(self.body, 1) if isinstance(block, Picture))
        place, links = next(after_pictures, 0), _given(links)
        self.body[place:place] = [Aside(lines), Links(links)] if links else [Aside(lines)]
        self.greeted_seats.append(seat_id)

    def small_print(self) -> None:
        """Put all that follows into the small print, which takes texts and links."""
        self._blocks = self.footer

    def gist(self) -> str:
        """Return the news in brief, and the deadline or whatever else the mail says first."""
        glances = (block for block in self.body if isinstance(block, Glance))
        told = [line.text for glance in glances for line in glance.lines]
        first = [block.text for block in self.body if isinstance(block, Text)]
        return " ".join(filter(None, (*told, *first[:1])))


def _given(items: Iterable[T]) -> list[T]:
    return [item for item in items if item is not None and not isinstance(item, Undefined)]


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=template_loader(),
        undefined=StrictUndefined,
        auto_reload=False,
        finalize=lambda value: "" if value is None else value,
    )
    configure_templates(environment)
    environment.globals.update(_=_, ngettext=ngettext, Link=Link, Picture=Picture)
    environment.tests["worded"] = lambda line: bool(line.strip())
    environment.filters.update(
        listed=listed, brief_clock=brief_clock_text, moment=moment_text, span=span_text
    )
    return environment
