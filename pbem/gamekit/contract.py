"""All that the server knows of a game: a small core, and groups of optional fields.

A game is a set of pure functions over immutable states. Whatever makes words, pictures or a bot's
move gets a view and never a state, so it has no secret to give away.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

from pbem.drawing.scene import Scene
from pbem.gamekit import defaults
from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Chance, Event, Move, Seat
from pbem.gamekit.phrasing import Vocabulary
from pbem.gamekit.voice import Passage, Recap, Voice
from pbem.language import _

State = TypeVar("State")
View = TypeVar("View")

DERIVED: Any = object()
"""The default of a field that `defaults` works out from the others."""


@dataclass(frozen=True)
class Sketch(Generic[View]):
    """A player's view after the moves that they have drafted, and the moves that could follow."""

    view: View
    """Whatever those moves would turn up is still face down in it."""
    legal: Sequence[Move] = ()
    """Every move that can follow. There are none if that needs dice, a secret or another player."""
    button: str = ""
    """What confirming does, if more comes of it than the moves: "Attack and roll"."""
    is_over: bool = False
    """Whether the drafted moves end the turn. The button then says so."""


@dataclass(frozen=True)
class Shortcut:
    """What one tap adds to a draft."""

    moves: tuple[Move, ...]
    label: str
    spot: str = ""
    """The choice of the `Spot` that is tapped. Without one it is a button."""


@dataclass(frozen=True)
class Variant:
    """Another way to play a game, chosen for a match and kept in its record."""

    title: str
    """A word or two, such as "short game". This and the gist are marked with `N_`."""
    gist: str
    changes: Mapping[str, Any]
    """The game's fields that differ, such as `start` and `waits`."""


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """A fixed match that teaches the game. The learner has seat 1."""

    opponents: Sequence[str]
    """The names of the other seats."""
    log: Sequence[Mapping[str, Any]]
    """A record's log. The learner taps each move that has a `note`, and the rest plays itself.

    A move of two taps also has a `second_note`. Notes are marked with `N_`.
    """
    last_note: str
    """What it says at its end, which is best a tip."""


@dataclass(frozen=True)
class Term:
    """A word that the game uses, and one sentence on what it means. Both are marked with `N_`."""

    words: str
    """The ways to say it, as in "barony|baronies". The first is shown."""
    meaning: str
    sign: Scene | None = None
    """How it looks on the board, in about 28 by 28 units."""

    @property
    def name(self) -> str:
        return _(self.words).partition("|")[0]

    @property
    def key(self) -> str:
        """What links to it say, in any language."""
        return "-".join(self.words.partition("|")[0].split())


@dataclass(frozen=True, kw_only=True)
class _Core(Generic[State, View]):
    """What every game gives."""

    key: str
    title: str
    goal: str
    """One sentence on how to win, marked with `N_`."""
    players: Sequence[int] = DERIVED
    """The numbers that can play. The keys of `waits` may give them instead."""
    moves: Sequence[str] = ()
    """A lower-case pattern for each kind of move, such as `drop [1-7]`. Or else give `parse`."""
    start: Callable[[int, int], State]
    """The first state, given the number of players and the edition."""
    waiting: Callable[[State], frozenset[Seat]]
    """The seats that must move. If there are none and the game is not over, chance is due."""
    legal: Callable[[State, Seat], Sequence[Move]]
    after: Callable[[State, Seat, Move], State] | None = None
    """The state after a legal move, of which everyone is told. Or else give `play`."""
    over: Callable[[State], bool]
    scores: Callable[[State], tuple[int, ...]]
    view: Callable[[State, Seat | None], View]
    """The part of a state that a seat may see. The seat None is a spectator."""
    describe: Callable[[View, Voice], list[str]]
    """The position in words."""


@dataclass(frozen=True, kw_only=True)
class _Rules(Generic[State, View]):
    """For rules that need more than the core."""

    parse: Callable[[str], Move] = DERIVED
    play: Callable[[State, Seat, Move], tuple[State, list[Event]]] = DERIVED
    """Like `after`, but it checks the move itself, and says what happened."""
    sealed: Callable[[State], bool] = lambda state: False
    """Whether the awaited seats move at the same time, each in secret."""
    ends_round: Callable[[State, State], bool] = DERIVED
    """Whether the entry between these two states ends a round, so that turns are equal."""
    edition: int = 1
    """The newest edition of the rules. A match keeps the edition that it began with."""
    variants: Mapping[str, Variant] = field(default_factory=dict)
    waits: Mapping[int, int] = DERIVED
    """For each number of players, how often a usual match waits for a person."""


@dataclass(frozen=True, kw_only=True)
class _Chance(Generic[State, View]):
    """For a game with dice or shuffles."""

    roll: Callable[[State, Dice], Chance] = defaults.no_chance
    resolve: Callable[[State, Chance], tuple[State, list[Event]]] = defaults.no_chance
    redraw: Callable[["AnyGame", list[Any], Seat | None, Dice], list[Any]] | None = None
    """For `pbem game check`: a log with all that the seat has not seen drawn anew."""


@dataclass(frozen=True, kw_only=True)
class _Words(Generic[State, View]):
    """For better words and pictures than the defaults give."""

    gist: str = ""
    """One sentence on how a turn goes, marked with `N_`."""
    tip: str = ""
    """One sentence on a sensible first move, marked with `N_`."""
    scene: Callable[[View, Voice], Scene] = DERIVED
    wide_scene: Callable[[View, Voice], Scene] | None = None
    """The same things and spots, arranged for a laptop in about 920 by 700 units."""
    has_emblems: bool = False
    """Whether its pictures mark players as `pbem.drawing.seats` does. Pages and mails follow."""
    prompt: Callable[[View, Voice], str] = defaults.prompt
    """What the awaited reader should do now."""
    explain: Callable[[View, Move, Voice], str] = DERIVED
    """A legal move as a button's label."""
    preview: Callable[[View, Move, Voice], str] = lambda view, move, voice: ""
    """What will come of a legal move, if its label leaves something to say."""
    narrate: Callable[[Any, Voice], list[Passage]] = defaults.narrate
    """One of the game's own events, in words."""
    illustrate: Callable[[Any, Voice], Scene | None] = lambda event, voice: None
    """A small picture for an event in a page's history. Its words must say the same."""
    recap: Callable[[Sequence[Event], Voice], Recap] | None = None
    """The events that are new to the reader, in brief. Without it, their headlines serve."""
    score_parts: Callable[[View, Seat, Sequence[Event]], Mapping[str, int]] | None = None
    """A seat's score, by what it came from in a word or two. It gets all the public events."""
    vocabulary: Callable[[View, Voice], Vocabulary] = DERIVED
    """The words in which a reply may give a move."""
    sample_turn: str = ""
    """A whole turn as a reply, marked with `N_`."""
    folder: str = DERIVED
    """The game's package."""
    shelf_order: int = 100
    """Its place in the list of games. The lowest comes first."""


@dataclass(frozen=True, kw_only=True)
class _Teaching:
    """For players who do not know the game."""

    lesson: Lesson | None = None
    glossary: Sequence[Term] = ()
    """The terms for the board's legend, for the rules page, and for replies that ask."""
    rules_facts: Callable[[], Mapping[str, object]] = dict
    """The template variables for the `rules.html` in the game's folder."""


@dataclass(frozen=True, kw_only=True)
class _Tapping(Generic[State, View]):
    """For moves of several taps, and turns of several moves."""

    choices: Callable[[Move], tuple[str, ...]] = lambda move: (str(move),)
    """A move's parts, in the order that a player taps them."""
    explain_choice: Callable[[View, str, Voice], str] = lambda view, choice, voice: choice
    """A first choice that needs more to make a move, as a button's label."""
    to_share: Callable[[View], int] = lambda view: 0
    """How many pieces the player now shares out among the first choices, in one form.

    The second choice of each legal move is then its number of pieces.
    """
    draft: Callable[[Sketch[View], Move], Sketch[View]] = lambda before, move: Sketch(before.view)
    """The sketch after one of its legal moves. By default, a draft ends with its first move."""
    shortcuts: Callable[[Sketch[View], Voice], Sequence[Shortcut]] = lambda sketch, voice: ()
    """What a player mostly wants, the likeliest first. If there are any, they replace `choices`."""
    ends_turn: Callable[[Move], bool] = lambda move: False
    """Whether a move only ends the turn. It is then kept apart, and offered with confirming."""


@dataclass(frozen=True, kw_only=True)
class _Planning(Generic[State, View]):
    """For moves that are left for the next turn."""

    next_turn: Callable[[View, Move | None], Sketch[View] | None] = lambda view, sealed: None
    """The first sketch of the reader's next turn, given any move that they have sealed."""
    move_kind: Callable[[Move], str] = lambda move: ""
    """The kind of a move. A planned move waits for a step whose moves are of its kind."""
    deal: Callable[[State], int] = lambda state: 0
    """The number of the current deal. When it changes, plans lapse."""
    meaning: Callable[[View, Move, Sequence[Move]], str | None] = lambda view, move, earlier: ""
    """What a move stands for after the earlier moves, such as the card that it would buy.

    A planned move is played only if this has not changed. The move may be illegal, and None
    means that it is too early to tell.
    """
    obstacle: Callable[[View, Move, Sequence[Event], Voice], str] = lambda *_arguments: ""
    """Why a planned move was not played, such as "Ada had taken those coins."

    It gets the view in which the move was due, and the events since it was planned. If it has
    nothing to say, the reason that `play` gives is shown.
    """
    outline: Callable[[Move, Voice], str] = lambda move, voice: ""
    """A move in words that need no position, for a plan that cannot be drafted."""
    plan_choices: Callable[[View, Move | None], list[list[Move]]] = lambda view, sealed: []
    """Without `next_turn`, what a page offers to plan: at most one move of each list, in order."""


@dataclass(frozen=True, kw_only=True)
class _Bots(Generic[State, View]):
    """For bots that do better than random moves."""

    bot: Callable[[View, Sequence[Move], Dice], Move] = lambda view, legal, dice: dice.choice(legal)
    """The normal bot. It should answer in milliseconds."""
    imagine: Callable[[View, Seat, Dice], State] | None = None
    """A state that the seat's view could come from. With it, the strong bot searches."""
    evaluate: Callable[[State], Sequence[float] | None] | None = None
    """Each seat's likely final score in an imagined state, or None to play on and ask again."""
    horizon: int = 1
    """How many entries a simulation plays before it first asks `evaluate`."""
    candidates: Callable[[View, Sequence[Move], Dice], Sequence[Move]] | None = None
    """The legal moves that are worth a search, the best first. Simulations mostly play that one."""
    effort: Callable[[View], int] = lambda view: 1000
    """The number of simulations for a move."""


@dataclass(frozen=True, kw_only=True)
class Game(
    _Core[State, View],
    _Rules[State, View],
    _Chance[State, View],
    _Words[State, View],
    _Teaching,
    _Tapping[State, View],
    _Planning[State, View],
    _Bots[State, View],
):
    """A game. Its fields are those of the classes above, and only `_Core` has required ones."""

    variant: str | None = None
    """Set by `in_variant`."""
    derived: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    """The fields that got a default from `defaults`. A copy by `replace` works them out anew."""

    def __post_init__(self) -> None:
        stale = [
            name
            for name in defaults.DERIVATIONS
            if getattr(self, name) is DERIVED or getattr(self, name) is self.derived.get(name)
        ]
        for name in stale:
            object.__setattr__(self, name, defaults.DERIVATIONS[name](self))
        own = {name: getattr(self, name) for name in stale if name != "folder"}
        object.__setattr__(self, "derived", own)

    @property
    def player_counts(self) -> range:
        return range(min(self.waits), max(self.waits) + 1)

    def in_variant(self, name: str | None) -> "Game[State, View]":
        """Return the game with that variant's changes, or as it is for None."""
        return self._in_variants[name] if name else self

    @cached_property
    def _in_variants(self) -> dict[str, "Game[State, View]"]:
        return {
            name: replace(self, variant=name, **variant.changes)
            for name, variant in self.variants.items()
        }


AnyGame = Game[Any, Any]
