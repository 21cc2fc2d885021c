"""Replaying a game's lesson: the steps that it shows, and its positions as examples."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, NamedTuple

from pbem.drawing.focus import band_around
from pbem.drawing.scene import Scene
from pbem.gamekit.contract import AnyGame, Lesson
from pbem.gamekit.log import Entry, Happening, apply_entry
from pbem.gamekit.moves import Move, RuleError, Seat
from pbem.gamekit.voice import Example, Voice
from pbem.language import _

LEARNER = 1


@dataclass(frozen=True)
class Step:
    """A position with a note, and the tap that leads on."""

    state: Any
    note: str
    news: tuple[Happening, ...]
    """What has happened since the step before."""
    moves: tuple[Move, ...] = ()
    """The learner's move, and those after it that one tap may add. The last step has none."""
    pick: str = ""
    """The move's first choice, if that has been tapped."""
    asks_for_pick: bool = False


class _Played(NamedTuple):
    entry: Entry
    before: Any
    after: Any
    happened: list[Happening]


def moved(seat: Seat, move: str, *notes: str) -> Entry:
    """Return a lesson's entry for a move, with a note for each tap that the learner makes."""
    return {"seat": seat, "move": move, **dict(zip(("note", "second_note"), notes, strict=False))}


def voice_of(game: AnyGame) -> Voice:
    return Voice(LEARNER, (_("You"), *_lesson(game).opponents))


def steps(game: AnyGame) -> list[Step]:
    """Return a step for each note, and one for the end."""
    course, found, news = list(_replay(game)), list[Step](), list[Happening]()
    for number, (entry, before, _after, happened) in enumerate(course):
        if "note" in entry:
            # What leads up to the first note only sets the table.
            step = Step(before, entry["note"], tuple(news if found else ()), _moves(game, number))
            if "second_note" in entry:
                found.append(replace(step, asks_for_pick=True))
                pick = game.choices(step.moves[0])[0]
                step = Step(before, entry["second_note"], (), step.moves, pick)
            found.append(step)
            news = []
        news += happened
    return [*found, Step(course[-1].after, _lesson(game).last_note, tuple(news))]


def example(game: AnyGame, move: str, draw: Callable[[Any, Voice], Scene] | None = None) -> Example:
    """Return the position after the lesson's first such move, and what came of the move.

    That includes its dice, or the others' sealed moves. The picture is by `draw`, or else it is the
    part of the scene around its highlight.
    """
    course, voice = list(_replay(game)), voice_of(game)
    first = [one.entry.get("move") for one in course].index(move)
    following = takewhile(
        lambda one: "chance" in one.entry or game.sealed(one.before), course[first + 1 :]
    )
    shown = [course[first], *following]
    events = (happening.event for one in shown for happening in one.happened)
    passages = (passage for event in events for passage in game.narrate(event, voice))
    told = [passage.text for passage in passages if not (passage.heading or passage.cards)]
    scene = (draw or game.scene)(game.view(shown[-1].after, LEARNER), voice)
    return Example(scene, told, band_around(scene, scene.highlight))


def overview(game: AnyGame, facts: Mapping[str, object]) -> Example | None:
    """Return the picture that opens the rules: that in their facts, or the lesson's last one."""
    if isinstance(own := facts.get("overview"), Example):
        return own
    if game.lesson is None:
        return None
    return Example(game.scene(game.view(steps(game)[-1].state, LEARNER), voice_of(game)), [])


def _lesson(game: AnyGame) -> Lesson:
    assert game.lesson is not None
    return game.lesson


def _replay(game: AnyGame) -> Iterator[_Played]:
    lesson = _lesson(game)
    before = game.start(1 + len(lesson.opponents), game.edition)
    for number, entry in enumerate(lesson.log):
        try:
            after, events = apply_entry(game, before, entry)
        except RuleError as error:
            raise ValueError(f"entry {number} of the lesson is refused: {error}") from None
        seen = [Happening(number, entry.get("seat"), e) for e in events if e.visible_to(LEARNER)]
        yield _Played(entry, before, after, seen)
        before = after


def _moves(game: AnyGame, number: int) -> tuple[Move, ...]:
    noted, *later = _lesson(game).log[number:]
    following = takewhile(lambda entry: entry.get("seat") == LEARNER and "note" not in entry, later)
    return tuple(game.parse(entry["move"]) for entry in (noted, *following))
