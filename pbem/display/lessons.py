"""One step of a lesson: what it shows, and which tap it asks for."""

from dataclasses import dataclass
from functools import cached_property

from pbem.display.scoreboard import ScoreboardRow
from pbem.display.story import NewsLine, in_brief
from pbem.display.taps import Tap, Taps
from pbem.drawing.focus import Focus, focus_on
from pbem.drawing.scene import Spot
from pbem.gamekit.contract import AnyGame, Sketch
from pbem.gamekit.drafts import Draft
from pbem.gamekit.lessons import LEARNER, Step, voice_of


@dataclass(frozen=True)
class LessonScreen:
    game: AnyGame
    step: Step

    @cached_property
    def taps(self) -> Taps:
        game, state = self.game, self.step.state
        legal = game.legal(state, LEARNER) if self.step.moves else ()
        draft = Draft(game, Sketch(game.view(state, LEARNER), legal))
        return Taps(draft, voice_of(game), self.step.pick)

    @cached_property
    def buttons(self) -> list[Tap]:
        """All the moves as a list, if the one that is asked for has no place on the board."""
        return [] if any(map(self._is_asked, self.taps.on_board.values())) else self.taps.listed

    @cached_property
    def offered(self) -> list[Tap]:
        return [*self.taps.on_board.values(), *self.buttons]

    @cached_property
    def asked(self) -> Tap | None:
        return next(filter(self._is_asked, self.offered), None)

    @property
    def focus(self) -> Focus:
        """A window on the tap that is asked for, and if it fits, on what has just happened."""
        scene, on_board = self.taps.perspective.scene, self.taps.on_board
        asked = [s for s in scene.spots if self.asked and on_board.get(s.choice) == self.asked]
        news = [Spot("", scene.highlight)] if scene.highlight and self.step.news else []
        return focus_on(scene, [*asked, *news])

    @property
    def scores(self) -> list[ScoreboardRow]:
        names, has_emblems = self.taps.voice.names, self.game.has_emblems
        return [
            ScoreboardRow(
                name=names[seat - 1],
                brief_name=names[seat - 1],
                is_reader=seat == LEARNER,
                score=score,
                emblem=seat if has_emblems else None,
                place=None,
                note="",
            )
            for seat, score in enumerate(self.game.scores(self.step.state), 1)
        ]

    @property
    def glance(self) -> list[NewsLine]:
        return in_brief(self.game, self.step.news, self.taps.voice) if self.step.news else []

    def _is_asked(self, tap: Tap) -> bool:
        moves = self.step.moves
        if self.step.asks_for_pick:
            return tap.pick == self.game.choices(moves[0])[0]
        return not tap.pick and tap.moves == moves[: len(tap.moves)]
