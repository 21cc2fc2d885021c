"""Why a match ended as it did: each score taken apart, its course, and the turns that swung it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pbem.display.history import Position, positions
from pbem.display.score_chart import score_chart
from pbem.display.story import Story, brief_voice, in_brief
from pbem.drawing.scene import Scene
from pbem.gamekit.contract import AnyGame
from pbem.gamekit.log import Happening
from pbem.gamekit.voice import Voice
from pbem.language import _, number_text
from pbem.matches.context import MatchContext

_MOST_SWINGS = 3
_STAGES_IN_WORDS = 4


@dataclass(frozen=True)
class Swing:
    """A turn that changed the lead by much."""

    query: str
    """What opens it in looking back."""
    text: str
    change: str


@dataclass(frozen=True)
class Review:
    cut_short: Sequence[str]
    """What ended it before its time, such as a resignation."""
    parts: Mapping[int, str]
    """Each seat's score taken apart, if the game can do that, without parts that nobody has."""
    chart: Scene | None = None
    """There is none if no score ever changed."""
    chart_in_words: Sequence[str] = ()
    swings: Sequence[Swing] = ()


@dataclass(frozen=True)
class _Turn:
    end: Position
    scores: tuple[int, ...]
    happenings: list[Happening]


def review(match: MatchContext, reader: int | None) -> Review:
    game, voice = match.game, brief_voice(match, reader)
    course = _course_that_counts(match)
    cut_short = [passage.text for passage in Story(match, reader, match.step).passages]
    if not course:
        return Review(cut_short, {})
    parts, turns = _score_parts(game, course, voice), _turns(game, course)
    scores = [turn.scores for turn in turns]
    if len(set(scores)) == 1:
        return Review(cut_short, parts)
    swung = _largest_swings(scores)
    swings = [_swing(game, turns[n - 1], turns[n], voice) for n in swung]
    chart = score_chart(scores, swung, voice, game.has_emblems)
    return Review(cut_short, parts, chart, _in_words(scores, voice), swings)


def _course_that_counts(match: MatchContext) -> list[Position]:
    """Return the positions up to the final scores. A season's last day may cut off some turns."""
    course, final = list(positions(match)), tuple(seat.score for seat in match.seats)
    while course and match.game.scores(course[-1].state) != final:
        course.pop()
    return course


def _score_parts(game: AnyGame, course: Sequence[Position], voice: Voice) -> dict[int, str]:
    if game.score_parts is None:
        return {}
    view = game.view(course[-1].state, voice.reader)
    public = [h.event for one in course for h in one.happenings if h.event.visible_to(None)]
    parts = {seat: game.score_parts(view, seat, public) for seat in range(1, len(voice.names) + 1)}
    scored = {label for own in parts.values() for label, points in own.items() if points}
    return {
        seat: ", ".join(
            f"{label}\N{NO-BREAK SPACE}{number_text(points)}"
            for label, points in own.items()
            if label in scored
        )
        for seat, own in parts.items()
    }


def _turns(game: AnyGame, course: Sequence[Position]) -> list[_Turn]:
    """Return the start, and then each stretch after which somebody else had to move."""
    turns = [_Turn(course[0], game.scores(course[0].state), [])]
    happenings: list[Happening] = []
    for before, after in pairwise(course):
        happenings += after.happenings
        is_handed_on = game.waiting(after.state) != game.waiting(before.state)
        if is_handed_on or game.sealed(before.state) or after is course[-1]:
            turns.append(_Turn(after, game.scores(after.state), happenings))
            happenings = []
    return turns


def _largest_swings(scores: Sequence[Sequence[int]]) -> list[int]:
    """Return, in order, the turns that most changed how the top scorer stood to the next best."""
    top = scores[-1].index(max(scores[-1]))
    leads = [own[top] - max((*own[:top], *own[top + 1 :]), default=0) for own in scores]
    sizes = {n: abs(now - was) for n, (was, now) in enumerate(pairwise(leads), 1) if now != was}
    return sorted(sorted(sizes, key=lambda n: (sizes[n], n))[-_MOST_SWINGS:])


def _swing(game: AnyGame, before: _Turn, turn: _Turn, voice: Voice) -> Swing:
    seen = [one for one in turn.happenings if one.event.visible_to(voice.reader)]
    gains = [now - was for was, now in zip(before.scores, turn.scores, strict=True)]
    changes = (
        f"{voice.who(seat)}\N{NO-BREAK SPACE}{number_text(f'{gain:+}')}"
        for seat, gain in sorted(enumerate(gains, 1), key=lambda pair: -pair[1])
        if gain
    )
    text = " ".join(line.text for line in in_brief(game, seen, voice))
    return Swing(f"step={turn.end.step}&since={before.end.step}", text, ", ".join(changes))


def _in_words(scores: Sequence[Sequence[int]], voice: Voice) -> list[str]:
    last = len(scores) - 1
    stages = [scores[last * n // _STAGES_IN_WORDS] for n in range(_STAGES_IN_WORDS + 1)]
    return [
        _("The scores at the start, and after each quarter of the match:"),
        *(
            f"{voice.who(seat)}: {', '.join(map(number_text, own))}."
            for seat, own in enumerate(zip(*stages, strict=True), 1)
        ),
    ]
