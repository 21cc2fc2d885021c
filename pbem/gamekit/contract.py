"""All that the server knows of a game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pbem.drawing.scene import Scene
from pbem.gamekit.dice import Dice
from pbem.gamekit.moves import Chance, Event, Move, Seat
from pbem.gamekit.phrasing import Vocabulary
from pbem.gamekit.voice import Passage, Voice

State = TypeVar("State")
View = TypeVar("View")


@dataclass(frozen=True)
class Sketch(Generic[View]):
    """How things would stand for a player after the moves that they have drafted."""

    view: View
    """Whatever those moves would turn up is still face down in it."""
    legal: Sequence[Move] = ()
    """Every move that can follow. There are none if that needs dice, a secret or another player."""
    button: str = ""
    """What confirming does, if more comes of it than the moves: "Attack and roll"."""


@dataclass(frozen=True)
class Shortcut:
    """What one tap adds to a draft."""

    moves: tuple[Move, ...]
    label: str
    spot: str = ""
    """The choice of the `Spot` that is tapped. Without one it is a button."""


@dataclass(frozen=True, kw_only=True)
class Game(Generic[State, View]):
    """A game is a set of pure functions over immutable states.

    Whatever makes words, pictures or a bot's move gets a view and never a state, so it has no
    secret to give away.
    """

    key: str
    title: str
    goal: str
    """One sentence on how to win, marked with `N_`."""
    gist: str
    """One sentence on how a turn goes, marked with `N_`."""
    tip: str
    """One sentence on a sensible first move, marked with `N_`."""
    shelf_order: int
    edition: int
    """The newest edition of the rules. A match keeps the edition that it began with."""
    waits: Mapping[int, int]
    """For each number of players, how often a usual match waits for a person."""

    start: Callable[[int, int], State]
    """The first state, given the number of players and the edition."""
    waiting: Callable[[State], frozenset[Seat]]
    """The seats that must move. If there are none and the game is not over, chance is due."""
    sealed: Callable[[State], bool] = lambda state: False
    """Whether the awaited seats answer in secret."""
    parse: Callable[[str], Move]
    legal: Callable[[State, Seat], Sequence[Move]]
    play: Callable[[State, Seat, Move], tuple[State, list[Event]]]
    roll: Callable[[State, Dice], Chance]
    resolve: Callable[[State, Chance], tuple[State, list[Event]]]
    over: Callable[[State], bool]
    scores: Callable[[State], tuple[int, ...]]
    ends_round: Callable[[State, State], bool]
    """Whether the entry between these two states leaves everyone with as many turns."""
    view: Callable[[State, Seat | None], View]
    """The part of a state that a seat may see. The seat None is a spectator."""

    bot: Callable[[View, Sequence[Move], Dice], Move]
    scene: Callable[[View, Voice], Scene]
    describe: Callable[[View, Voice], list[str]]
    """The picture in words."""
    prompt: Callable[[View, Voice], str]
    """What the awaited reader should do now."""
    explain: Callable[[View, Move, Voice], str]
    """A legal move as a button's label."""
    preview: Callable[[View, Move, Voice], str]
    """What will come of a legal move, if its label leaves something to say."""
    narrate: Callable[[Any, Voice], list[Passage]]
    """One of the game's own events, in words."""
    vocabulary: Callable[[View, Voice], Vocabulary]
    """The words in which a reply may give a move."""
    sample_turn: str
    """A whole turn as a reply, marked with `N_`."""
    choices: Callable[[Move], tuple[str, ...]]
    """A move's parts, in the order that a player taps them."""
    explain_choice: Callable[[View, str, Voice], str]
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
    next_turn: Callable[[View, Move | None], Sketch[View] | None] = lambda view, sealed: None
    """The reader's next turn as far as they can foresee it, for drafting a plan on the board."""
    move_kind: Callable[[Move], str] = lambda move: ""
    """The kind of a move. A planned move waits for a step whose moves are of its kind."""
    deal: Callable[[State], int] = lambda state: 0
    """The number of the current deal. When it changes, plans lapse."""
    meaning: Callable[[View, Move, Sequence[Move]], str | None] = lambda view, move, earlier: ""
    """What a move stands for after the earlier moves, even if illegal. None if nobody can tell."""
    outline: Callable[[Move, Voice], str] = lambda move, voice: ""
    """Any move in words that fit every position, for a plan that cannot be drafted."""
    plan_choices: Callable[[View, Move | None], list[list[Move]]] = lambda view, sealed: []
    """Without `next_turn`, what a page offers to plan: at most one move of each list, in order."""

    rules_facts: Callable[[], Mapping[str, object]]
    """The template variables for the `rules.html` in the game's folder."""
    folder: str
    """The game's package."""

    @property
    def player_counts(self) -> range:
        return range(min(self.waits), max(self.waits) + 1)


AnyGame = Game[Any, Any]
