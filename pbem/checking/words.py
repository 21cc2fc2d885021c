"""Checking a game's words and pictures, in every language."""

from pbem.checking.trial import Trial, expect
from pbem.display.perspective import Perspective
from pbem.drawing.scene import Label
from pbem.gamekit.dice import Dice
from pbem.gamekit.log import play_through
from pbem.gamekit.moves import Event
from pbem.language import LANGUAGES, speaking
from pbem.replies.moves import read_moves
from pbem.replies.words import words_of

_RECAPPED = 12
"""About as many events as lie between two turns."""


def everything_has_words(trial: Trial) -> None:
    for language in LANGUAGES:
        with speaking(language):
            _check_positions(trial)
            _check_history(trial)
            _check_recap_and_parts(trial)


def replies_are_understood(trial: Trial) -> None:
    game = trial.game
    for _match, step, state in trial.positions(10):
        seat = min(game.waiting(state))
        legal = tuple(game.legal(state, seat))
        for language in LANGUAGES:
            with speaking(language):
                seen = Perspective(game, trial.voice(seat), game.view(state, seat), legal)
                for move in Dice("reply", step).shuffled(legal)[:4]:
                    for text in (str(move), seen.spoken(move), seen.explain(move)):
                        read = read_moves(words_of([text]), seen)
                        expect(
                            read.is_sure and read.options == [(move,)],
                            f"the reply “{text}” ({language}) is not read as “{move}”",
                        )


def _check_positions(trial: Trial) -> None:
    game = trial.game
    for _match, _step, state in trial.positions(16):
        seat = min(game.waiting(state))
        view, voice, legal = game.view(state, seat), trial.voice(seat), game.legal(state, seat)
        labels = {game.explain(view, move, voice) for move in legal}
        expect(
            all(labels) and len(labels) == len(legal), "each legal move needs a label of its own"
        )
        expect(
            all(isinstance(game.preview(view, move, voice), str) for move in legal),
            "`preview` must give a text",
        )
        expect(
            all(isinstance(game.outline(move, voice), str) for move in legal),
            "`outline` must give a text",
        )
        expect(game.prompt(view, voice), "the prompt is empty")
        scenes = [draw(view, voice) for draw in (game.scene, game.wide_scene) if draw]
        labelled = (shape for one in scenes for shape in one.shapes if isinstance(shape, Label))
        cut = [label.text for label in labelled if "…" in label.text]
        expect(not cut, f"the picture cuts words short: {cut}")
        spots, *wide = ({spot.choice for spot in scene.spots} for scene in scenes)
        expect(wide in ([], [spots]), "`wide_scene` must have the same spots as `scene`")
        for first, *rest in map(game.choices, legal):
            expect(
                not rest or game.explain_choice(view, first, voice),
                f"the choice “{first}” has no label",
            )
            expect(game.to_share(view) or set(rest) <= spots, f"the picture has no spot for {rest}")


def _check_history(trial: Trial) -> None:
    game, match = trial.game, trial.matches[0]
    for step, (state, events) in enumerate(play_through(game, match.states[0], match.log), 1):
        trial.look_at(match, step)
        for reader in (1, None):
            voice = trial.voice(reader)
            seen = [event for event in events if event.visible_to(reader)]
            told = (passage for event in seen for passage in game.narrate(event, voice))
            for event in seen:
                game.illustrate(event, voice)
            expect(all(passage.text for passage in told), "a line of the history is empty")
            if step % 16 == 1 or game.over(state):
                described = game.describe(game.view(state, reader), voice)
                expect(
                    isinstance(described, list) and described and all(described),
                    "`describe` must give a list of lines",
                )
                game.scene(game.view(state, reader), voice)


def _check_recap_and_parts(trial: Trial) -> None:
    game, match, voice = trial.game, trial.matches[0], trial.voice(1)
    events: list[Event] = []
    for step, (state, new) in enumerate(play_through(game, match.states[0], match.log), 1):
        trial.look_at(match, step)
        events += (event for event in new if event.visible_to(1))
        if not (game.over(state) or (step % 4 == 0 and game.waiting(state))):
            continue
        if game.recap:
            game.recap(events[-_RECAPPED:], voice)
        if game.score_parts:
            view, public = game.view(state, 1), [e for e in events if e.visible_to(None)]
            for seat, score in enumerate(game.scores(state), 1):
                parts = game.score_parts(view, seat, public)
                expect(sum(parts.values()) == score, f"the parts {parts} do not add up to {score}")
