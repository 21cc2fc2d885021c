"""How a game speaks to one reader."""

from dataclasses import dataclass

from pbem.drawing.text import drawable
from pbem.games.moves import Seat
from pbem.language import _, catalogue, pgettext


@dataclass(frozen=True)
class Card:
    """One of several things that are shown side by side."""

    caption: str
    mark: str
    title: str


@dataclass(frozen=True)
class Passage:
    """A piece of a match's story."""

    text: str
    heading: bool = False
    cards: tuple[Card, ...] = ()


@dataclass(frozen=True)
class Voice:
    """Calls the reader "you", and the others by name."""

    reader: Seat | None
    names: tuple[str, ...]

    def name(self, seat: Seat) -> str:
        return self.names[seat - 1]

    def who(self, seat: Seat) -> str:
        """At the start of a sentence, or as a caption."""
        return _("You") if seat == self.reader else self.name(seat)

    def listed(self, seat: Seat) -> str:
        """As one of a list of subjects."""
        return pgettext("subject", "you") if seat == self.reader else self.name(seat)

    def whom(self, seat: Seat) -> str:
        return pgettext("object", "you") if seat == self.reader else self.name(seat)

    def to_whom(self, seat: Seat) -> str:
        return pgettext("recipient", "you") if seat == self.reader else self.name(seat)

    def whose(self, seat: Seat) -> str:
        return _("your") if seat == self.reader else _("%(name)s’s", name=self.name(seat))

    def pictured(self, seat: Seat) -> str:
        """As a caption in a picture, whose font does not know every script."""
        return drawable(self.who(seat)) or _("Player %(seat)d", seat=seat)

    def did(self, seat: Seat, sentence: str, **values: object) -> str:
        """A sentence in the past tense about `%(who)s`.

        A language whose verbs change for "you" translates it again in the context `you`.
        """
        if seat == self.reader and (own := catalogue().pgettext("you", sentence)) != sentence:
            return str(own) % {"who": self.who(seat), **values}
        return _(sentence, who=self.who(seat), **values)
