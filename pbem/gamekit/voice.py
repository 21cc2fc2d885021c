"""How a game speaks to one reader."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from string import ascii_uppercase

from pbem.drawing.scene import Box, Scene
from pbem.drawing.text import drawable
from pbem.gamekit.moves import Seat
from pbem.language import _, catalogue, filled, pgettext

_BOT = "BOT "


@dataclass(frozen=True)
class Card:
    """A card in the history, shown beside others: whose it is, its letter, and its name."""

    caption: str
    mark: str
    title: str


@dataclass(frozen=True)
class Passage:
    """A line or a heading in a match's history."""

    text: str
    heading: bool = False
    cards: tuple[Card, ...] = ()
    headline: str = ""
    """A few words for a mail's preview, such as "You lost Peru.", if this is big news."""


@dataclass(frozen=True)
class Recap:
    """The news at a glance. Each line should fit on a phone's line or two."""

    to_reader: str = ""
    """All that was done to the reader."""
    deeds: Mapping[Seat, str] = field(default_factory=dict)
    """What else each seat did, as a sentence that names it."""


@dataclass(frozen=True)
class Example:
    """A picture on a rules page, and the lines of history that go with it."""

    scene: Scene
    told: list[str]
    window: Box | None = None
    """The part of the scene to show, if not all of it."""


@dataclass(frozen=True)
class Voice:
    """The players' names for one reader, who is called "you"."""

    reader: Seat | None
    names: tuple[str, ...]

    def name(self, seat: Seat) -> str:
        return self.names[seat - 1]

    def who(self, seat: Seat) -> str:
        """Return the name or "You", for the start of a sentence or a caption."""
        return _("You") if seat == self.reader else self.name(seat)

    def listed(self, seat: Seat) -> str:
        """Return the name or "you", for a list of a sentence's subjects."""
        return pgettext("subject", "you") if seat == self.reader else self.name(seat)

    def whom(self, seat: Seat) -> str:
        """Return the name or "you", as a direct object."""
        return pgettext("object", "you") if seat == self.reader else self.name(seat)

    def to_whom(self, seat: Seat) -> str:
        """Return the name or "you", as an indirect object."""
        return pgettext("recipient", "you") if seat == self.reader else self.name(seat)

    def whose(self, seat: Seat) -> str:
        return _("your") if seat == self.reader else _("%(name)s’s", name=self.name(seat))

    def pictured(self, seat: Seat) -> str:
        """Return the name for a picture, or "Player 2" if the font lacks its script."""
        name = drawable(self.who(seat))
        return name if any(map(str.isalpha, name)) else _("Player %(seat)d", seat=seat)

    def initials(self) -> dict[Seat, str]:
        """Return a different letter for each seat's pieces, from its name where possible."""
        chosen: dict[Seat, str] = {}
        names = {seat: drawable(name).upper() for seat, name in enumerate(self.names, 1)}
        # People choose before bots, whose names all begin alike.
        for seat in sorted(names, key=lambda seat: names[seat].startswith(_BOT)):
            name = names[seat].removeprefix(_BOT)
            letters = (*(word[0] for word in name.split()), *name, *ascii_uppercase)
            chosen[seat] = next(c for c in letters if c.isalpha() and c not in chosen.values())
        return chosen

    def did(self, seat: Seat, sentence: str, **values: object) -> str:
        """Translate and return a past-tense sentence in which `%(who)s` is the seat."""
        return self._about(seat, sentence, who=self.who(seat), **values)

    def owns(self, seat: Seat, sentence: str, **values: object) -> str:
        """Translate and return a sentence in which `%(whose)s` is the seat's possessive."""
        return self._about(seat, sentence, whose=self.whose(seat), **values)

    def _about(self, seat: Seat, sentence: str, **values: object) -> str:
        """Return the translated sentence.

        If it is about the reader, prefer its entry in the context `you`, which exists where a
        language's words change for "you".
        """
        if seat == self.reader and (own := catalogue().pgettext("you", sentence)) != sentence:
            return filled(str(own), values)
        return _(sentence, **values)
